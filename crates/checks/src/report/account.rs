//! What a verdict rests on.

use crate::plan::Usage;
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct Account {
    pub clusters: Vec<ClusterAccount>,
    pub unjoined: Vec<String>,
    pub set_aside: Vec<SetAside>,
    pub left_out: Vec<LeftOut>,
    pub changes: Option<Vec<AddressChange>>,
}

/// A range or an address that is new, gone, or not what it was in the base.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct AddressChange {
    pub cluster: String,
    pub kind: Usage,
    /// The name of its node, Service, pool or resource. Empty for a cluster's own.
    pub holder: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SetAside {
    pub file: String,
    /// A clause, such as "it is in `docs/`, a folder of documentation".
    pub reason: String,
}

/// A file that a search found, and did not hand over.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct LeftOut {
    pub file: String,
    pub reason: String,
    /// It could not be read. Otherwise it was looked at, and is none of netvet's business.
    pub may_hide_faults: bool,
}

impl LeftOut {
    pub fn unread(file: &str, reason: String) -> LeftOut {
        LeftOut { file: file.into(), reason, may_hide_faults: true }
    }

    pub fn unrelated(file: &str, reason: &str) -> LeftOut {
        LeftOut { file: file.into(), reason: reason.into(), may_hide_faults: false }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ClusterAccount {
    pub name: String,
    /// An installer's document or the settings declare it. Otherwise its documents only seem to belong together.
    pub declared: bool,
    /// How many files say anything of its addressing.
    pub files: usize,
    /// How many of those joined by a guess.
    pub guessed: usize,
    pub lacks: Vec<Lack>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Lack {
    pub fact: Lacked,
    /// The rules that could not use it.
    pub checks: Vec<&'static str>,
}

/// What no document gave, or gave in a way that could be worked out.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Lacked {
    PodRange,
    ServiceRange,
    NodeAddresses,
    Cni,
    LoadBalancerPools,
    SiteNetworks,
}
