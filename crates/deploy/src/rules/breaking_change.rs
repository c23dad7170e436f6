use netvet_base::finding::{Draft, Example, Findings, Rule, Severity};
use netvet_base::source::Place;

pub static BREAKING_CHANGE: Rule = Rule {
    id: "breaking-change",
    severity: Severity::Error,
    summary: "A network, or whoever uses an address, does not survive this change.",
    explanation: "Needs a base, which a Terraform plan carries itself. It is a warning where an address moves, or the \
        change can be made with care. To make an intended change, list it under `accept` as the help says.",
    example: Example::Text {
        bad: r#"{"format_version": "1.2", "planned_values": {"root_module": {"resources": [
  {"address": "aws_vpc.main", "type": "aws_vpc", "values": {"cidr_block": "10.1.0.0/16"}}]}},
 "resource_changes": [{"address": "aws_vpc.main", "type": "aws_vpc", "change": {"replace_paths": [["cidr_block"]],
  "before": {"cidr_block": "10.0.0.0/16"}, "after": {"cidr_block": "10.1.0.0/16"}}}]}
"#,
        repair: ("10.0.0.0", "10.1.0.0"),
    },
};

pub const REPLACED: &str = "it would be destroyed and made again, with all that is in it";

/// `holder` is the cluster or the resource, by which the change is accepted.
pub fn report<'f>(
    rule: &'static Rule,
    findings: &'f mut Findings,
    place: &Place,
    subject: &str,
    holder: &str,
    [was, is]: &[String; 2],
    consequence: &str,
) -> &'f mut Draft {
    let acceptance = format!("{holder}: {was} -> {is}");
    let finding = findings.add(rule, place, format!("{subject} changes from {was} to {is}: {consequence}"));
    finding.help(&format!("If that is meant, add {acceptance:?} to the list `accept` in .netvet.yaml."));
    finding.acceptance = Some(acceptance);
    finding
}
