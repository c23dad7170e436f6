use crate::arguments::Arguments;
use crate::failure::{Failure, Status};
use crate::host::Stream;
use crate::session::Session;
use clap::CommandFactory;
use clap_complete::Shell;

pub fn run(session: &Session<'_>, shell: Shell) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "netvet", &mut script);
    session.console.write(Stream::Output, &script)?;
    Ok(Status::Clean)
}
