apiVersion: v1
kind: Service
metadata:
  name: jellyfin
  namespace: jellyfin
  annotations:
    metallb.io/loadBalancerIPs: ${JELLYFIN_IP}
spec:
  type: LoadBalancer
  selector:
    app: jellyfin
  ports:
    - port: 8096
