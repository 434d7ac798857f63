{{/* Takes the root context, a name, the ingress's values, its URL, and the Service for each path under that. */}}
{{- define "postrider.ingress" -}}
{{- $host := lower (urlParse .url).hostname -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "postrider.metadata" (list .root .name) | nindent 2 }}
  {{- with .ingress.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          {{- /* Some controllers take the first path that matches, so the shortest comes last. */}}
          {{- range $path := keys .services | sortAlpha | reverse }}
          - path: {{ print (include "postrider.path" $.url) $path | default "/" | quote }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "postrider.name" $.root }}-{{ get $.services $path }}
                port: {name: http}
          {{- end }}
{{- end }}
