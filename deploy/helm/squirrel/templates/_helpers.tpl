{{- define "squirrel.name" -}}
{{- ternary .Release.Name (printf "%s-squirrel" .Release.Name) (contains "squirrel" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "squirrel.labels" -}}
app.kubernetes.io/name: squirrel
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "squirrel.replicas" -}}
{{- if kindIs "invalid" .Values.replicas -}}
{{- ternary 1 2 (empty .Values.database.url) -}}
{{- else -}}
{{- .Values.replicas -}}
{{- end -}}
{{- end -}}

{{/* A setting's key as its environment variable. */}}
{{- define "squirrel.variable" -}}
SQUIRREL_{{ regexReplaceAll "[.-]" (trimPrefix "squirrel." .) "_" | upper }}
{{- end -}}

{{- define "squirrel.check" -}}
{{- if not (index (default dict .Values.secrets) "admin-token") -}}
{{- fail "secrets.admin-token must have the name and key of a Secret that holds the admin token" -}}
{{- end -}}
{{- if and (not .Values.database.url) (gt (int (include "squirrel.replicas" .)) 1) -}}
{{- fail "SQLite serves one node: set database.url for more replicas" -}}
{{- end -}}
{{- if and .Values.database.url (not (regexMatch "^jdbc:(postgresql|mysql|mariadb):" .Values.database.url)) -}}
{{- fail "database.url must begin with jdbc:postgresql:, jdbc:mysql: or jdbc:mariadb:" -}}
{{- end -}}
{{- range $key, $value := merge (dict) .Values.settings .Values.secrets -}}
{{- if regexMatch "^SQUIRREL_(HOST|PORT|DATA_DIR|DATABASE_URL|TLS_.*)$" (include "squirrel.variable" $key) -}}
{{- fail (printf "%s cannot be given as a setting: the chart sets the address, the folder and database.url, and TLS ends at your ingress" $key) -}}
{{- end -}}
{{- end -}}
{{- range $key, $value := .Values.settings -}}
{{- if or (kindIs "map" $value) (kindIs "slice" $value) -}}
{{- fail (printf "settings.%s must be one value: write a nested key with dots, such as log.format" $key) -}}
{{- end -}}
{{- end -}}
{{- end -}}
