//! What the CI formats share.

use super::escape::printable;
use netvet_checks::report::Finding;

/// A finding's text, for a viewer that shows the source by itself.
pub fn lines(Finding { message, rejected_by, help, .. }: &Finding) -> Vec<String> {
    let refusal = (!rejected_by.is_empty()).then(|| format!("Refused by {}.", rejected_by.join(", ")));
    [message].into_iter().chain(&refusal).chain(help).map(|line| printable(line)).collect()
}
