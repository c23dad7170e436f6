//! What a range is, for the cursor that rests on it.

use super::positions::{range_of, touches};
use crate::output::words::amount;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position, Range};
use netvet_engine::describe::{DescribedCluster, DescribedRange, RangeRole};

/// A paragraph for each cluster that uses the range, since a base can serve several.
pub fn at(clusters: &[DescribedCluster], file: &str, position: Position) -> Option<Hover> {
    let (mut paragraphs, mut span) = (Vec::new(), None);
    for cluster in clusters {
        // A default is not written, so its place holds something else.
        for range in cluster.ranges.iter().filter(|range| !range.default) {
            let Some(place) = &range.place else { continue };
            if touches(place, file, Range::new(position, position)) {
                span = span.or(place.span);
                let paragraph = paragraph(range, &cluster.name);
                if !paragraphs.contains(&paragraph) {
                    paragraphs.push(paragraph);
                }
            }
        }
    }
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: paragraphs.join("\n\n") });
    Some(Hover { contents, range: Some(range_of(span?)) })
}

fn paragraph(range: &DescribedRange, cluster: &str) -> String {
    let DescribedRange { cidr, first, last, addresses, .. } = range;
    let role = match range.role {
        RangeRole::Pods => "Pod range",
        RangeRole::Services => "Service range",
        RangeRole::Nodes => "Node network",
        RangeRole::LoadBalancer => "Load-balancer pool",
        RangeRole::Reserved => "Reserved network",
    };
    let mut lines = vec![
        format!("**{role}** `{cidr}` of cluster {}", code_span(cluster)),
        format!("Addresses: {}, from `{first}` to `{last}`", amount(addresses)),
    ];
    if let (Some(prefix), Some(blocks)) = (range.node_prefix, &range.node_blocks) {
        lines.push(format!("Node blocks of /{prefix}: {}", amount(blocks)));
    }
    lines.join("  \n")
}

/// The user's text, where no Markdown in it has any effect.
fn code_span(text: &str) -> String {
    format!("`{}`", text.replace(|character: char| character == '`' || character.is_whitespace(), " "))
}
