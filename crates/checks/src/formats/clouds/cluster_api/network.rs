//! The one network that a provider's object describes.

use crate::formats::clouds::prelude::*;

pub struct ClusterNetwork {
    pub ranges: CloudRanges<'static>,
    /// The provider, whose defaults apply.
    owner: Component,
    /// The subnets that were stated so far.
    pub subnets: Vec<Name>,
}

impl ClusterNetwork {
    pub fn new(cloud: &'static Cloud, owner: Component) -> ClusterNetwork {
        ClusterNetwork { ranges: CloudRanges::new(cloud, ""), owner, subnets: Vec::new() }
    }

    /// A cluster has no other, so all its objects call it the same.
    pub fn name() -> Name {
        Name::new("", "network")
    }

    pub fn subnet_name(position: usize) -> Name {
        Name::new("", &format!("subnet {position}"))
    }

    /// The blocks in a field, or the default if there is one and the field is left out.
    pub fn blocks(&self, field: Field<'_>, default: Option<Cidr>, cx: &mut Reader<'_>) -> Vec<Option<Range>> {
        match self.assumed(field, default, self.ranges.cloud.network) {
            Some(assumed) => vec![Some(assumed)],
            None if field.is_unknown() || all_given(field).is_empty() => vec![None],
            None => all_given(field).into_iter().map(|text| self.ranges.block(Some(text), cx)).collect(),
        }
    }

    pub fn state(&self, blocks: Vec<Option<Range>>, cx: &mut Reader<'_>) {
        state_vpc(self.ranges, vec![ClusterNetwork::name()], blocks, cx);
    }

    /// The next subnet, for the caller to state.
    pub fn subnet(&mut self, field: Field<'_>, default: Option<Cidr>, cx: &mut Reader<'_>) -> Subnet {
        let written = all_given(field).into_iter().filter_map(|text| self.ranges.subnet(Some(text), cx));
        let ranges = self.assumed(field, default, "subnet").into_iter().chain(written).collect();
        let name = ClusterNetwork::subnet_name(self.subnets.len());
        self.subnets.push(name.clone());
        Subnet::new(self.ranges.cloud, vec![name], ClusterNetwork::name(), ranges)
    }

    pub fn state_subnet(&mut self, field: Field<'_>, default: Option<Cidr>, cx: &mut Reader<'_>) {
        let subnet = self.subnet(field, default, cx);
        cx.cloud(CloudFact::Subnet(subnet));
    }

    /// The machines are in all the subnets.
    pub fn siting(self) -> Siting {
        Siting::new(self.ranges.cloud, ClusterNetwork::name(), self.subnets)
    }

    fn assumed(&self, field: Field<'_>, default: Option<Cidr>, noun: &'static str) -> Option<Range> {
        let cidr = default.filter(|_| field.is_left_out())?;
        Some(self.ranges.assumed(cidr, noun, self.owner, field.place()))
    }
}
