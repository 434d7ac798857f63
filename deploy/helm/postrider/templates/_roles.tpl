{{/* The Deployments to make, each with its roles, as YAML. No choice of values leaves a role out. */}}
{{- define "postrider.roles" -}}
{{- $rest := list -}}
{{- range list "api" "worker" "web" "portal" }}
{{- if (get $.Values.deployments .).enabled }}
{{ . }}: [{{ . }}]
{{- else if ne . "portal" }}
{{- $rest = append $rest . }}
{{- end }}
{{- end }}
{{- with $rest }}
main: {{ toJson . }}
{{- end }}
{{- end }}
