//! Two clusters of one mesh with the same id.

use super::Link;
use crate::rules::prelude::*;

pub fn check(Link { plans: [a, b], bond }: &Link<'_, '_>, findings: &mut Findings) {
    let Some(Bond::Mesh { sides: [first, second], .. }) = a.mesh_with(b).filter(|_| !matches!(bond, Bond::Peering))
    else {
        return;
    };
    if let (Some((id, place)), Some((other_id, other_place))) = (&second.id, &first.id)
        && id == other_id
    {
        findings
            .add(&DUPLICATE_MESH_ID, place, format!("{} and {} both have mesh id {id}", a.name, b.name))
            .related(other_place, &format!("the id of {}", a.name))
            .help("Give each cluster of the mesh an id of its own.");
    }
}
