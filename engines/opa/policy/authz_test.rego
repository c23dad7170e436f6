package system.authz_test

import data.system.authz

test_the_webhook_and_the_health_check_are_open if {
	authz.allow with input as {"method": "POST", "path": ["v0", "data", "netvet", "admission", "review"]}
	authz.allow with input as {"method": "GET", "path": ["health"]}
}

test_the_policy_and_its_settings_cannot_be_changed if {
	not authz.allow with input as {"method": "PUT", "path": ["v1", "data", "netvet", "settings"]}
	not authz.allow with input as {"method": "DELETE", "path": ["v1", "policies", "admission.rego"]}
}

test_the_clusters_objects_are_written_only_with_the_token if {
	every request in [
		{"method": "PUT", "path": ["v1", "data", "kubernetes", "nodes", "n1"]},
		{"method": "PATCH", "path": ["v1", "data"]},
	] {
		allows(request, "secret", {"NETVET_REPLICATOR_TOKEN": "secret"})
		not allows(request, "another", {"NETVET_REPLICATOR_TOKEN": "secret"})
		not allows(request, "", {"NETVET_REPLICATOR_TOKEN": ""})
		not allows(request, "secret", {})
	}
}

allows(request, identity, env) if {
	authz.allow with input as object.union(request, {"identity": identity}) with opa.runtime as {"env": env}
}
