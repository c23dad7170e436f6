//! The pipeline that every reading operation runs: resolve and read, then group, check and sum up.

mod account;
mod bounds;
mod change;
mod cluster;
mod dilemmas;
mod estate;
mod guesses;
mod harm;
mod links;
mod moves;
mod sharing;
mod unread;
mod unused;
mod vacancies;

pub use account::{ClusterFile, files_of, set_aside, surest_members};
pub use cluster::Cluster;

use super::Error;
use super::base::Base;
use super::baseline::Baseline;
use super::options::{Choices, Options};
use crate::Engine;
use crate::unopened::{self, Search};
use netvet_base::finding::{Draft, Findings, Minor, Severity};
use netvet_base::limits::{self, Exceeded};
use netvet_base::order::Order;
use netvet_base::paths::Paths;
use netvet_base::source::{File, Place};
use netvet_checks::formats::Reading;
use netvet_checks::plan::{self, Basis, Grouping, Layout, Registered, Usage};
use netvet_checks::report::{self, Account, AddressChange, LeftOut, Report, SourceMap, Summary};
use netvet_checks::rules::{NOTHING_CHECKED, UNCHECKED_VALUE};
use std::collections::HashMap;

pub fn validate(engine: Engine, files: &[File], options: Options) -> Result<Report, Error> {
    validate_beside(engine, files, options, unopened::NOTHING)
}

pub fn validate_beside(engine: Engine, files: &[File], options: Options, search: Search<'_>) -> Result<Report, Error> {
    let choices = options.check()?;
    Ok(Survey::of(engine, files, &choices)?
        .beside(search)
        .check(&choices, Grouping::Auto)?
        .report(&mut SourceMap::new(files)))
}

/// The input's errors and warnings, whatever baseline it has now.
pub fn baseline(engine: Engine, files: &[File], options: Options) -> Result<Baseline, Error> {
    let choices = Choices { baseline: None, ..options.check()? };
    Ok(Baseline::of(
        &Survey::of(engine, files, &choices)?.check(&choices, Grouping::Auto)?.drafts,
        files,
        &choices.clusters.root,
    ))
}

/// What the files say, before any two documents are compared. It holds no tree.
pub struct Survey<'f> {
    engine: Engine,
    files: &'f [File],
    paths: Paths<'f>,
    pub reading: Reading,
    past_limits: Vec<bounds::PastLimit>,
    search: Search<'f>,
}

pub struct Analysis<'s> {
    pub layout: Layout<'s>,
    pub clusters: Vec<Cluster<'s>>,
    /// In file and line order, one for each cause.
    pub drafts: Vec<Draft>,
    summary: Summary,
    version: Minor,
    reading: &'s Reading,
    left_out: &'s [LeftOut],
    changes: Option<Vec<AddressChange>>,
}

