//! The context of an admission request: the configuration of the one cluster that admits it.
//! A context that loses a range is refused, or whatever overlaps that range would be allowed in silence. Any lesser
//! fault is only a warning, since settings that worked must keep loading.

use crate::{Error, Sources};
use netvet_base::finding::{Draft, Rule, Severity};
use netvet_base::net::{Interval, IntervalSet};
use netvet_base::source::{File, Locator, Object, Place, Purpose, first_cluster_range};
use netvet_checks::formats::Reading;
use netvet_checks::plan::{Fact, Part, RangeList, Role, Statement};
use netvet_checks::rules::{
    INVALID_ADDRESS, INVALID_RANGE, LOST_KEY, STRAY_CHARACTER, SYNTAX_ERROR, UNCHECKED_VALUE, UNQUOTED_IPV6, WRONG_TYPE,
};
use std::rc::Rc;

/// As errors, these say that a value could not be read.
const UNREADABLE: [&Rule; 6] =
    [&SYNTAX_ERROR, &STRAY_CHARACTER, &UNQUOTED_IPV6, &WRONG_TYPE, &INVALID_RANGE, &INVALID_ADDRESS];

pub fn files(context: Sources) -> Result<impl Iterator<Item = File>, Error> {
    if context.options.is_some() {
        return Err(Error::bad_arguments("`options` go beside `context`, not in it"));
    }
    Ok(context.into_files()?.0.into_iter().map(|file| File { required: true, purpose: Purpose::Context, ..file }))
}

/// Refuses a context in which a range was not read. The `rules` option and comments have no say in this.
pub fn require_readable(reading: &Reading, files: &[File]) -> Result<(), Error> {
    let is_context = |file: usize| files.get(file).is_some_and(|file| file.purpose == Purpose::Context);
    if !(0..files.len()).any(is_context) {
        return Ok(());
    }
    let of_context = reading.findings.drafts.iter().filter(|draft| is_context(draft.place.object.file));
    let losses: Vec<&Draft> = of_context.filter(|draft| loses_a_value(draft)).collect();
    if let Some(draft) = losses.iter().find(|draft| draft.rule.id == INVALID_RANGE.id || is_of_document(draft)) {
        return Err(unusable(&draft.message, &draft.place, files));
    }
    // The admitted object's copy was not read, and may well have stated them.
    if reading.superseded.iter().copied().any(is_context) {
        return Ok(());
    }
    if statements(reading, files).next().is_none() {
        return Err(Error::bad_arguments("the context holds no document that netvet knows"));
    }
    let unread = |place: &Place| unusable("netvet does not read this range", place, files);
    for place in unstated_ranges(reading, files) {
        let Some(statement) = place.object.statement else { return Err(unread(place)) };
        // A sound document of a known kind may hold ranges that are none of netvet's business.
        if let Some(draft) = losses.iter().find(|draft| draft.place.object.statement == Some(statement)) {
            return Err(unusable(&draft.message, &draft.place, files));
        }
    }
    in_unread_file(reading, files).map_or(Ok(()), |place| Err(unread(&place)))
}

/// Names the first value of the context or the live cluster that was not read, and counts the others.
pub fn caveat(reading: &Reading, files: &[File]) -> Option<String> {
    let is_given = |file: usize| files.get(file).is_some_and(|file| file.purpose != Purpose::Admitted);
    let mut lost =
        reading.findings.drafts.iter().filter(|draft| is_given(draft.place.object.file) && loses_a_value(draft));
    let first = lost.next()?;
    let values = match lost.count() {
        0 => "a value".into(),
        more => format!("{} values, such as one", more + 1),
    };
    let within = whereabouts(&first.place, files);
    Some(format!("netvet could not compare this with {values} of the cluster's{within}: {}", first.message))
}

fn loses_a_value(draft: &Draft) -> bool {
    let is = |rule: &Rule| rule.id == draft.rule.id;
    // What only newer releases refuse has still been read.
    let is_refused = draft.severity == Severity::Error && draft.versions.start == 0;
    (is_refused && UNREADABLE.into_iter().any(is)) || is(&LOST_KEY) || (is(&UNCHECKED_VALUE) && is_of_document(draft))
}

fn is_of_document(draft: &Draft) -> bool {
    draft.place.object.statement.is_none()
}

