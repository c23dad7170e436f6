# METADATA
# description: Reads `data.netvet.settings`, which has the same form as the Kubewarden policy's settings.
package netvet.configured

default settings := {}

settings := data.netvet.settings

usable if settings == {}

usable if settings.version == 1

fault := "settings must have `version: 1`" if not usable

# Everything else is an option, so that netvet refuses a misspelt key.
options := object.remove(settings, {"version", "context"})

context := object.filter(settings, {"context"})
