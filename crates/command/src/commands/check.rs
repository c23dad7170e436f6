use crate::arguments::{Check, ReportFormat};
use crate::failure::{Failure, Status};
use crate::input::Input;
use crate::output::{findings, github, sarif, summary};
use crate::session::Session;

pub fn run(session: &Session<'_>, Check { format, selection, judgement }: &Check) -> Result<Status, Failure> {
    let input = Input::load(session, "check", selection, judgement)?;
    let report = netvet_engine::validate(session.engine, &input.files, input.options()?)?;
    let (console, page) = (&session.console, session.console.page());
    match format {
        ReportFormat::Text => {
            console.print(&findings::lines(page, &report.findings, &input.files))?;
            console.print(&summary::lines(page, &report))?;
        }
        ReportFormat::Json => console.print_json(&report)?,
        ReportFormat::Sarif => {
            let anchor = input.files.first().and_then(|file| file.name.as_ref()).unwrap_or(&selection.paths[0]);
            console.print_json(&sarif::log(&report, anchor, &session.here))?;
        }
        ReportFormat::Github => {
            github::annotate(session, &report.findings)?;
            console.print(&summary::lines(page, &report))?;
        }
    }
    Ok(input.status_of(&report))
}
