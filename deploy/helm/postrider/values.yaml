# docs/kubernetes.md explains the chart, and docs/settings.md the variables.

image:
  # Required. No image is published: build the Dockerfile and push it to your registry.
  repository: ""
  # By default the chart's appVersion. A digest wins over the tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Where people reach the dashboard and the API, such as https://example.com/webhooks.
publicURL: ""
# Where customers reach the portal's own pods. It needs the same path as publicURL.
portalURL: ""

# Variables that come from your Secrets. The chart holds no secret and makes none. null removes an entry.
secrets:
  POSTRIDER_DATABASE_URL: {name: postrider, key: database-url}
  POSTRIDER_ENCRYPTION_KEY: {name: postrider, key: encryption-key}
  POSTRIDER_ADMIN_KEY: {name: postrider, key: admin-key}

# Other variables, such as POSTRIDER_RETENTION: 14d. A list is joined with commas, and a map becomes JSON.
settings: {}

# How long a pod may take to start, which includes migrating. A node that cannot start exits by itself.
startTimeoutSeconds: 86400
# How long a pod goes on serving after it was told to stop, while Services and the ingress forget it.
stopPauseSeconds: 10
# How long open requests may run on after that.
stopTimeoutSeconds: 60

# main runs each of api, worker and web that has no Deployment of its own. Give a role one with enabled: true.
# Each takes what "pods" takes, and settings. With replicas: null, an autoscaler decides.
deployments:
  main: {replicas: 2}
  api: {replicas: 2}
  worker: {replicas: 2}
  web: {replicas: 2}
  portal: {replicas: 2}

# For every Deployment.
pods:
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    # GOMEMLIMIT is nine tenths of this.
    limits: {memory: 1Gi}
  # Old pods stop when the schema moves past them, so all their successors should be there by then.
  maxSurge: 100%
  # The image's user. Where the platform assigns the ids, set the three to null.
  securityContext:
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
  labels: {}
  annotations: {}
  serviceAccountName: ""
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # By default a Deployment's pods prefer different machines.
  topologySpreadConstraints: []
  # For settings that name a file, such as POSTRIDER_EXTRA_CA_FILE.
  volumes: []
  volumeMounts: []

# The dashboard and the API, at publicURL.
ingress:
  enabled: false
  className: ""
  annotations: {}
  tlsSecret: ""

# The portal's own pods, at portalURL.
portalIngress:
  enabled: false
  className: ""
  annotations: {}
  tlsSecret: ""

# These need the Prometheus Operator.
prometheus:
  # The labels by which your Prometheus selects monitors and rules.
  labels: {}
  podMonitor:
    enabled: false
    interval: 30s
    # A key with the scope metrics.
    secret: {name: postrider-metrics, key: key}
  rules:
    enabled: false
