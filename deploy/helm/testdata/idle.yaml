# Values that change nothing.
enabled: true # as a parent chart passes it
settings:
  # POSTRIDER_RETENTION: 14d
deployments:
  main:
    settings:
  worker: {enabled: false, replicas: 8}
