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
