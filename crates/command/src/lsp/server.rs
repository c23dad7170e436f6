//! The requests and notifications that the server takes.

use super::checker::Checker;
use super::client::Client;
use super::unsaved::Document;
use super::uris::path_of;
use super::{findings, hover};
use crate::session::Session;
use lsp_server::{ErrorCode, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Initialized, Notification,
};
use lsp_types::request::{CodeActionRequest, HoverRequest, Initialize, RegisterCapability, Request, Shutdown};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, Hover, TextDocumentPositionParams, TextDocumentSyncKind,
};
use serde_json::{Value, from_value, json};

pub struct Server<'s> {
    client: Client<'s>,
    pub checker: Checker<'s>,
    pub is_shut_down: bool,
    can_watch_files: bool,
}

impl<'s> Server<'s> {
    pub fn new(session: &'s Session<'s>) -> Server<'s> {
        let (client, checker) = (Client(session.host), Checker::new(session));
        Server { client, checker, is_shut_down: false, can_watch_files: false }
    }

    pub fn answer(&mut self, lsp_server::Request { id, method, params }: lsp_server::Request) {
        let result = match method.as_str() {
            Initialize::METHOD => Ok(self.initialize(&params)),
            HoverRequest::METHOD => from_value(params).map(|params| json!(self.hover(params))),
            CodeActionRequest::METHOD => from_value(params).map(|params| json!(self.quick_fixes(params))),
            Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => {
                let problem = format!("netvet does not answer {method}");
                return self.client.send(Response::new_err(id, ErrorCode::MethodNotFound as i32, problem));
            }
        };
        self.client.send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        });
    }

    pub fn take_note(&mut self, lsp_server::Notification { method, params }: lsp_server::Notification) {
        if let Err(error) = self.follow(&method, params) {
            self.client.warn(&format!("cannot follow {method}: {error}"));
        }
    }

    fn follow(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            Initialized::METHOD => {
                self.watch_files();
                self.checker.check_soon();
            }
            DidOpenTextDocument::METHOD => {
                let DidOpenTextDocumentParams { text_document: opened } = from_value(params)?;
                self.checker.open(Document::new(opened.uri, opened.version, opened.text));
            }
            DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                if let Some(last) = content_changes.pop() {
                    self.checker.edit(&text_document.uri, text_document.version, last.text);
                }
            }
            DidCloseTextDocument::METHOD => {
                let DidCloseTextDocumentParams { text_document } = from_value(params)?;
                self.checker.close(&text_document.uri);
            }
            DidSaveTextDocument::METHOD => self.checker.check_soon(),
            DidChangeWatchedFiles::METHOD => self.checker.disk_changed(),
            DidChangeWorkspaceFolders::METHOD => {
                let DidChangeWorkspaceFoldersParams { event } = from_value(params)?;
                for folder in event.removed.iter().filter_map(|folder| path_of(&folder.uri)) {
                    self.checker.folders.remove(&folder);
                }
                self.checker.folders.extend(event.added.iter().filter_map(|folder| path_of(&folder.uri)));
                self.checker.check_soon();
            }
            _ => {}
        }
        Ok(())
    }

    /// Only what matters is read, so that nothing else an editor says of itself can stop the server.
    fn initialize(&mut self, params: &Value) -> Value {
        let roots = match params["workspaceFolders"].as_array() {
            Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
            None => vec![&params["rootUri"]],
        };
        self.checker.folders = roots.iter().filter_map(|uri| path_of(&uri.as_str()?.parse().ok()?)).collect();
        self.can_watch_files =
            params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        json!({
            "serverInfo": { "name": "netvet", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
                "codeActionProvider": { "codeActionKinds": [CodeActionKind::QUICKFIX] },
                "hoverProvider": true,
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    /// Which files matter is for the core to say, and no glob can.
    fn watch_files(&self) {
        if self.can_watch_files {
            let (id, options) = ("watch", json!({ "watchers": [{ "globPattern": "**/*" }] }));
            let registration = json!({ "id": id, "method": DidChangeWatchedFiles::METHOD, "registerOptions": options });
            let params = json!({ "registrations": [registration] });
            self.client.send(lsp_server::Request::new(
                id.to_string().into(),
                RegisterCapability::METHOD.into(),
                params,
            ));
        }
    }

    fn hover(
        &mut self,
        TextDocumentPositionParams { text_document, position }: TextDocumentPositionParams,
    ) -> Option<Hover> {
        self.checker.check_if_due();
        let (snapshot, file) = self.checker.locate(&text_document.uri)?;
        hover::at(snapshot.clusters(), file, position)
    }

    fn quick_fixes(&mut self, params: CodeActionParams) -> Vec<CodeAction> {
        if params.context.only.as_ref().is_some_and(|kinds| !kinds.contains(&CodeActionKind::QUICKFIX)) {
            return Vec::new();
        }
        self.checker.check_if_due();
        let fixes = self.fixes_of_last_check(&params);
        let mut edited = fixes.iter().filter_map(|fix| fix.edit.as_ref()?.changes.as_ref()).flatten();
        if edited.all(|(uri, _)| self.checker.document(uri).is_some()) {
            return fixes;
        }
        // A closed file may have changed since, and an edit must not land on other text.
        self.checker.check();
        self.fixes_of_last_check(&params)
    }

    fn fixes_of_last_check(&self, CodeActionParams { text_document, range, .. }: &CodeActionParams) -> Vec<CodeAction> {
        let Some((snapshot, file)) = self.checker.locate(&text_document.uri) else { return Vec::new() };
        let fixable = findings::fixable(snapshot, file, *range).into_iter();
        fixable.map(|(finding, fix)| findings::quick_fix(finding, fix, snapshot)).collect()
    }
}
