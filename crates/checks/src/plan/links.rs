//! What joins two clusters, so that they must not share addresses.

use super::Plan;
use super::cloud::Vpc;
use netvet_base::source::Place;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MeshKind {
    Cilium,
    Submariner,
}

/// A cluster's part in a mesh.
pub struct Mesh {
    pub kind: MeshKind,
    /// What the mesh calls the cluster.
    pub name: String,
    pub id: Option<(i64, Place)>,
    /// It takes connections. Many clusters have a name and an id, and no mesh.
    pub is_enabled: bool,
    /// The members that it names. If there are none, any may connect.
    pub peers: Vec<String>,
    /// Where members meet, if that is known.
    pub broker: Option<String>,
    /// The mesh translates addresses, so they may overlap.
    pub translates: bool,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub enum Bond<'f> {
    /// The user's `links`.
    Setting,
    /// Each side's part. Unless it is `named`, both are merely set up for a mesh.
    Mesh { sides: [&'f Mesh; 2], is_named: bool },
    /// Its ranges are checked with the networks'.
    Peering,
}

impl<'f> Plan<'f> {
    pub fn mesh_with(&self, other: &Plan<'f>) -> Option<Bond<'f>> {
        self.meshes.iter().find_map(|ours| other.meshes.iter().find_map(|theirs| ours.bond(theirs)))
    }

    pub fn is_peered_with(&self, other: &Plan<'f>) -> bool {
        other.home_vpc().is_some_and(|vpc| self.peered_vpcs().any(|peered| std::ptr::eq(peered, vpc)))
    }

    pub fn home_vpc(&self) -> Option<&'f Vpc> {
        self.infrastructure.networks[self.infrastructure.home.as_ref()?.network].vpc
    }

    /// Those that its own is peered with.
    pub fn peered_vpcs(&self) -> impl Iterator<Item = &'f Vpc> {
        let linked = &self.infrastructure;
        linked
            .home
            .iter()
            .flat_map(|home| linked.peers_of(home.network))
            .filter_map(|(peer, _)| linked.networks[peer].vpc)
    }
}

impl Mesh {
    fn bond<'f>(&'f self, other: &'f Mesh) -> Option<Bond<'f>> {
        // Two with one name are copies of one declaration.
        if self.kind != other.kind || self.name == other.name {
            return None;
        }
        let names = |a: &Mesh, b: &Mesh| a.is_enabled && a.peers.contains(&b.name);
        let is_named =
            names(self, other) || names(other, self) || (self.broker.is_some() && self.broker == other.broker);
        let is_open = |mesh: &Mesh| mesh.is_enabled && mesh.peers.is_empty();
        let may_meet = is_open(self) && is_open(other) && (self.broker.is_none() || other.broker.is_none());
        (is_named || may_meet).then_some(Bond::Mesh { sides: [self, other], is_named })
    }
}
