# svc ingest hosts examples/feeds/block-list.hosts --config examples/plugins/hosts-file.config.yaml
plugins:
  - use: ./hosts-file.mjs
    options:
      severity: high
