//! JSON Lines: each request is answered as soon as its line is complete.

use crate::failure::{Failure, Status, cause_of};
use crate::host::Stream;
use crate::input::encoding;
use crate::session::Session;
use netvet_base::limits;
use netvet_engine::Error;
use std::io::{self, BufRead, BufReader, Read};

pub fn run(session: &Session<'_>) -> Result<Status, Failure> {
    let mut input = BufReader::new(session.host.standard_input());
    let unreadable = |error| Failure::cannot("read standard input", cause_of(&error));
    while let Some(line) = next_line(&mut input).map_err(unreadable)? {
        let reply = match Error::check_size(line.len()).map(|()| encoding::into_text(line)) {
            Ok(request) if request.trim().is_empty() => continue,
            Ok(request) => session.engine.call(&request),
            Err(error) => error.reply(),
        };
        if !session.console.write(Stream::Output, (reply + "\n").as_bytes())? {
            break;
        }
    }
    Ok(Status::Clean)
}

/// Of a line that is past the limit, only enough is kept to show that it is.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.by_ref().take(limits::INPUT_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    if line.len() > limits::INPUT_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then_some(line))
}
