# The API server accepts this. Under the example settings, netvet does not: it covers the office.
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata:
  name: more-services
spec:
  cidrs: [10.20.0.0/20]
