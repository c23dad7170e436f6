cluster:
  name: west
  id: 2
ipam:
  mode: kubernetes
clustermesh:
  useAPIServer: true
  config:
    enabled: true
    clusters:
      - name: east
