use crate::arguments::{Check, ReportFormat};
use crate::failure::{Failure, Status};
use crate::input::Input;
use crate::input::unopened::{self, Reach};
use crate::output::{changes, findings, github, gitlab, sarif, summary};
use crate::session::Session;

pub fn run(session: &Session<'_>, Check { format, selection, judgement }: &Check) -> Result<Status, Failure> {
    let input = Input::load(session, "check", selection, judgement)?;
    let search = unopened::search(session.host, &input, Reach::Tracked);
    let report = netvet_engine::validate_beside(session.engine, &input.files, input.options()?, &search)?;
    let (console, page) = (&session.console, session.console.page());
    let anchor = input.files.first().and_then(|file| file.name.as_ref()).unwrap_or(&selection.paths[0]);
    match format {
        ReportFormat::Text => {
            console.print(&findings::lines(page, &report.findings, &input.files))?;
            console.print(&changes::lines(page, &report))?;
            console.print(&summary::lines(page, &report))?;
        }
        ReportFormat::Json => console.print_json(&report)?,
        ReportFormat::Sarif => console.print_json(&sarif::log(&report, anchor, &session.here))?,
        ReportFormat::Gitlab => console.print_json(&gitlab::code_quality(&report, anchor, &session.here))?,
        ReportFormat::Github => {
            if let Some(changes) = &report.changes {
                github::add_to_summary(session, &changes::markdown(changes));
            }
            github::annotate(session, &report.findings)?;
            console.print(&summary::lines(page, &report))?;
        }
    }
    Ok(input.status_of(&report))
}
