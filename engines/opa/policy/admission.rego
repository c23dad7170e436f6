# METADATA
# description: A validating webhook, served at /v0/data/netvet/admission/review.
package netvet.admission

import data.netvet.configured

# METADATA
# entrypoint: true
review := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": response,
}

response := refusal(configured.fault) if {
	configured.fault
} else := netvet.admit(object.union(configured.context, {
	"request": input.request,
	"options": configured.options,
})) if {
	input.request
} else := refusal("the input is not an AdmissionReview")

refusal(cause) := {
	"uid": uid,
	"allowed": false,
	"status": {"code": 500, "message": sprintf("netvet could not check this request: %s", [cause])},
}

default uid := ""

uid := input.request.uid

# METADATA
# description: True when a request can be judged with the settings. Otherwise it names their fault.
ready := configured.fault if {
	configured.fault
} else := is_boolean(trial.allowed) if {
	service := {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "settings"}}
	trial := response with input as {"request": {"uid": "settings", "operation": "CREATE", "object": service}}
}
