# svc scan --config examples/plugins/svc.config.yaml --offline examples/skills
plugins:
  - use: ./approved-hosts.mjs
    options:
      # Each covers its subdomains too.
      hosts: [github.com, githubusercontent.com]
      severity: high
