# Kubespray's assertions pass, and etcd does not start.
ipv4_stack: false
ipv6_stack: true

kube_pods_subnet_ipv6: fd12:3456:789a::/56
kube_service_addresses_ipv6: fd12:3456:789a:100::/112
kube_network_node_prefix_ipv6: 64

etcd_peer_url: "https://{{ ip6 }}:2380"
etcd_client_url: "https://{{ ip6 | ipwrap }}:2379"
kube_apiserver_endpoint: "https://2001:db8:10::11:6443"
