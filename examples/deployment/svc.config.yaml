# /etc/svc/svc.config.yaml, for the server and its workers. Secrets go in svc.env.
api:
  # Only the proxy can reach the server, so only the proxy can say who is calling.
  host: 127.0.0.1
  port: 8000
  trusted_proxies: 1
  # An office often shares one address.
  rate_limit_rpm: 600
  # The dashboard has the server's own origin, and no other page needs the API.
  cors_origin: ""
db:
  path: /var/lib/svc/svc.db
