{{- range $component, $roles := include "postrider.roles" . | fromYaml }}
{{- $pod := mergeOverwrite (deepCopy $.Values.pods) (get $.Values.deployments $component) }}
{{- $selector := include "postrider.selector" $ | fromYaml | merge (dict "app.kubernetes.io/component" $component) }}
{{- /* No Service leads to a pod that only delivers, so it need not wait to be forgotten. */}}
{{- $pause := ternary 0 (int $.Values.stopPauseSeconds) (eq (join "," $roles) "worker") }}
{{- $labels := deepCopy $selector }}
{{- range $roles }}
{{- $_ := set $labels (print "postrider/" .) "true" }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "postrider.metadata" (list $ $component) | nindent 2 }}
spec:
  {{- if not (kindIs "invalid" $pod.replicas) }}
  replicas: {{ int $pod.replicas }}
  {{- end }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: {{ toJson $pod.maxSurge }}
      maxUnavailable: 0
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge $labels ($pod.labels | default dict) | toYaml | nindent 8 }}
      {{- with $pod.annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      # The links of a Service named postrider-api would be variables such as POSTRIDER_API_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # After its stop timeout a node still stores what has happened.
      terminationGracePeriodSeconds: {{ add $pause $.Values.stopTimeoutSeconds 15 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
        {{- range $name, $id := $pod.securityContext }}
        {{- if $id }}
        {{ $name }}: {{ int64 $id }}
        {{- end }}
        {{- end }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $name, $value := pick $pod "serviceAccountName" "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" "volumes" }}
      {{- with $value }}
      {{ $name }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- if not $pod.topologySpreadConstraints }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- toYaml $selector | nindent 14 }}
      {{- end }}
      containers:
        - name: postrider
          image: {{ include "postrider.image" $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          # serve checks its settings before it migrates. A job that migrated first would stop
          # the old pods even when the new ones cannot start.
          args: [serve]
          env:
            {{- include "postrider.environment" (dict "values" $.Values "roles" $roles "pod" $pod) | trim | nindent 12 }}
          ports:
            - {name: http, containerPort: 8080}
          # A node answers nothing until it has migrated.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: {{ div (add1 $.Values.startTimeoutSeconds) 2 }}
          # /healthz does not ask the database, so an outage restarts no pod.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # /readyz gives the database 2 seconds.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 3
          {{- if $pause }}
          lifecycle:
            preStop:
              sleep: {seconds: {{ $pause }}}
          {{- end }}
          # A start that fails ends its log with the reason.
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          {{- range $name, $value := pick $pod "resources" "volumeMounts" }}
          {{- with $value }}
          {{ $name }}: {{ toJson . }}
          {{- end }}
          {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "postrider.metadata" (list $ $component) | nindent 2 }}
spec:
  # Unlike minAvailable, this lets a single replica go.
  maxUnavailable: 1
  # While Postgres is away no pod is ready, and that must not block a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
{{- end }}
