//! A Pulumi stack's settings. Only its program gives them a meaning, so two count only as a pair: keys that differ in
//! nothing but `pod` and `service`, such as `shop:podCidr` and `shop:serviceCidr`.

use crate::formats::prelude::*;
use netvet_base::order::in_key_order;
use netvet_base::paths;
use netvet_base::source::words;
use std::collections::HashMap;

pub const FORMAT: Format = Format { recognises: |doc| stack(doc).is_some() && !pairs(doc).is_empty(), read };

const BY: Validator = Validator::UNCHECKED;
const NOUNS: [&str; 3] = ["cidr", "range", "subnet"];

fn stack<'t>(doc: &Doc<'t>) -> Option<&'t str> {
    paths::pulumi_stack(paths::file_name(doc.path))
}

/// Each pod range with its service range.
fn pairs<'t>(doc: &Doc<'t>) -> Vec<[Field<'t>; 2]> {
    let mut by_rest: HashMap<Vec<String>, [Option<Field<'t>>; 2]> = HashMap::new();
    for (key, value) in doc.get("config").entries().into_iter().filter(|(_, value)| value.str().contains('/')) {
        let (namespace, name) = key.rsplit_once(':').unwrap_or(("", key));
        let mut rest = words(name);
        let Some(position) =
            rest.iter().position(|word| ["pod", "pods", "service", "services"].contains(&word.as_str()))
        else {
            continue;
        };
        let side = usize::from(rest.remove(position).starts_with("service"));
        if rest.iter().any(|word| NOUNS.contains(&word.as_str())) {
            rest.push(namespace.into());
            by_rest.entry(rest).or_default()[side] = Some(value);
        }
    }
    in_key_order(by_rest).into_iter().filter_map(|(_, [pods, services])| Some([pods?, services?])).collect()
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let pairs = pairs(doc);
    cx.declare(Part::DeclaresWorkload, stack(doc).unwrap_or(""));
    for &[pods, services] in &pairs {
        let [pods, services] =
            [(pods, Role::Pods), (services, Role::Services)].map(|(field, role)| cx.comma_ranges_in(field, role, BY));
        // Several pairs are several clusters, of which nothing more is known.
        if pairs.len() == 1 {
            cx.plan.state(Fact::List(pods));
            cx.plan.state(Fact::List(services));
        } else if let Some((pods, services)) = pods.ranges.first().zip(services.ranges.first()) {
            require::apart(services, pods, BY, cx);
        }
    }
}
