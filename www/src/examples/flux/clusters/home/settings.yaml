# Flux puts these into every manifest that it applies.
# A finding points here, at the line to edit.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: flux-system
data:
  DOMAIN: home.example.com
  LB_POOL: 192.168.20.10-192.168.20.40
  GRAFANA_IP: 192.168.20.30
  JELLYFIN_IP: 192.168.20.50
