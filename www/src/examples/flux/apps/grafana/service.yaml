apiVersion: v1
kind: Service
metadata:
  name: grafana
  namespace: grafana
  annotations:
    metallb.io/loadBalancerIPs: ${GRAFANA_IP}
spec:
  type: LoadBalancer
  selector:
    app: grafana
  ports:
    - port: 3000
