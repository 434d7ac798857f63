apiVersion: v2
name: postrider
description: Outbound webhooks, on a Postgres that you bring.
type: application
version: 0.2.0
appVersion: "0.2.0"
# The image has no shell, so the pause before a stop needs the kubelet's own sleep.
kubeVersion: ">=1.30.0-0"
