# METADATA
# description: The least that a hand-written policy would check against the replicated cluster.
package plain_live

review := {"response": {"uid": input.request.uid, "allowed": count(deny) == 0}}

deny contains "the address is in no ServiceCIDR" if {
	address := input.request.object.spec.clusterIP
	every service_cidr in data.kubernetes.servicecidrs {
		every cidr in service_cidr.spec.cidrs {
			not net.cidr_contains(cidr, address)
		}
	}
}

deny contains sprintf("the pool holds %s", [name]) if {
	some cidr in input.request.object.spec.addresses
	some name, node in data.kubernetes.nodes
	some entry in node.status.addresses
	entry.type == "InternalIP"
	net.cidr_contains(cidr, entry.address)
}
