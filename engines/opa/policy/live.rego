# METADATA
# description: The cluster's objects, from `data.kubernetes` as kube-mgmt lays it out.
package netvet.live

# Undefined until the kind is replicated, so that it is never taken for empty. A kind is passed on as it is stored:
# `netvet.admit` picks out the fields that it reads, many times faster than Rego could.
listed(lookup) := selected(lookup, stored) if {
	stored := data.kubernetes[lookup.resource]
	is_object(stored)
} else := [] if {
	unserved(lookup)
}

selected(lookup, stored) := [item | item := stored[lookup.only.namespace][lookup.only.name]] if {
	lookup.only
} else := stored

# The cluster has an APIService for each version of each group that it serves. The core group's is "v1.".
unserved(lookup) if {
	data.kubernetes.apiservices["v1."]
	every api_version in lookup.apiVersions {
		not data.kubernetes.apiservices[service_name(split(api_version, "/"))]
	}
}

service_name([group, version]) := concat(".", [version, group])

service_name([version]) := concat(".", [version, ""])
