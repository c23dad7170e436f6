# METADATA
# description: |
#   Under `opa run --authorization=basic`, leaves only the webhook and the health check open.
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
