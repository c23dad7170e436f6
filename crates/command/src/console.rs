//! Standard output and standard error. Text is styled as it is made, and loses its styles here if none are wanted.

use crate::arguments::When;
use crate::failure::{Failure, cause_of};
use crate::host::{Host, Stream};
use crate::output::escape::{inert_json, inert_line, printable};
use crate::output::page::Page;
use serde::Serialize;
use std::cell::Cell;
use std::io::ErrorKind;

const ERASE_LINE: &[u8] = b"\r\x1b[K";

pub struct Console<'h> {
    host: &'h dyn Host,
    is_coloured: bool,
    shows_progress: Cell<bool>,
}

impl<'h> Console<'h> {
    pub fn new(host: &'h dyn Host) -> Console<'h> {
        Console { host, is_coloured: false, shows_progress: Cell::new(false) }
    }

    pub fn choose_colour(&mut self, when: When) {
        let is_refused = || self.host.variable("NO_COLOR").is_some_and(|value| !value.is_empty());
        self.is_coloured = match when {
            When::Auto => self.is_screen(Stream::Output) && !is_refused(),
            When::Always => true,
            When::Never => false,
        };
    }

    pub fn is_screen(&self, stream: Stream) -> bool {
        self.host.terminal_width(stream).is_some() && self.host.variable("TERM").is_none_or(|name| name != "dumb")
    }

    pub fn page(&self) -> Page {
        Page::of_terminal(self.host.terminal_width(Stream::Output))
    }

    /// Writes the bytes as they are. False if the reader has gone, as `head` does: that is no failure.
    pub fn write(&self, stream: Stream, bytes: &[u8]) -> Result<bool, Failure> {
        if self.shows_progress.take() {
            self.write(Stream::Error, ERASE_LINE)?;
        }
        match self.host.write(stream, bytes) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == ErrorKind::BrokenPipe || stream == Stream::Error => Ok(false),
            Err(error) => Err(Failure::cannot("write the output", cause_of(&error))),
        }
    }

    pub fn print(&self, lines: &[String]) -> Result<(), Failure> {
        self.print_to(Stream::Output, lines)
    }

    pub fn print_to(&self, stream: Stream, lines: &[String]) -> Result<(), Failure> {
        let mut text = String::new();
        for line in lines {
            let line = if self.is_coloured { line.clone() } else { anstream::adapter::strip_str(line).to_string() };
            text += &inert_line(&line);
            text.push('\n');
        }
        self.write(stream, text.as_bytes()).map(drop)
    }

    pub fn print_json(&self, value: &impl Serialize) -> Result<(), Failure> {
        let json = serde_json::to_string_pretty(value).expect("an answer's keys are strings");
        self.write(Stream::Output, (inert_json(&json) + "\n").as_bytes()).map(drop)
    }

    pub fn complain(&self, message: &str) {
        self.print_to(Stream::Error, &[format!("netvet: {}", printable(message))]).ok();
    }

    /// Says on a terminal what the run is doing. The next output takes its place.
    pub fn progress(&self, doing: &str) {
        if self.is_screen(Stream::Error) {
            self.write(Stream::Error, doing.as_bytes()).ok();
            self.shows_progress.set(true);
        }
    }
}
