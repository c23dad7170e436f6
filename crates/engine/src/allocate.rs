//! `allocate`: the pod ranges that each node holds or will get, and why.

use super::Error;
use super::analysis::{Cluster, Survey};
use super::options::Options;
use crate::Engine;
use netvet_base::finding::counted;
use netvet_base::selector::printed;
use netvet_base::source::File;
use netvet_checks::node::Reason;
use netvet_checks::node::allocator::{Assignment, Forecast, Outcome, forecast};
use netvet_checks::plan::{Grouping, Pool};
use netvet_checks::report::{Location, Report, SourceMap};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AllocateResult {
    /// In input order. Which node gets which block is a forecast: a live controller serves nodes concurrently.
    pub nodes: Vec<AllocatedNode>,
    pub report: Report,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct AllocatedNode {
    pub name: String,
    #[serde(rename = "podCIDRs")]
    pub pod_cidrs: Vec<String>,
    #[serde(rename = "clusterCIDR", skip_serializing_if = "Option::is_none")]
    pub cluster_cidr: Option<String>,
    /// Named only when there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// Its code is `held`, `allocated`, `no-pool`, `exhausted`, `no-allocator` or `unknown`.
    pub reason: Reason,
    pub place: Location,
}

pub fn allocate(engine: Engine, files: &[File], options: Options) -> Result<AllocateResult, Error> {
    let (mut source_map, mut nodes, mut clusters) = (SourceMap::new(files), Vec::new(), 0);
    let choices = options.check()?;
    let survey = Survey::of(engine, files, &choices)?;
    let analysis = survey.check(&choices, Grouping::Auto)?;
    for Cluster { plan, .. } in &analysis.clusters {
        let forecast = forecast(plan);
        clusters += usize::from(!forecast.assignments.is_empty());
        for node in nodes_of(&forecast, &mut source_map) {
            nodes.push(AllocatedNode { cluster: Some(plan.name.clone()), ..node });
        }
    }
    if clusters < 2 {
        for node in &mut nodes {
            node.cluster = None;
        }
    }
    Ok(AllocateResult { nodes, report: analysis.report(&mut source_map) })
}

pub fn nodes_of(forecast: &Forecast<'_>, source_map: &mut SourceMap<'_>) -> Vec<AllocatedNode> {
    let node = |assignment: &Assignment<'_>| {
        let pool = assignment.pool.map(|pool| &forecast.pools[pool]).filter(|pool| !pool.name.is_empty());
        AllocatedNode {
            name: assignment.node.name.clone(),
            pod_cidrs: assignment.ranges.iter().map(ToString::to_string).collect(),
            cluster_cidr: if assignment.ranges.is_empty() { None } else { pool.map(|pool| pool.name.clone()) },
            cluster: None,
            reason: reason(assignment, pool),
            place: source_map.locate(&assignment.node.place),
        }
    };
    forecast.assignments.iter().map(node).collect()
}

/// `pool` is `None` where the cluster's single range serves.
fn reason(assignment: &Assignment<'_>, pool: Option<&Pool>) -> Reason {
    let (code, message) = match (assignment.outcome, pool.map(|pool| pool.selector.as_deref())) {
        (Outcome::Held, _) => ("held", "already held".into()),
        (Outcome::Allocated, None) => ("allocated", "next free block".into()),
        (Outcome::Allocated, Some(selector)) => {
            let why = selector
                .filter(|all| !all.is_empty())
                .map_or("catch-all".into(), |requirements| format!("matches {}", printed(requirements)));
            (
                "allocated",
                if assignment.passed_over == 0 {
                    why
                } else {
                    format!("{why}, after {}", counted(&assignment.passed_over, "full pool"))
                },
            )
        }
        (Outcome::Exhausted, None) => ("exhausted", "no block of the pod range is free of nodes and services".into()),
        (Outcome::Exhausted, Some(_)) => ("exhausted", "every pool that selects it is full".into()),
        (Outcome::NoPool, _) => ("no-pool", "no usable pool selects it".into()),
        (Outcome::NoAllocator, _) => {
            ("no-allocator", "nothing hands out node blocks, or the allocator cannot start".into())
        }
        (Outcome::Unknown, _) => ("unknown", "it depends on a templated or faulty value".into()),
    };
    Reason { code, message }
}
