{{- if .Values.ingress.enabled }}
---
{{ include "postrider.ingress" (dict "root" . "name" "web" "ingress" .Values.ingress "url" .Values.publicURL
  "services" (dict "" "web" "/v1" "api" "/api/v1" "api" "/metrics" "closed")) }}
{{- end }}
{{- if .Values.portalIngress.enabled }}
---
{{ include "postrider.ingress" (dict "root" . "name" "portal" "ingress" .Values.portalIngress "url" .Values.portalURL
  "services" (dict "" "portal")) }}
{{- end }}
