# METADATA
# description: Reads `data.netvet.settings`, which has the same form as the Kubewarden policy's settings.
package netvet.configured

default settings := {}

settings := data.netvet.settings

usable if not fault

fault := "settings must have `version: 1`" if {
	settings != {}
	not settings.version == 1
} else := "`live` is true or false" if {
	not object.get(settings, "live", null) in {true, false, null}
}

live if settings.live == true

# Everything else is an option, so that netvet refuses a misspelt key.
options := object.remove(settings, {"version", "context", "live"})

context := object.get(settings, "context", null)
