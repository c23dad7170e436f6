use crate::arguments::{Format, Free, Judgement};
use crate::failure::{Failure, Status};
use crate::input::Input;
use crate::session::Session;
use netvet_engine::free::{Wish, free_among};

pub fn run(session: &Session<'_>, Free { within, size, count, format, selection }: &Free) -> Result<Status, Failure> {
    let input = Input::load(session, "free", selection, &Judgement::default())?;
    let wish = Wish { within: within.clone(), size: *size, count: Some(*count) };
    let result = free_among(session.engine, &input.files, input.options()?, &wish)?;
    match format {
        Format::Json => session.console.print_json(&result)?,
        Format::Text => session.console.print(&result.free)?,
    }
    if !result.out_of_sight.is_empty() {
        session.console.complain(&format!("out of sight, and might hold one: {}", result.out_of_sight.join("; ")));
    }
    if result.free.len() < *count as usize {
        session.console.complain(&format!("{within} has {} free, not {count}", result.free.len()));
        return Ok(Status::Faults);
    }
    Ok(Status::Clean)
}
