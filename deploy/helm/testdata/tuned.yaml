# Workers apart and the rest together, on a host of its own, with what a platform may ask for.
image: {tag: "1.10", pullSecrets: [registry]}
publicURL: https://webhooks.example.com
secrets:
  POSTRIDER_ADMIN_KEY: null
  PGPASSWORD: {name: postgres, key: password}
settings:
  POSTRIDER_STRICT_TYPES: true
  POSTRIDER_EXTRA_CA_FILE: /authority/ca.crt
deployments:
  main: {replicas: 1}
  worker: {enabled: true, replicas: 0, maxSurge: 1, settings: {POSTRIDER_STRICT_TYPES: false, GOMEMLIMIT: 300MiB}}
pods:
  resources: {limits: {memory: null}}
  securityContext: {runAsUser: 1000680000, runAsGroup: null, fsGroup: null}
  labels: {team: payments, app.kubernetes.io/name: other}
  annotations: {example.com/restarted: "1"}
  serviceAccountName: webhooks
  nodeSelector: {pool: egress}
  tolerations: [{key: egress, operator: Exists}]
  volumes: [{name: authority, configMap: {name: authority}}]
  volumeMounts: [{name: authority, mountPath: /authority}]
ingress: {enabled: true}
