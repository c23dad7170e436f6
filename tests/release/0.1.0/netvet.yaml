version: 1 # required
kubernetesVersion: 1.30
grouping: one
strict: true
reserved:
  - 192.168.0.0/16
  - { cidr: 10.244.0.0/16, name: office }
rules:
  range-overlap: note
  reserved-overlap: warning
  special-range: off
  duplicate-node-address: error
exclude:
  - vendor/
