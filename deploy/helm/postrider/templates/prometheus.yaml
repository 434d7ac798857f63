{{- $prometheus := .Values.prometheus }}
{{- if $prometheus.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "postrider.metadata" (list . "nodes") | nindent 2 }}
    {{- with $prometheus.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "postrider.selector" . | nindent 6 }}
    # The portal's own pods serve no metrics.
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: NotIn, values: [portal]}
  podMetricsEndpoints:
    - port: http
      path: /metrics
      interval: {{ $prometheus.podMonitor.interval }}
      authorization:
        credentials: {{ toJson $prometheus.podMonitor.secret }}
      # The rules expect one job for each installation, with a name that starts so.
      relabelings:
        - action: replace
          targetLabel: job
          replacement: postrider/{{ .Release.Namespace }}/{{ .Release.Name }}
{{- end }}
{{- if $prometheus.rules.enabled }}
{{- /* A copy of deploy/prometheus/rules.yml, as a link would break once the chart is copied elsewhere. */}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "postrider.metadata" (list . "alerts") | nindent 2 }}
    {{- with $prometheus.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    {{- (.Files.Get "rules.yml" | fromYaml).groups | toYaml | nindent 4 }}
{{- end }}
