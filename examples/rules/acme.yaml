# svc scan --rules examples/rules/acme.yaml --offline examples/skills
rules:
  - id: ACME-PUBLISH-001
    title: Publishes a package
    description: Packages are released by the pipeline, never by an agent.
    severity: high
    category: suspicious_command
    remediation: Remove the step, or make it a dry run.
    patterns:
      - text: npm publish
      - regex: '\b(?:twine upload|cargo publish)\b'
    unless:
      - text: --dry-run
    examples:
      match: [npm publish --access public]
      no_match: [npm publish --dry-run]

  - id: ACME-PROD-001
    title: A script names a production host
    severity: medium
    category: credential_exposure
    remediation: Use the staging host.
    files: ["*.sh", "*.py"]
    patterns:
      - regex: '(?i)[a-z0-9-]+\.prod\.acme\.example\b'
