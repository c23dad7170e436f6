//! nodeadm's `NodeConfig`, which joins a node to an EKS cluster and repeats its service range.

use crate::formats::components::{Flags, kubelet};
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("node.eks.aws", "NodeConfig"), read };

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (range, flags) = (doc.get("spec.cluster.cidr"), doc.get("spec.kubelet.flags"));
    if let Some(text) = range.text().filter(|text| !text.is_empty()) {
        let services = cx.ranges(&[text], range.place(), Role::Services, Validator::go(Component::Nodeadm));
        cx.plan.state(Fact::List(RangeList { rank: Rank::Repeated, ..services }));
    }
    kubelet::read_config(doc.get("spec.kubelet.config"), cx);
    let words: Vec<Text<'_>> = flags.items().into_iter().filter_map(Field::text).collect();
    if !words.is_empty() {
        kubelet::read_flags(&Flags::from_words(&words, flags.place()), cx);
    }
}
