use crate::arguments::{Fix, Format, Question};
use crate::failure::{Failure, Status, cause_of};
use crate::host::{Kind, Stream};
use crate::input::read::{self, STANDARD_INPUT};
use crate::input::unopened::{self, Reach};
use crate::input::{Input, encoding};
use crate::locations::{contains, is_absolute};
use crate::output::escape::printable;
use crate::output::patch::Patch;
use crate::output::style::{GREEN, paint};
use crate::output::words::count;
use crate::output::{findings, summary};
use crate::session::Session;
use netvet_engine::fix::{self, AppliedFix, Fixed};
use serde_json::json;

const WOULD_LOSE_A_BYTE: &str = "a fix would lose a byte that is not text in the file's encoding";

/// A file whose text the fixes changed.
struct Change<'i> {
    name: &'i str,
    path: &'i str,
    /// Its bytes now.
    stored: Vec<u8>,
    before: &'i str,
    after: &'i str,
}

pub fn run(session: &Session<'_>, Fix { allows_unsafe, diff, question }: &Fix) -> Result<Status, Failure> {
    let Question { format, selection, judgement } = question;
    let is_filter = selection.paths.iter().any(|path| path == STANDARD_INPUT);
    if is_filter && selection.paths.len() > 1 {
        return Err(Failure::usage("fix", "give either - or paths"));
    }
    let mut input = Input::load(session, "fix", selection, judgement)?;
    let options = input.options()?;
    let search =
        unopened::search(session.host, &input, if *allows_unsafe { Reach::Everything } else { Reach::Tracked });
    let fixed = fix::in_place(session.engine, &mut input.files, options, *allows_unsafe, &search)?;
    let originals = fixed.originals.iter();
    let changes =
        originals.map(|(&file, before)| Change::of(session, &input, file, before)).collect::<Result<Vec<_>, _>>()?;
    if !diff && !is_filter {
        save_all(session, &selection.paths, &changes)?;
    }

    let console = &session.console;
    let tally = format!("{} to {}", count(fixed.applied.len(), "fix"), count(changes.len(), "file"));
    if *format == Format::Json {
        console.print_json(&as_json(&fixed, &changes))?;
    } else if *diff {
        for change in &changes {
            print_patch(session, change)?;
        }
        console.print_to(Stream::Error, &[format!("Would apply {tally}; nothing was written.")])?;
    } else {
        if is_filter {
            console.write(Stream::Output, &changes.first().map_or_else(|| Ok(input.piped.clone()), Change::bytes)?)?;
        }
        let mut lines: Vec<String> = fixed.applied.iter().map(applied_line).collect();
        lines.push(if lines.is_empty() { "Nothing was changed.".into() } else { format!("Applied {tally}.") });
        lines.push(String::new());
        lines.extend(findings::lines(console.page(), &fixed.report.findings, &input.files));
        lines.extend(summary::lines(console.page(), &fixed.report));
        console.print_to(if is_filter { Stream::Error } else { Stream::Output }, &lines)?;
    }
    if let Some(why) = &fixed.unfinished {
        console.complain(&format!("fix stopped early: {why}"));
    }
    Ok(if *diff && !changes.is_empty() { Status::Faults } else { input.status_of(&fixed.report) })
}

impl<'i> Change<'i> {
    fn of(session: &Session<'_>, input: &'i Input, file: usize, before: &'i str) -> Result<Change<'i>, Failure> {
        let (path, after) = (input.path(file), &input.files[file].text);
        let name = input.files[file].name.as_deref().unwrap_or(path);
        let is_regular = || session.host.metadata(path).is_ok_and(|metadata| metadata.kind == Kind::File);
        let stored = match path {
            STANDARD_INPUT => input.piped.clone(),
            _ if !is_regular() => return Err(refusal(name, "it is not a regular file")),
            _ => read::bytes(session.host, path).map_err(|error| refusal(name, &cause_of(&error)))?,
        };
        if encoding::decode(&stored) != before {
            return Err(refusal(name, "it has changed since it was read"));
        }
        Ok(Change { name, path, stored, before, after })
    }

    fn bytes(&self) -> Result<Vec<u8>, Failure> {
        encoding::encode_like(&self.stored, self.after).ok_or_else(|| refusal(self.name, WOULD_LOSE_A_BYTE))
    }

    /// A byte order mark is a part of the first line, as `patch` sees it.
    fn patch(&self) -> Patch {
        let mark = if self.stored.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        Patch::between(self.name, &[mark, self.before].concat(), &[mark, self.after].concat())
    }
}

fn refusal(name: &str, cause: &str) -> Failure {
    Failure(format!("cannot write {name}: {cause}; nothing was written"))
}

/// Writes all or none, since half a move is worse than none. Nothing is written outside what the user named.
fn save_all(session: &Session<'_>, named: &[String], changes: &[Change<'_>]) -> Result<(), Failure> {
    let host = session.host;
    let allowed: Vec<String> = named.iter().filter_map(|path| host.real_path(path).ok()).collect();
    let (mut names, mut files) = (Vec::new(), Vec::<(String, Vec<u8>)>::new());
    for change in changes {
        let target = host.real_path(change.path).map_err(|error| refusal(change.name, &cause_of(&error)))?;
        let is_linked = target != session.here.absolute(change.path);
        if is_linked && !allowed.iter().any(|outer| contains(outer, &target)) {
            return Err(refusal(change.name, "a link leads from it to outside the paths that were named"));
        }
        let bytes = change.bytes()?;
        match files.iter().find(|(other, _)| *other == target) {
            Some((_, other)) if *other != bytes => {
                return Err(refusal(change.name, "under another name, the same file needs other fixes"));
            }
            Some(_) => {}
            None => {
                names.push(change.name);
                files.push((target, bytes));
            }
        }
    }
    host.replace(&files).map_err(|(at, error)| Failure::cannot(format!("write {}", names[at]), cause_of(&error)))
}

fn print_patch(session: &Session<'_>, change: &Change<'_>) -> Result<(), Failure> {
    let patch = change.patch();
    session.console.print(&patch.shown(session.console.is_screen(Stream::Output)))?;
    let is_link = || session.host.real_path(change.path).is_ok_and(|real| real != session.here.absolute(change.path));
    let obstacle = match encoding::other_than_utf8(&change.stored) {
        Some(encoding) => format!("the patch is UTF-8, and the file is {encoding}"),
        None if patch.needs_escapes() => "it shows control characters or CI commands as escapes".into(),
        None if is_absolute(change.name) || change.name.starts_with("../") => {
            "the file is not named from this folder".into()
        }
        None if is_link() => "the file is reached through a symbolic link".into(),
        None => return Ok(()),
    };
    session.console.complain(&format!("patch -p0 cannot apply this to {}: {obstacle}", change.name));
    Ok(())
}

/// Unlike the library's result, it holds only the lines that change: the rest of a file may be secret.
fn as_json(Fixed { applied, unfinished, report, .. }: &Fixed, changes: &[Change<'_>]) -> serde_json::Value {
    let files: Vec<_> =
        changes.iter().map(|change| json!({ "name": change.name, "patch": change.patch().text() })).collect();
    let mut result = json!({ "files": files, "applied": applied, "report": report });
    if let Some(why) = unfinished {
        result["unfinished"] = json!(why);
    }
    result
}

fn applied_line(AppliedFix { rule, title, file }: &AppliedFix) -> String {
    let what = format!("{}: {title}", file.as_deref().unwrap_or_default());
    format!("{}: {}", paint(GREEN, &format!("fixed[{rule}]")), printable(&what))
}
