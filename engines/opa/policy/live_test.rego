package netvet.live_test

import data.netvet.admission

settings := {"version": 1, "live": true}

pool(name, addresses) := {
	"apiVersion": "metallb.io/v1beta1",
	"kind": "IPAddressPool",
	"metadata": {"name": name, "namespace": "metallb-system"},
	"spec": {"addresses": [addresses]},
}

replicated := {
	"apiservices": {"v1.": {}, "v1.networking.k8s.io": {}, "v1beta1.metallb.io": {}},
	"configmaps": {},
	"servicecidrs": {},
	"nodes": {"n1": {
		"apiVersion": "v1",
		"kind": "Node",
		"metadata": {"name": "n1"},
		"status": {"addresses": [{"type": "InternalIP", "address": "192.168.10.11"}]},
	}},
	"ipaddresspools": {"metallb-system": {"lan": pool("lan", "192.168.10.192/28")}},
}

response(addresses, kubernetes) := result if {
	request := {"uid": "u1", "operation": "CREATE", "object": pool("new", addresses)}
	result := admission.response with input as {"request": request}
		with data.netvet.settings as settings
		with data.kubernetes as kubernetes
}

test_objects_with_and_without_a_namespace_count if {
	contains(response("192.168.10.200/30", replicated).status.message, "IPAddressPool/lan")
	contains(response("192.168.10.8/29", replicated).status.message, "Node/n1")
	response("192.168.10.208/28", replicated) == {"uid": "u1", "allowed": true}
}

test_a_served_kind_that_is_not_replicated_refuses if {
	every resource in ["configmaps", "servicecidrs", "nodes", "ipaddresspools"] {
		refusal := response("192.168.10.208/28", object.remove(replicated, [resource]))
		refusal.allowed == false
		contains(refusal.status.message, resource)
	}
}

test_no_kind_is_unserved_until_the_cluster_says_so if {
	every apiservices in [{}, null] {
		kubernetes := json.patch(replicated, [{"op": "replace", "path": "apiservices", "value": apiservices}])
		contains(response("192.168.10.208/28", kubernetes).status.message, "ippools")
	}
}

test_the_data_counts_only_when_the_settings_say_so if {
	request := {"uid": "u1", "operation": "CREATE", "object": pool("new", "192.168.10.200/30")}
	admission.response.allowed with input as {"request": request} with data.kubernetes as replicated
}

test_ready_needs_no_cluster_and_refuses_another_value if {
	admission.ready == true with data.netvet.settings as settings
	contains(admission.ready, "`live`") with data.netvet.settings as {"version": 1, "live": "yes"}
}
