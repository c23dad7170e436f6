package netvet.admission_test

import data.netvet.admission

office := {"version": 1, "reserved": [{"cidr": "10.20.0.0/16", "name": "office"}]}

cluster(pods) := {
	"apiVersion": "cluster.x-k8s.io/v1beta2",
	"kind": "Cluster",
	"metadata": {"name": "demo"},
	"spec": {"clusterNetwork": {
		"pods": {"cidrBlocks": [pods]},
		"services": {"cidrBlocks": ["10.96.0.0/12"]},
	}},
}

create(obj) := {"request": {"uid": "u1", "operation": "CREATE", "object": obj}}

test_a_good_cluster_is_allowed if {
	review := admission.review with input as create(cluster("192.168.0.0/16"))
		with data.netvet.settings as office
	review.kind == "AdmissionReview"
	review.response == {"uid": "u1", "allowed": true}
}

test_an_overlap_is_refused_with_no_settings if {
	response := admission.response with input as create(cluster("10.100.0.0/16"))
	response.allowed == false
	contains(response.status.message, "10.100.0.0/16")
}

test_a_reserved_network_counts_only_when_the_settings_name_it if {
	request := create(cluster("10.20.0.0/16"))
	admission.response.allowed with input as request
	response := admission.response with input as request with data.netvet.settings as office
	response.allowed == false
	contains(response.status.message, "office")
}

test_the_context_reaches_netvet if {
	request := create({
		"apiVersion": "metallb.io/v1beta1",
		"kind": "IPAddressPool",
		"metadata": {"name": "public"},
		"spec": {"addresses": ["10.200.1.0/24"]},
	})
	admission.response.allowed with input as request
	admission.response.allowed == false with input as request
		with data.netvet.settings as {"version": 1, "context": {"input": {
			"apiVersion": "kubeadm.k8s.io/v1beta4",
			"kind": "ClusterConfiguration",
			"networking": {"serviceSubnet": "10.200.0.0/16"},
		}}}
}

test_settings_of_another_version_refuse if {
	every settings in [{"version": 2}, {"reserved": []}, "text", false] {
		response := admission.response with input as create(cluster("192.168.0.0/16"))
			with data.netvet.settings as settings
		response.uid == "u1"
		response.allowed == false
		contains(response.status.message, "version: 1")
	}
}

test_input_that_is_no_review_is_refused if {
	admission.response.allowed == false with input as cluster("192.168.0.0/16")
}

test_ready_tells_good_settings_from_bad if {
	admission.ready == true with data.netvet.settings as office
	contains(admission.ready, "version: 1") with data.netvet.settings as {"version": 2}
}
