# The benchmark's peer: netvet's rules for a Cluster API Cluster, in plain Rego.
package plain

network := input.request.object.spec.clusterNetwork

blocks[role] := object.get(network, [role, "cidrBlocks"], []) if some role in ["pods", "services"]

ranges[role] := [cidr | some cidr in cidrs; net.cidr_is_valid(cidr)] if some role, cidrs in blocks

families[role] := {contains(cidr, ":") | some cidr in cidrs} if some role, cidrs in ranges

deny contains sprintf("%s block %s is not a range", [role, cidr]) if {
	some role, cidrs in blocks
	some cidr in cidrs
	not net.cidr_is_valid(cidr)
}

deny contains sprintf("%s has two ranges of one family", [role]) if {
	some role, cidrs in ranges
	count(cidrs) > count(families[role])
}

deny contains "single-stack pods need services of the same family" if {
	count(families.pods) == 1
	count(families.services - families.pods) > 0
}

deny contains sprintf("service range %s overlaps pod range %s", [services, pods]) if {
	some pods in ranges.pods
	some services in ranges.services
	net.cidr_intersects(pods, services)
}

deny contains sprintf("%s range %s overlaps %s", [role, cidr, site.name]) if {
	some role, cidrs in ranges
	some cidr in cidrs
	some site in data.netvet.settings.reserved
	net.cidr_intersects(cidr, site.cidr)
}

deny contains sprintf("endpoint %s is inside %s range %s", [host, role, cidr]) if {
	host := input.request.object.spec.controlPlaneEndpoint.host
	some role, cidrs in ranges
	some cidr in cidrs
	net.cidr_contains(cidr, host)
}

response := {"uid": input.request.uid, "allowed": true} if {
	count(deny) == 0
} else := {"uid": input.request.uid, "allowed": false, "status": {"code": 422, "message": concat("; ", deny)}}

review := {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}
