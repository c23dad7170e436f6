//! The `netvet` command. It reaches the world through a [`Host`], so the same code runs natively and under Node.

mod arguments;
mod commands;
mod console;
mod failure;
mod host;
mod input;
mod locations;
mod lsp;
mod output;
mod session;

pub use host::{Entry, Finished, Host, Kind, Metadata, Stream};

use arguments::{Command, Parsed};
use failure::{Failure, Status};
use netvet_engine::Engine;
use session::Session;

/// Runs the command line, without the program's name, and gives the exit status.
pub fn run(engine: Engine, host: &dyn Host, words: Vec<String>) -> u8 {
    let mut session = Session::new(engine, host);
    let status = dispatch(&mut session, words).unwrap_or_else(|Failure(message)| {
        session.console.complain(&message);
        Status::CouldNotRun
    });
    status as u8
}

fn dispatch(session: &mut Session<'_>, words: Vec<String>) -> Result<Status, Failure> {
    let arguments = match arguments::parse(words)? {
        Parsed::Run(arguments) => arguments,
        Parsed::Text(text) => {
            session.console.write(Stream::Output, text.as_bytes())?;
            return Ok(Status::Clean);
        }
    };
    session.console.choose_colour(arguments.color);
    match &arguments.command {
        Command::Check(arguments) => commands::check::run(session, arguments),
        Command::Fix(arguments) => commands::fix::run(session, arguments),
        Command::Baseline(arguments) => commands::baseline::run(session, arguments),
        Command::Describe(arguments) => commands::describe::run(session, arguments),
        Command::Files(arguments) => commands::files::run(session, arguments),
        Command::Allocate(arguments) => commands::allocate::run(session, arguments),
        Command::Inventory(arguments) => commands::inventory::run(session, arguments),
        Command::Free(arguments) => commands::free::run(session, arguments),
        Command::Suggest(arguments) => commands::suggest::run(session, arguments),
        Command::Explain(arguments) => commands::explain::run(session, arguments),
        Command::Call => commands::call::run(session),
        Command::Lsp { .. } => lsp::run(session),
        Command::Completions { shell } => commands::completions::run(session, *shell),
    }
}
