//! The pipeline that every reading operation runs: read, group, link, check, settle.

use super::Error;
use super::options::Choices;
use super::sources::Sources;
use crate::catalogue::{NOTHING_CHECKED, UNCHECKED_VALUE};
use crate::compact::CollectVec;
use crate::finding::{Components, Draft, Findings, Minor, Severity};
use crate::limits::{self, Exceeded};
use crate::plan::{self, Grouping, Groups, Plan, Role, Statement};
use crate::report::{self, Report, SourceMap, Summary};
use crate::source::{File, Place};
use crate::{formats, rules};

pub struct Analysis {
    pub drafts: Vec<Draft>,
    /// Some file after the first holds a document that netvet knows.
    pub knows_context: bool,
    summary: Summary,
    version: Minor,
    /// The name that each cluster's findings carry.
    names: Vec<Option<String>>,
}

/// How to group when the caller does not say.
pub type DefaultGrouping<'a> = &'a dyn Fn(&[Statement]) -> Grouping;

pub const AUTO: DefaultGrouping<'static> = &|_| Grouping::Auto;

/// For operations whose whole input is about one cluster, unless it plainly declares several.
pub fn one_unless_several(statements: &[Statement]) -> Grouping {
    if statements.iter().filter(|statement| statement.declares()).count() > 1 { Grouping::Auto } else { Grouping::One }
}

pub fn validate(sources: Sources) -> Result<Report, Error> {
    let (files, options) = sources.into_files()?;
    Ok(analyse(&files, &options.check()?, AUTO, &mut |_, _| {})?.report(&mut SourceMap::new(&files)))
}

/// `visit` sees each cluster's plan, with the findings on it.
pub fn analyse(
    files: &[File],
    choices: &Choices,
    grouping: DefaultGrouping<'_>,
    visit: &mut dyn FnMut(&Plan<'_>, &[Draft]),
) -> Result<Analysis, Error> {
    reserve_memory(files);
    let formats::Reading { statements, findings, checked, skipped, superseded, .. } = formats::read(files)?;
    let groups = plan::group(&statements, files, choices.grouping.unwrap_or_else(|| grouping(&statements)));
    let mut drafts = Vec::new();
    let mut of_cluster: Vec<Vec<Draft>> = groups.members.iter().map(|_| Vec::new()).collect_vec();
    for draft in findings.drafts {
        draft
            .place
            .object
            .statement
            .map_or(&mut drafts, |statement| &mut of_cluster[groups.cluster[statement]])
            .push(draft);
    }

    let mut summary = Summary { checked, skipped, ..Summary::default() };
    let (mut names, mut version) = (Vec::new(), None);
    for (cluster, (members, own)) in groups.members.iter().zip(of_cluster).enumerate() {
        let members: Vec<&Statement> = members.iter().map(|&member| &statements[member]).collect_vec();
        let mut plan = Plan::link(&members, &choices.site, choices.version);
        let declarer = members.iter().find(|member| member.declares());
        if plan.name.is_empty() {
            plan.name = files[declarer.unwrap_or(&members[0]).file]
                .name
                .clone()
                .unwrap_or_else(|| format!("cluster {}", cluster + 1));
        }
        let mut findings = Findings { drafts: own, overflowed: false };
        findings.drafts.retain(|draft| draft.versions.contains(&plan.version));
        let of_formats = findings.drafts.len();
        rules::check(&plan, &mut findings);
        for draft in &mut findings.drafts[of_formats..] {
            draft.is_cross_check = true;
            doubt_guesses(draft, &groups);
        }
        findings.drafts.iter_mut().for_each(|draft| draft.cluster = Some(cluster));
        visit(&plan, &findings.drafts);

        let has_site = !plan.site.is_empty()
            || plan.ranges_of(Role::Nodes).next().is_some()
            || !plan.outside_addresses().is_empty();
        summary.site_unknown |= !plan.in_use.is_empty() && !has_site;
        version = version.max(declarer.map(|_| plan.version));
        names.push((declarer.map(|_| plan.name.clone()), plan.version));
        drafts.append(&mut findings.drafts);
        if findings.overflowed || drafts.len() > limits::FINDINGS {
            return Err(Exceeded(limits::TOO_MANY_FINDINGS.into()).into());
        }
    }
    if checked == 0 && drafts.iter().all(|draft| draft.severity < Severity::Error) {
        drafts.append(&mut nothing_checked(skipped));
    }

    let mut drafts = report::merge(drafts);
    summary.unchecked = drafts.iter().filter(|draft| draft.rule.id == UNCHECKED_VALUE.id).count();
    report::apply_settings(&mut drafts, files, &choices.levels);
    let version = choices.version.or(version).or(names.first().map(|&(_, version)| version)).unwrap_or(plan::NEWEST);
    let are_several = names.iter().filter(|(name, _)| name.is_some()).count() > 1;
    let knows_context = superseded > 0 || statements.iter().any(|statement| statement.file > 0);
    Ok(Analysis {
        drafts,
        knows_context,
        summary,
        version,
        names: names.into_iter().map(|(name, _)| name.filter(|_| are_several)).collect_vec(),
    })
}

impl Analysis {
    pub fn report(self, source_map: &mut SourceMap<'_>) -> Report {
        source_map.report(self.drafts, self.summary, self.version, &self.names)
    }
}

/// A finding that rests on a join by folder is a warning at most, and claims no component's verdict.
fn doubt_guesses(draft: &mut Draft, groups: &Groups) {
    let spans_files = draft.places().any(|place| place.object.file != draft.place.object.file);
    if spans_files
        && draft.places().any(|place| place.object.statement.is_some_and(|statement| groups.guessed[statement]))
    {
        (draft.severity, draft.rejected_by) = (draft.severity.min(Severity::Warning), Components::default());
    }
}

fn nothing_checked(skipped: usize) -> Vec<Draft> {
    let mut findings = Findings::default();
    let why = if skipped == 0 { "the input holds no document" } else { "no document is of a kind that netvet knows" };
    findings.add(&NOTHING_CHECKED, &Place::in_text(Default::default(), 0..0), format!("nothing was checked: {why}"));
    findings.drafts
}

/// Growing WebAssembly memory in small steps is slow in Node. Pages that are never touched cost nothing.
fn reserve_memory(files: &[File]) {
    let size: usize = files.iter().map(|file| file.text.len()).sum();
    if cfg!(target_arch = "wasm32") && size > 1 << 20 {
        _ = std::hint::black_box(Vec::<u8>::new()).try_reserve_exact(size / 3);
    }
}