impl<'f> Survey<'f> {
    pub fn of(engine: Engine, files: &'f [File], choices: &Choices) -> Result<Survey<'f>, Exceeded> {
        reserve_memory(files);
        let paths = Paths::of(files);
        let no_patches = choices.clusters.listed_despite_their_names(paths.all());
        let paths = paths.with_no_patches(no_patches);
        let (reading, past_limits) = bounds::read(engine, files, &paths)?;
        Ok(Survey { engine, files, paths, reading, past_limits, search: unopened::NOTHING })
    }

    /// For files that are only a part of their folders.
    pub fn beside(self, search: Search<'f>) -> Survey<'f> {
        Survey { search, ..self }
    }

    /// For operations whose whole input is about one cluster, unless it plainly declares several.
    pub fn one_unless_several(&self) -> Grouping {
        let is_resolved = self.reading.bundles.iter().filter(|bundle| bundle.tool.is_some()).nth(1).is_some();
        let declares_several = self.reading.statements.iter().filter(|statement| statement.declares()).nth(1).is_some();
        if is_resolved || declares_several { Grouping::Auto } else { Grouping::One }
    }

    /// `grouping` applies unless the user chose one.
    pub fn check<'s>(&'s self, choices: &'s Choices, grouping: Grouping) -> Result<Analysis<'s>, Exceeded> {
        let of_update = if choices.base.is_none() { Base::of_update(self.files) } else { None };
        let base = choices.base.as_deref().or(of_update.as_ref().map(|Base(files)| &files[..]));
        self.check_against(base, choices, grouping)
    }

    pub fn check_against<'s>(
        &'s self,
        base: Option<&[File]>,
        choices: &'s Choices,
        grouping: Grouping,
    ) -> Result<Analysis<'s>, Exceeded> {
        let base_survey = base.map(|files| Survey::of(self.engine, files, choices)).transpose()?;
        let base = base_survey.as_ref().map(|survey| survey.judge(choices, grouping)).transpose()?;
        let mut analysis = self.judge(choices, grouping)?;
        if let Some(base) = &base {
            analysis.hold_against(base, choices);
        }
        if analysis.drafts.iter().any(|draft| vacancies::may_offer(draft, self.files)) {
            analysis.offer_free_addresses(base.as_ref(), choices);
        }
        let Analysis { drafts, summary, .. } = &mut analysis;
        drafts.retain(|draft| draft.acceptance.as_ref().is_none_or(|change| !choices.accepted.contains(change)));
        summary.in_baseline =
            choices.baseline.as_ref().map(|baseline| baseline.apply(drafts, self.files, &choices.clusters.root));
        Ok(analysis)
    }

    /// The files by themselves.
    fn judge<'s>(&'s self, choices: &'s Choices, grouping: Grouping) -> Result<Analysis<'s>, Exceeded> {
        let Reading { statements, bundles, .. } = &self.reading;
        let layout =
            Layout::new(statements, bundles, self.files, &self.paths, choices.clusters.among(self.paths.all()));
        let groups = plan::group(&layout, choices.grouping.unwrap_or(grouping));
        let (estate, mut ties) = (estate::Estate::of(&layout), Vec::new());
        let link = |(index, group)| {
            let mut loan = estate.loan_to(&group);
            ties.append(&mut loan.notes);
            Cluster::link(index, group, loan, &layout, choices)
        };
        let mut clusters: Vec<Cluster<'s>> = groups.into_iter().enumerate().map(link).collect();
        cluster::tell_namesakes_apart(&mut clusters, &layout);

        let mut drafts = self.findings(&clusters)?;
        let searched = choices.clusters.root.searched(self.files, &self.paths);
        drafts.extend(links::check(&mut clusters, &layout, &choices.links, searched.iter().any(String::is_empty))?);
        drafts.extend(links::check_neighbours(&clusters, &layout));
        drafts.extend(choices.clusters.unmatched(self.paths.all(), &searched));
        drafts.extend(bounds::findings(&self.past_limits, &layout));
        let mut trials = dilemmas::Trials::new(&clusters, statements, choices);
        guesses::doubt(&mut drafts, &clusters, &layout, &choices.clusters, &mut trials);
        drafts.extend(trials.of_ties());
        guesses::doubt_networks(&mut drafts, &clusters, statements);
        drafts.append(&mut ties);
        drafts.extend(unread::find(&self.reading, &layout, &clusters, &drafts));
        unused::excuse(&mut drafts, &layout);
        let mut drafts = report::merge(drafts);
        sharing::point_at_unshared_side(&mut drafts, &clusters, statements);
        for draft in &mut drafts {
            draft.follow_trails();
        }
        sharing::withdraw_one_sided_fixes(&mut drafts, &clusters, statements);
        harm::withdraw_fixes_of_signed_files(&mut drafts, self.files);
        harm::doubt_fixes_of_shared_values(&mut drafts, self.files);
        moves::offer(&mut drafts, &clusters, statements, self.files, self.search);
        let summary = self.summary(&clusters, &drafts, choices);
        report::apply_settings(&mut drafts, self.files, &choices.levels);
        let version = choices.version.unwrap_or_else(|| version_judged_by(&clusters));
        let (reading, left_out) = (&self.reading, &choices.left_out);
        Ok(Analysis { layout, clusters, drafts, summary, version, reading, left_out, changes: None })
    }

