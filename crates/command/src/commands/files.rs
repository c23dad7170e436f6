use crate::arguments::{Format, Question};
use crate::failure::{Failure, Status};
use crate::input::Input;
use crate::output::escape::printable;
use crate::session::Session;
use netvet_engine::files::{Fate, FileFate, files};

pub fn run(session: &Session<'_>, Question { format, selection, judgement }: &Question) -> Result<Status, Failure> {
    let input = Input::load(session, "files", selection, judgement)?;
    let mut result = files(session.engine, &input.files, input.options()?)?;
    result.files.extend(input.passed_over.into_iter().map(|(name, pass)| pass.fate_of(name)));
    result.files.sort_by(|a, b| a.file.cmp(&b.file));
    // A file that was named counts as read, whatever a search made of it.
    result.files.dedup_by(|a, b| a.file == b.file);
    if *format == Format::Json {
        session.console.print_json(&result)?;
    } else {
        session.console.print(&result.files.iter().map(line).collect::<Vec<_>>())?;
    }
    Ok(Status::Clean)
}

/// It is never wrapped, so that `grep` finds all of it.
fn line(FileFate { file, fate, clusters, reason }: &FileFate) -> String {
    let fate = match fate {
        Fate::Cluster => format!("in {}", clusters.join(", ")),
        Fate::Alone => "checked alone".into(),
        Fate::SetAside => "set aside".into(),
        Fate::Unread => "unread".into(),
        Fate::Unrelated => "unrelated".into(),
    };
    printable(&format!("{file}: {fate} ({reason})"))
}
