{{/*
The start of every object's name. A Service's name has at most 63 characters, starts with a
letter and has no dot, and a release's name need do none of that.
*/}}
{{- define "postrider.name" -}}
{{- $name := ternary .Release.Name (print "postrider-" .Release.Name) (hasPrefix "postrider" .Release.Name) -}}
{{- if or (gt (len $name) 50) (contains "." $name) -}}
{{- $name = printf "%s-%s" ($name | replace "." "-" | trunc 41) (sha256sum $name | trunc 8) -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{- define "postrider.selector" -}}
app.kubernetes.io/name: postrider
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end }}

{{- define "postrider.labels" -}}
{{ include "postrider.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes the root context and the end of the object's name. */}}
{{- define "postrider.metadata" -}}
{{- $root := first . -}}
name: {{ include "postrider.name" $root }}-{{ last . }}
namespace: {{ quote $root.Release.Namespace }}
labels:
  {{- include "postrider.labels" $root | nindent 2 }}
{{- end }}

{{- define "postrider.image" -}}
{{- $image := .Values.image -}}
{{- required "image.repository is required: no image is published, so build the Dockerfile and push it to your registry" $image.repository -}}
{{- if $image.digest }}@{{ $image.digest }}{{ else }}:{{ $image.tag | default .Chart.AppVersion }}{{ end -}}
{{- end }}

{{/* The path of a URL, with no slash at its end. */}}
{{- define "postrider.path" -}}
{{- regexReplaceAll "/+$" (urlParse .).path "" -}}
{{- end }}
