//! What becomes of a part of a cloud's network when its range is changed.

use super::Cloud;
use netvet_base::finding::Component;

pub enum Part {
    Block,
    Subnet,
    SecondaryRange,
}

pub enum Outcome {
    /// It changes in place.
    Harmless,
    Replaced,
    Refused,
    RefusedWhileInUse,
}

impl Cloud {
    /// `grows` if the new range holds the old. `None` where netvet does not know.
    pub fn on_change(&self, part: Part, grows: bool) -> Option<Outcome> {
        Some(match (self.refuser?, part) {
            (Component::Aws | Component::Hetzner, _) => Outcome::Replaced,
            (Component::GoogleCloud, Part::SecondaryRange) => Outcome::Refused,
            (Component::GoogleCloud, _) | (Component::Azure, Part::Block) if grows => Outcome::Harmless,
            (Component::GoogleCloud, _) => Outcome::Replaced,
            (Component::Azure, _) => Outcome::RefusedWhileInUse,
            _ => return None,
        })
    }
}