    /// Those of the formats, once for each cluster of their document, and those of the cross-checks.
    fn findings(&self, clusters: &[Cluster<'_>]) -> Result<Vec<Draft>, Exceeded> {
        let mut of_statement: HashMap<Option<usize>, Vec<&Draft>> = HashMap::new();
        for draft in &self.reading.findings.drafts {
            of_statement.entry(draft.place.object.statement).or_default().push(draft);
        }
        let of = |statement| of_statement.get(&statement).into_iter().flatten().copied();
        let mut drafts: Vec<Draft> = of(None).cloned().collect();
        let mut room = limits::FINDINGS;
        for cluster in clusters {
            let mut findings = cluster.check(cluster.group.statements().flat_map(|statement| of(Some(statement))));
            drafts.append(&mut findings.drafts);
            let is_last = cluster.index + 1 == clusters.len();
            if drafts.len() > if is_last { limits::FINDINGS } else { room } {
                drafts = sharing::merge_sure_repeats(drafts, clusters);
                findings.overflowed |= drafts.len() > limits::FINDINGS;
                room = drafts.len() + limits::FINDINGS / 2;
            }
            if findings.overflowed {
                return Err(Exceeded(limits::TOO_MANY_FINDINGS.into()));
            }
        }
        if self.reading.checked == 0 && drafts.iter().all(|draft| draft.severity < Severity::Error) {
            drafts.append(&mut nothing_checked(&self.reading));
        }
        Ok(drafts)
    }

    fn summary(&self, clusters: &[Cluster<'_>], drafts: &[Draft], choices: &Choices) -> Summary {
        let leads_to_pods = |route: &&_| clusters.iter().any(|cluster| cluster.plan.is_route_to_pods(route));
        let routes_left_out = choices.routes_left_out + choices.site.iter().filter(leads_to_pods).count();
        Summary {
            checked: self.reading.checked,
            skipped: self.reading.skipped,
            unchecked: drafts.iter().filter(|draft| draft.rule.id == UNCHECKED_VALUE.id).count(),
            site_unknown: clusters.iter().any(Cluster::lacks_site),
            routes_left_out: (routes_left_out > 0).then_some(routes_left_out),
            compared: self.files.iter().any(|file| file.old.is_some()).then_some(self.reading.compared),
            ..Summary::default()
        }
    }
}

impl<'s> Analysis<'s> {
    /// Adds the faults of the change itself. A review leaves out those that the base has too, and an update keeps them.
    fn hold_against(&mut self, base: &Analysis<'_>, choices: &Choices) {
        let files = self.layout.files;
        let (mut drafts, changes) = change::compare(base.side(), self.side());
        if choices.base.is_some() {
            self.summary.in_base = Some(change::remove_known(&mut self.drafts, files, &base.drafts, base.layout.files));
        } else {
            let setups = change::account_for_update(base.side(), self.side(), &mut drafts);
            self.summary.compared = Some(self.reading.compared + setups);
        }
        guesses::doubt_networks(&mut drafts, &[], self.layout.statements);
        unused::excuse(&mut drafts, &self.layout);
        let mut drafts = report::merge(drafts);
        for draft in &mut drafts {
            draft.follow_trails();
        }
        report::apply_settings(&mut drafts, files, &choices.levels);
        self.drafts.append(&mut drafts);
        self.drafts.order_by_key(|draft| (draft.place.object.file, draft.place.span.start));
        self.changes = Some(changes);
    }

    fn offer_free_addresses(&mut self, base: Option<&Analysis<'_>>, choices: &Choices) {
        let (mut drafts, files) = (std::mem::take(&mut self.drafts), self.layout.files);
        let reserved = choices.site.iter().map(|range| Registered::of_range(Usage::Reserved, range));
        let held: Vec<_> = self.clusters.iter().flat_map(|cluster| cluster.plan.register()).chain(reserved).collect();
        let earlier = base.into_iter().flat_map(Analysis::in_service).flat_map(|cluster| cluster.plan.register());
        vacancies::offer(&mut drafts, &self.clusters, files, &held, &earlier.collect::<Vec<_>>());
        sharing::withdraw_one_sided_fixes(&mut drafts, &self.clusters, self.layout.statements);
        harm::withdraw_fixes_of_signed_files(&mut drafts, files);
        self.drafts = drafts;
    }

    fn side(&self) -> change::Side<'_, 's> {
        change::Side { layout: &self.layout, clusters: &self.clusters, reading: self.reading, drafts: &self.drafts }
    }

    /// All but samples and what is switched off, unless there is nothing else.
    pub fn in_service(&self) -> impl Iterator<Item = &Cluster<'s>> {
        let are_all_aside = self.clusters.iter().all(|cluster| cluster.group.basis == Basis::Aside);
        self.clusters.iter().filter(move |cluster| are_all_aside || cluster.group.basis != Basis::Aside)
    }

    /// The clusters worth naming. Samples and ties are among them only for want of any other.
    pub fn listed(&self) -> impl Iterator<Item = &Cluster<'s>> {
        let is_whole = |cluster: &Cluster<'_>| matches!(cluster.group.basis, Basis::Declared | Basis::Gathered);
        let has_whole = self.clusters.iter().any(|cluster| is_whole(cluster) && cluster.has_addressing());
        self.clusters.iter().filter(move |cluster| cluster.has_addressing() && (is_whole(cluster) || !has_whole))
    }

