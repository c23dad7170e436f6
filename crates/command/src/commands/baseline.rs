use crate::arguments::{Judgement, Selection};
use crate::failure::{Failure, Status, cause_of};
use crate::input::{Input, project};
use crate::locations::contains;
use crate::output::escape::printable;
use crate::output::words::count;
use crate::session::Session;
use netvet_base::paths::join;
use netvet_engine::Baseline;

pub fn run(session: &Session<'_>, selection: &Selection) -> Result<Status, Failure> {
    let input = Input::load(session, "baseline", selection, &Judgement { no_baseline: true, ..Judgement::default() })?;
    let mut baseline = netvet_engine::baseline(session.engine, &input.files, input.options()?)?;

    let (folder, path) = (&input.project.folder, &input.project.baseline_path);
    let named: Vec<String> = selection.paths.iter().map(|path| session.here.absolute(path)).collect();
    let was_checked = |absolute: &str| named.iter().any(|outer| contains(outer, absolute));
    if !was_checked(folder) && session.exists(path) {
        let earlier: Baseline = netvet_engine::decode(project::read_baseline(session, path)?)?;
        let read: Vec<String> = input.files.iter().map(|file| session.here.absolute(&file.path())).collect();
        let is_elsewhere = |absolute: String| !was_checked(&absolute) && !read.contains(&absolute);
        baseline.keep_from(earlier.checked()?, |file| is_elsewhere(join(folder, file)));
    }
    save(session, folder, path, text_of(&baseline)).map_err(|cause| Failure::cannot(format!("write {path}"), cause))?;
    session.console.print(&[format!("Wrote {} to {}.", count(baseline.findings.len(), "finding"), printable(path))])?;
    Ok(Status::Clean)
}

/// One finding a line, so that the file reviews and merges well.
fn text_of(baseline: &Baseline) -> String {
    let line = |finding| format!("\n  {}", serde_json::to_string(finding).expect("its keys are strings"));
    let lines: Vec<String> = baseline.findings.iter().map(line).collect();
    format!("{{\"version\": {}, \"findings\": [{}\n]}}\n", baseline.version, lines.join(","))
}

fn save(session: &Session<'_>, folder: &str, path: &str, text: String) -> Result<(), String> {
    let host = session.host;
    // A link that leads nowhere is replaced itself.
    let target = host.real_path(path).ok();
    let real_folder = host.real_path(folder).map_err(|error| cause_of(&error))?;
    if target.as_ref().is_some_and(|target| !contains(&real_folder, target)) {
        return Err("it is a link to outside the project".into());
    }
    host.replace(&[(target.unwrap_or_else(|| path.into()), text.into_bytes())]).map_err(|(_, error)| cause_of(&error))
}
