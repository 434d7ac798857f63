# Every role on its own, under a path, with every optional object.
publicURL: https://staff.example.com/webhooks/
portalURL: https://Customers.example.com:8443/webhooks
stopTimeoutSeconds: 1
settings:
  POSTRIDER_ALLOW_HTTP: true
  POSTRIDER_ALLOW_NETWORKS: [127.0.0.0/8, "::1"]
  POSTRIDER_MAX_BACKLOG: 20000000
  POSTRIDER_ENDPOINT_DEFAULTS: {retry_statuses: [401, 404]}
  POSTRIDER_BRAND_NAME: 'Ca$$h & "$(GOMEMLIMIT)"'
deployments:
  api: {enabled: true, replicas: null}
  web: {enabled: true, replicas: 1}
  portal: {enabled: true}
  worker:
    enabled: true
    replicas: 4
    resources: {limits: {memory: 2.5Gi}}
    settings: {POSTRIDER_MAX_OPEN_REQUESTS: 100}
ingress: {enabled: true, className: internal, tlsSecret: staff-tls, annotations: {example.com/body-size: 32m}}
portalIngress: {enabled: true, className: public}
prometheus:
  labels: {release: monitoring}
  podMonitor: {enabled: true}
  rules: {enabled: true}
