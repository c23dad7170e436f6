clusterName: home
endpoint: https://192.168.20.5:6443
clusterPodNets: [10.42.0.0/16]
clusterSvcNets: [10.43.0.0/16]
nodes:
  - hostname: control-1
    ipAddress: 192.168.20.5
    controlPlane: true
    installDisk: /dev/sda
  - hostname: worker-1
    ipAddress: 192.168.20.12
    installDisk: /dev/sda
