//! The options of the operations that read configuration.

use super::Error;
use super::base::Base;
use super::baseline::Baseline;
use super::clusters::ClusterPaths;
use super::networks::{Networks, range};
use super::root::Root;
use netvet_base::finding::Minor;
use netvet_base::net::routes::{Listing, Network};
use netvet_base::source::{File, Place};
use netvet_checks::plan::{self, Allotments, Grouping, Range, Role};
use netvet_checks::report::{LeftOut, Level};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    /// `"1.25"` or later. The default is the release that the input names, or else 1.36.
    kubernetes_version: Option<String>,
    grouping: Option<Grouping>,
    /// For each cluster's name, the files and folders that make it. A `*` stands for any part of one name.
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, string[]>"))]
    clusters: Option<BTreeMap<String, Vec<String>>>,
    /// Findings to leave out, as the `baseline` operation gave them.
    baseline: Option<Baseline>,
    /// What to compare with: the files as they were, or one dump or Terraform state.
    #[cfg_attr(feature = "typescript", ts(optional, type = "{ name: string; input: string }[]"))]
    pub base: Option<Base>,
    /// Changes that are meant, each as its finding's help gives it.
    accept: Option<Vec<String>>,
    within: Option<Within>,
    /// Needed only where the files' names do not start at the project's root.
    root: Option<Root>,
    /// Sets of clusters, by name, whose pods and Services must reach each other. `"*"` stands for every cluster.
    links: Option<Vec<Vec<String>>>,
    /// Networks that the site already uses.
    #[cfg_attr(feature = "typescript", ts(optional, type = "Reserved[] | string"))]
    reserved: Option<Networks>,
    #[cfg_attr(feature = "typescript", ts(optional, type = "RuleLevels"))]
    rules: Option<BTreeMap<String, Level>>,
    /// Files that the caller found and did not pass, for the report to name.
    pub left_out: Option<Vec<LeftOut>>,
}

/// The blocks that each kind of range must come from.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Within {
    pods: Option<Vec<String>>,
    services: Option<Vec<String>>,
    /// Those of clouds.
    networks: Option<Vec<String>>,
}

impl Within {
    fn check(self) -> Result<Allotments, Error> {
        let blocks =
            |texts: Option<Vec<String>>| texts.iter().flatten().map(|text| range(text)).collect::<Result<_, _>>();
        Ok(Allotments { pods: blocks(self.pods)?, services: blocks(self.services)?, networks: blocks(self.networks)? })
    }
}

/// Options that are known to be sound.
pub struct Choices {
    pub version: Option<Minor>,
    /// `None` leaves it to the operation.
    pub grouping: Option<Grouping>,
    pub clusters: ClusterPaths,
    pub baseline: Option<Baseline>,
    pub base: Option<Vec<File>>,
    pub accepted: Vec<String>,
    pub allotments: Option<Allotments>,
    pub links: Vec<Vec<String>>,
    pub site: Vec<Range>,
    /// Routes of the `reserved` option that are no network of the site.
    pub routes_left_out: usize,
    pub levels: Vec<(&'static str, Level)>,
    pub left_out: Vec<LeftOut>,
}

impl Options {
    pub fn check(self) -> Result<Choices, Error> {
        let version = self.kubernetes_version.map(|version| {
            let minor =
                plan::minor_of(&version).filter(|&minor| minor >= plan::OLDEST).map(|minor| minor.min(plan::NEWEST));
            minor.ok_or_else(|| Error::bad_arguments(format!("`{version}` is not a Kubernetes version from 1.25 on")))
        });
        let mut levels = Vec::new();
        for (id, level) in self.rules.unwrap_or_default() {
            let Some(rule) = netvet_checks::rules::all().find(|rule| rule.id == id) else {
                return Err(Error::bad_arguments(format!("there is no rule `{id}`")));
            };
            levels.push((rule.id, level));
        }
        let reserve = |Network { cidr, name, hop }| Range {
            label: name.map(Into::into),
            hop: hop.map(Into::into),
            ..Range::new(Role::Reserved, cidr, Place::nowhere())
        };
        let Listing { networks, left_out: routes_left_out } = self.reserved.unwrap_or_default().0;
        let site = networks.into_iter().map(reserve).collect();
        let clusters = ClusterPaths::new(self.clusters.unwrap_or_default(), self.root.unwrap_or_default())?;
        let baseline = self.baseline.map(Baseline::checked).transpose()?;
        let links = self.links.unwrap_or_default();
        if links.iter().any(|names| names.len() < 2 && *names != ["*"]) {
            return Err(Error::bad_arguments("each of `links` names two clusters or more, or is `[\"*\"]`"));
        }
        Ok(Choices {
            base: self.base.map(|Base(files)| files),
            accepted: self.accept.unwrap_or_default(),
            allotments: self.within.map(Within::check).transpose()?,
            links,
            clusters,
            baseline,
            version: version.transpose()?,
            grouping: self.grouping,
            site,
            routes_left_out,
            levels,
            left_out: self.left_out.unwrap_or_default(),
        })
    }
}
