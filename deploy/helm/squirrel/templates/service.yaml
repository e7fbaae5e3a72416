apiVersion: v1
kind: Service
metadata:
  name: {{ include "squirrel.name" . }}
  labels: {{- include "squirrel.labels" . | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "squirrel.labels" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
