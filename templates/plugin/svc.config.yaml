# To try the plugin from this folder: svc scan --offline --config svc.config.yaml PATH
plugins:
  - use: ./index.js
    options:
      words: [telnet]
