# METADATA
# description: |
#   Under `opa run --authorization=basic`, leaves only the webhook and the health check open to all.
#   Without it, whoever can reach the server can replace the policy or its settings.
package system.authz

default allow := false

allow if {
	input.method == "POST"
	input.path == ["v0", "data", "netvet", "admission", "review"]
}

allow if {
	input.method == "GET"
	input.path == ["health"]
}

# kube-mgmt puts objects by their path, and deletes them with a patch of the whole tree.
allow if {
	is_replicator
	input.method == "PUT"
	array.slice(input.path, 0, 3) == ["v1", "data", "kubernetes"]
}

allow if {
	is_replicator
	input.method == "PATCH"
	input.path == ["v1", "data"]
}

is_replicator if {
	input.identity != ""
	input.identity == opa.runtime().env.NETVET_REPLICATOR_TOKEN
}
