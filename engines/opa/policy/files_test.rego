package netvet.files_test

import data.netvet.files

kubeadm(pods) := [{"name": "kubeadm.yaml", "input": sprintf(
	`apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  serviceSubnet: 10.96.0.0/12
  podSubnet: %s
`,
	[pods],
)}]

test_a_good_file_passes if {
	count(files.deny | files.warn) == 0 with input as kubeadm("10.244.0.0/16")
	files.report.summary.checked == 1 with input as kubeadm("10.244.0.0/16")
}

test_an_error_is_denied_at_its_line if {
	some line in files.deny with input as kubeadm("10.244.0.0/33")
	startswith(line, "kubeadm.yaml:5:")
}

test_a_parsed_object_is_denied_at_its_path if {
	parsed := [{"name": "kubeadm.yaml", "input": yaml.unmarshal(kubeadm("10.244.0.0/33")[0].input)}]
	some line in files.deny with input as parsed
	startswith(line, "kubeadm.yaml networking.podSubnet: ")
}

test_the_settings_can_lower_an_error_to_a_warning if {
	overlapping := kubeadm("10.100.0.0/16")
	settings := {"version": 1, "rules": {"range-overlap": "warning"}}
	count(files.deny) == 1 with input as overlapping
	count(files.deny) == 0 with input as overlapping with data.netvet.settings as settings
	count(files.warn) == 1 with input as overlapping with data.netvet.settings as settings
}

test_what_cannot_be_checked_is_denied if {
	count(files.deny) == 1
	count(files.deny) == 1 with input as {"kind": "Service"}
	count(files.deny) == 1 with input as kubeadm("10.244.0.0/16") with data.netvet.settings as {"version": 2}
}
