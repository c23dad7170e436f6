# METADATA
# description: A validating webhook, served at /v0/data/netvet/admission/review.
package netvet.admission

import data.netvet.configured
import data.netvet.live

# METADATA
# entrypoint: true
review := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": response,
}

response := refusal(configured.fault) if {
	configured.fault
} else := refusal("the input is not an AdmissionReview") if {
	not input.request
} else := admit(null) if {
	not configured.live
} else := admit(objects) if {
	count(unknown) == 0
} else := refusal(sprintf("these are not replicated to `data.kubernetes`: %s", [concat(", ", unknown)]))

admit(listed) := netvet.admit({
	"request": input.request,
	"options": configured.options,
	"context": configured.context,
	"live": listed,
})

lookups := netvet.lookups({"request": input.request, "options": configured.options}).lookups

objects := {lookup.resource: live.listed(lookup) | some lookup in lookups}

unknown := {lookup.resource | some lookup in lookups} - object.keys(objects)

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
		with configured.live as false
}
