{{- if gt (int (include "squirrel.replicas" .)) 1 }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "squirrel.name" . }}
  labels: {{- include "squirrel.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "squirrel.labels" . | nindent 6 }}
{{- end }}
