# METADATA
# description: The cluster's objects, from `data.kubernetes` as kube-mgmt lays it out.
package netvet.live

# Undefined until the kind is replicated, so that it is never taken for empty.
listed(lookup) := [json.filter(item, paths) | some item in items] if {
	is_object(data.kubernetes[lookup.resource])
	items := selected(lookup, data.kubernetes[lookup.resource])
	paths := {split(field, ".") | some field in array.concat(lookup.fields, ["apiVersion", "kind"])}
} else := [] if {
	unserved(lookup)
}

selected(lookup, stored) := [item | item := stored[lookup.only.namespace][lookup.only.name]] if {
	lookup.only
} else := [item | some entry in stored; some item in items_of(entry)]

# An entry is an object, or a namespace of them.
items_of(entry) := [entry] if entry.apiVersion

else := entry

# The cluster has an APIService for each version of each group that it serves. The core group's is "v1.".
unserved(lookup) if {
	data.kubernetes.apiservices["v1."]
	every api_version in lookup.apiVersions {
		not data.kubernetes.apiservices[service_name(split(api_version, "/"))]
	}
}

service_name([group, version]) := concat(".", [version, group])

service_name([version]) := concat(".", [version, ""])
