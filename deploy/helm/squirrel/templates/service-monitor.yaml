{{- if .Values.serviceMonitor.enabled }}
{{- $token := required "serviceMonitor needs secrets.metrics-token" (index .Values.secrets "metrics-token") }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "squirrel.name" . }}
  labels:
    {{- include "squirrel.labels" . | nindent 4 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "squirrel.labels" . | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      authorization:
        credentials: {name: {{ $token.name | quote }}, key: {{ $token.key | quote }}}
{{- end }}
