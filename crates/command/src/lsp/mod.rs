//! The language server. It is synchronous: it answers a message, and checks when no other follows for a moment.

mod checker;
mod client;
mod findings;
mod hover;
mod positions;
mod server;
mod snapshot;
mod unsaved;
mod uris;

use crate::failure::{Failure, Status, cause_of};
use crate::session::Session;
use lsp_server::Message;
use lsp_types::notification::{Exit, Notification};
use server::Server;
use std::io::BufReader;

pub fn run(session: &Session<'_>) -> Result<Status, Failure> {
    let mut input = BufReader::new(session.host.standard_input());
    let mut server = Server::new(session);
    loop {
        if let Some(pause) = server.checker.pause()
            && input.buffer().is_empty()
            && !session.host.has_input_within(pause)
        {
            server.checker.check();
        }
        match Message::read(&mut input).map_err(|error| Failure::cannot("read a message", cause_of(&error)))? {
            Some(Message::Request(request)) => server.answer(request),
            Some(Message::Notification(notification)) if notification.method == Exit::METHOD => break,
            Some(Message::Notification(notification)) => server.take_note(notification),
            Some(Message::Response(_)) => {}
            None => break,
        }
    }
    // The protocol asks for 1 where the editor did not say that it would leave.
    Ok(if server.is_shut_down { Status::Clean } else { Status::Faults })
}
