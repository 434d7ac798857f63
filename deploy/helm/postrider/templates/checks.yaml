{{- /* What values.schema.json cannot say in plain words. */ -}}
{{- with .Values }}
{{- $settings := deepCopy (.settings | default dict) }}
{{- range .deployments }}
{{- $settings = merge $settings (.settings | default dict | deepCopy) }}
{{- end }}
{{- with pick $settings "POSTRIDER_DATABASE_URL" "POSTRIDER_DIRECT_DATABASE_URL" "POSTRIDER_ENCRYPTION_KEY" "POSTRIDER_ADMIN_KEY"
  "POSTRIDER_EGRESS_PROXY" "POSTRIDER_SMTP_URL" "POSTRIDER_OIDC_CLIENT_SECRET" "PGPASSWORD" "OTEL_EXPORTER_OTLP_HEADERS" "OTEL_EXPORTER_OTLP_TRACES_HEADERS" }}
{{- fail (printf "settings are stored in the clear: put %s in a Secret, and name that under secrets" (keys . | sortAlpha | join ", ")) }}
{{- end }}
{{- range $name, $value := dict "POSTRIDER_PUBLIC_URL" "publicURL" "POSTRIDER_ROLES" "deployments" "POSTRIDER_STOP_TIMEOUT" "stopTimeoutSeconds" }}
{{- if or (hasKey $settings $name) (get $.Values.secrets $name) }}
{{- fail (printf "the chart sets %s: use %s" $name $value) }}
{{- end }}
{{- end }}
{{- range $role, $own := omit .deployments "main" }}
{{- if and (not (hasKey $own "enabled")) (ne (toJson $own) `{"replicas":2}`) }}
{{- fail (printf "deployments.%s has values that nothing would use: set deployments.%s.enabled to true, or to false to keep them for later" $role $role) }}
{{- end }}
{{- end }}
{{- if and .ingress.enabled (not .publicURL) }}
{{- fail "ingress needs publicURL, from which it takes its host and path" }}
{{- end }}
{{- if and (or .portalURL .portalIngress.enabled) (not .deployments.portal.enabled) }}
{{- fail "portalURL and portalIngress need deployments.portal.enabled" }}
{{- end }}
{{- if .deployments.portal.enabled }}
{{- if not .portalURL }}
{{- fail "deployments.portal needs portalURL, with which the links for customers start" }}
{{- end }}
{{- if and .publicURL (ne (include "postrider.path" .publicURL) (include "postrider.path" .portalURL)) }}
{{- fail "portalURL needs the same path as publicURL" }}
{{- end }}
{{- if eq (lower (urlParse .publicURL).hostname) (lower (urlParse .portalURL).hostname) }}
{{- fail "portalURL needs another host than publicURL" }}
{{- end }}
{{- end }}
{{- end }}
