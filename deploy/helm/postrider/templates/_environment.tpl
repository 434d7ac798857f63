{{/* A setting's text. JSON writes ten million in full, where Helm would write 1e+07. */}}
{{- define "postrider.text" -}}
{{- if kindIs "string" . }}{{ . }}{{ else if kindIs "slice" . }}{{ join "," . }}{{ else }}{{ toRawJson . }}{{ end -}}
{{- end }}

{{/* Nine tenths of a memory limit, so that Go collects garbage before the kernel ends the process. */}}
{{- define "postrider.goMemoryLimit" -}}
{{- $units := dict "Mi" 1048576 "Gi" 1073741824 "M" 1000000 "G" 1000000000 -}}
{{- mulf (regexFind "^[0-9.]+" .) (get $units (regexFind "[A-Za-z]+$" .)) 0.9 | int64 -}}
{{- end }}

{{/* Takes the chart's values, and a Deployment's roles and pod values. */}}
{{- define "postrider.environment" -}}
{{- $variables := dict
  "POSTRIDER_LISTEN" ":8080"
  "POSTRIDER_ROLES" .roles
  "POSTRIDER_STOP_TIMEOUT" (printf "%ds" (int .values.stopTimeoutSeconds))
-}}
{{- /* Links for customers start with the public URL of whichever node makes them. */ -}}
{{- with .values.portalURL | default .values.publicURL }}
{{- $_ := set $variables "POSTRIDER_PUBLIC_URL" . }}
{{- end }}
{{- $settings := mergeOverwrite (.values.settings | default dict | deepCopy) (.pod.settings | default dict) }}
{{- if and .values.portalURL .values.publicURL (or $settings.POSTRIDER_OIDC_ISSUER .values.secrets.POSTRIDER_OIDC_ISSUER) }}
{{- $_ := set $variables "POSTRIDER_OIDC_REDIRECT_URL" (print (trimSuffix "/" .values.publicURL) "/sign-on/callback") }}
{{- end }}
{{- with dig "resources" "limits" "memory" "" .pod }}
{{- $_ := set $variables "GOMEMLIMIT" (include "postrider.goMemoryLimit" .) }}
{{- end }}
{{- range $name, $value := mergeOverwrite $variables $settings }}
{{- if get $.values.secrets $name }}
{{- fail (printf "%s is in both settings and secrets: remove one" $name) }}
{{- end }}
{{- if get $.values.secrets (trimSuffix "_FILE" $name) }}
{{- fail (printf "%s takes the place of a secret: set secrets.%s to null" $name (trimSuffix "_FILE" $name)) }}
{{- end }}
{{- /* Helm reads a file's numbers as floats, which round a long one such as a client's id. */}}
{{- if and (kindIs "float64" $value) (ge $value 1e15) }}
{{- fail (printf "%s is too long for a number: put it in quotes" $name) }}
{{- end }}
- name: {{ $name }}
  {{- /* Kubernetes expands $(NAME) in a value, and reads $$ as $. */}}
  value: {{ include "postrider.text" $value | replace "$" "$$" | quote }}
{{- end }}
{{- range $name, $reference := .values.secrets }}
{{- with $reference }}
- name: {{ $name }}
  valueFrom:
    secretKeyRef: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
