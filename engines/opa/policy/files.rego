# METADATA
# description: 'Checks files. The input is a list of {"name": …, "input": text}.'
package netvet.files

import data.netvet.configured

report := netvet.validate({"files": input, "options": configured.options}) if {
	has_files
	configured.usable
}

# METADATA
# entrypoint: true
deny contains line(finding) if {
	some finding in report.findings
	finding.severity == "error"
}

deny contains configured.fault

deny contains "the input must be a list of files" if not has_files

has_files if is_array(input)

warn contains line(finding) if {
	some finding in report.findings
	finding.severity == "warning"
}

line(finding) := sprintf("%s: %s [%s]", [place(finding), finding.message, finding.rule])

place(finding) := sprintf("%s:%d:%d", [finding.file, start.line, start.column]) if {
	start := finding.span.start
} else := trim_space(concat(" ", [object.get(finding, "file", "input"), finding.path]))