    /// For each cluster, the findings on it.
    pub fn by_cluster(&self) -> Vec<Vec<&Draft>> {
        let mut found = vec![Vec::new(); self.clusters.len()];
        for draft in &self.drafts {
            for &cluster in &draft.clusters {
                found[cluster].push(draft);
            }
        }
        found
    }

    pub fn report(self, source_map: &mut SourceMap<'_>) -> Report {
        let are_several = self.clusters.iter().filter(|cluster| cluster.is_declared()).nth(1).is_some();
        let name = |cluster: &Cluster<'_>| (are_several && cluster.is_declared()).then(|| cluster.plan.name.clone());
        let names: Vec<Option<String>> = self.clusters.iter().map(name).collect();
        let account = account::of(&self);
        let account = Account { changes: self.changes, ..account };
        source_map.report(self.drafts, self.summary, account, self.version, &names)
    }
}

/// The newest of the declared clusters' releases.
fn version_judged_by(clusters: &[Cluster<'_>]) -> Minor {
    let declared = clusters.iter().filter(|cluster| cluster.is_declared()).map(|cluster| cluster.plan.version);
    declared.max().or(clusters.first().map(|cluster| cluster.plan.version)).unwrap_or(plan::USUAL_VERSION)
}

fn nothing_checked(reading: &Reading) -> Vec<Draft> {
    let mut findings = Findings::default();
    let why = match (reading.skipped, reading.kindless) {
        (0, _) => "the input holds no document",
        (_, 0) => "no document is of a kind that netvet knows",
        _ => "the objects have no `kind`",
    };
    let place = Place::in_text(Default::default(), 0..0);
    let finding = findings.add(&NOTHING_CHECKED, &place, format!("nothing was checked: {why}"));
    if reading.kindless > 0 {
        finding
            .help("Give the whole list and not only its `items`, or state their type: `itemType: {apiVersion, kind}`.");
    }
    findings.drafts
}

/// Growing WebAssembly memory in small steps is slow in Node. Pages that are never touched cost nothing.
fn reserve_memory(files: &[File]) {
    let size: usize = files.iter().map(|file| file.text.len()).sum();
    if cfg!(target_arch = "wasm32") && size > 1 << 20 {
        std::hint::black_box(Vec::<u8>::new()).try_reserve_exact(size / 3).ok();
    }
}