/// The ranges that are written in the context, and that no document of it states.
fn unstated_ranges<'r>(reading: &'r Reading, files: &[File]) -> impl Iterator<Item = &'r Place> {
    let mut stated: Vec<Interval> = Vec::new();
    for fact in statements(reading, files).flat_map(|statement| &statement.facts) {
        match fact {
            Fact::List(list) => stated.extend(list.ranges.iter().map(|range| range.cidr.interval())),
            Fact::Range(range) if range.role != Role::NodeFilter => stated.push(range.cidr.interval()),
            Fact::Pool(pool) => stated.extend(pool.ranges.iter().map(|range| range.cidr.interval())),
            Fact::LoadBalancerPool(pool) => stated.push(pool.interval),
            _ => {}
        }
    }
    let stated = IntervalSet::new(&stated);
    reading.context_ranges.iter().filter(move |(range, _)| !stated.covers(*range)).map(|(_, place)| place)
}

/// A cluster's range in a file of which nothing was used, such as a script that runs no known installer.
fn in_unread_file(reading: &Reading, files: &[File]) -> Option<Place> {
    let mut is_used = vec![false; files.len()];
    let of_statements = statements(reading, files)
        .flat_map(|statement| statement.layers.iter().map(|&(file, _)| file).chain([statement.file]));
    for file in of_statements.chain(reading.context_ranges.iter().map(|(_, place)| place.object.file)) {
        is_used[file] = true;
    }
    let mut unused =
        files.iter().enumerate().filter(|&(file, input)| input.purpose == Purpose::Context && !is_used[file]);
    unused.find_map(|(file, input)| {
        let (_, span) = first_cluster_range(&input.text)?;
        Some(Place::in_text(Rc::new(Object { file, ..Object::default() }), span))
    })
}

/// Leaves in the context only what is about the admitting cluster, and refuses it if that is not one known cluster.
pub fn keep_admitting_cluster(reading: &mut Reading, files: &[File]) -> Result<(), Error> {
    let describes_itself = |statement: &Statement| {
        !is_of_workload(statement) && (statement.declares() || lists(statement).next().is_some())
    };
    // With nothing else to go by, a `Cluster` describes the cluster that the policy runs in.
    let is_described = statements(reading, files).any(describes_itself);
    let is_kept = |statement: &Statement| {
        files[statement.file].purpose != Purpose::Context || !is_described || !is_of_workload(statement)
    };
    let kept: Vec<&Statement> = statements(reading, files).filter(|statement| is_kept(statement)).collect();
    for role in [Role::Pods, Role::Services] {
        require_one_known_list(role, &kept, files)?;
    }
    for bundle in &mut reading.bundles {
        bundle.statements.retain(|&statement| is_kept(&reading.statements[statement]));
    }
    reading.bundles.retain(|bundle| !bundle.statements.is_empty());
    Ok(())
}

pub fn is_of_workload(statement: &Statement) -> bool {
    matches!(statement.part, Part::DeclaresWorkload | Part::OfWorkload)
}

fn require_one_known_list(role: Role, statements: &[&Statement], files: &[File]) -> Result<(), Error> {
    let best = |statement| lists(statement).filter(|list| list.role == role).max_by_key(|list| list.rank);
    let declared: Vec<&RangeList> =
        statements.iter().copied().filter(|statement| statement.declares()).filter_map(best).collect();
    let winner = statements.iter().copied().rev().filter_map(best).max_by_key(|list| list.rank);
    if let Some(unknown) = winner.filter(|list| !list.complete) {
        return Err(unusable(&format!("the {} is not known", role.name()), &unknown.place, files));
    }
    let stated: Vec<&RangeList> =
        declared.into_iter().filter(|list| list.complete && !list.ranges.is_empty()).collect();
    if let Some([one, other]) = stated.windows(2).find(|pair| !pair[0].has_same_ranges(pair[1])) {
        let (one_text, other_text) = (one.text(), other.text());
        let cause = format!("it is not one cluster: the {} is both {one_text} and {other_text}", role.name());
        return Err(unusable(&cause, &other.place, files));
    }
    Ok(())
}

fn statements<'r>(reading: &'r Reading, files: &[File]) -> impl Iterator<Item = &'r Statement> {
    reading.statements.iter().filter(|statement| files[statement.file].purpose == Purpose::Context)
}

fn lists(statement: &Statement) -> impl Iterator<Item = &RangeList> {
    statement.facts.iter().filter_map(|fact| if let Fact::List(list) = fact { Some(list) } else { None })
}

fn unusable(cause: &str, place: &Place, files: &[File]) -> Error {
    Error::bad_arguments(format!("the context cannot be used{}: {cause}", whereabouts(place, files)))
}

fn whereabouts(place: &Place, files: &[File]) -> String {
    let Some(file) = files.get(place.object.file) else { return String::new() };
    let name = if file.purpose == Purpose::Live { &place.object.label } else { &file.name };
    let name = name.as_ref().map_or(String::new(), |name| format!("{name}, "));
    if file.parsed {
        format!(" ({name}{})", place.path())
    } else {
        format!(" ({name}line {})", Locator::new(&file.text).position(place.span.start).line)
    }
}
