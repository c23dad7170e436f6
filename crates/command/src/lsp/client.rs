//! Messages to the editor.

use crate::host::{Host, Stream};
use lsp_server::Message;
use lsp_types::notification::{Notification, ShowMessage};
use lsp_types::{MessageType, ShowMessageParams};

#[derive(Clone, Copy)]
pub struct Client<'h>(pub &'h dyn Host);

impl Client<'_> {
    pub fn send(self, message: impl Into<Message>) {
        let mut bytes = Vec::new();
        message.into().write(&mut bytes).expect("memory takes any message");
        // An editor that has gone has closed the input too, and that ends the server.
        self.0.write(Stream::Output, &bytes).ok();
    }

    pub fn notify<N: Notification>(self, params: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.into(), params));
    }

    pub fn warn(self, problem: &str) {
        self.notify::<ShowMessage>(ShowMessageParams {
            typ: MessageType::WARNING,
            message: format!("netvet: {problem}"),
        });
    }
}
