- id: svc
  name: svc scan
  description: Scans each agent skill that holds a changed file, offline.
  # The script builds svc on its first run. As a node hook, svc would be installed without what its build needs.
  language: script
  entry: scripts/integrations/pre-commit.mjs
  # The default leaves out links and submodules.
  types: []
  require_serial: true
