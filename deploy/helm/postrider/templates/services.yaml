{{- /* A Service follows its role, so its name stays when the role gets a Deployment of its own. */ -}}
{{- $services := list "api" "web" }}
{{- if .Values.deployments.portal.enabled }}
{{- $services = append $services "portal" }}
{{- end }}
{{- /* An Ingress cannot refuse a path, so it sends /metrics to a role that no pod has. */ -}}
{{- if .Values.ingress.enabled }}
{{- $services = append $services "closed" }}
{{- end }}
{{- range $services }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "postrider.metadata" (list $ .) | nindent 2 }}
spec:
  selector:
    {{- include "postrider.selector" $ | nindent 4 }}
    postrider/{{ . }}: "true"
  ports:
    - {name: http, port: 8080, targetPort: 8080}
{{- end }}
