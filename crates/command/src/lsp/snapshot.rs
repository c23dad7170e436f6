//! Files that were checked together, as they were at one moment.

use super::unsaved::{Document, Unsaved};
use super::uris::uri_of;
use crate::arguments::{Judgement, Selection};
use crate::failure::Failure;
use crate::input::project::Project;
use crate::input::unopened::{self, Reach};
use crate::input::{Input, encoding};
use crate::locations::WorkingFolder;
use crate::session::Session;
use lsp_types::Uri;
use netvet_base::source::{File, folder_of};
use netvet_checks::report::Report;
use netvet_engine::describe::{DescribedCluster, describe};
use netvet_engine::{Engine, Options};
use std::cell::OnceCell;

pub struct Snapshot {
    pub report: Report,
    engine: Engine,
    files: Vec<File>,
    options: serde_json::Value,
    /// Where the files' names start.
    folder: WorkingFolder,
    /// The open documents that it had a use for, each with its name in the report.
    open: Vec<(Uri, String)>,
    /// Worked out for the first hover, and not on every keystroke.
    clusters: OnceCell<Vec<DescribedCluster>>,
}

impl Snapshot {
    /// The verdict of `netvet .` there. The disk is read anew, since not every editor reports what changes on it.
    pub fn of_folder(server: &Session<'_>, folder: &str, documents: &[Document]) -> Result<Snapshot, Failure> {
        let host = Unsaved::new(server.host, folder, documents);
        let session = Session::new(server.engine, &host);
        let input = Input::load(&session, "lsp", &selection_of("."), &Judgement::default())?;
        let search = unopened::search(&host, &input, Reach::Tracked);
        let report = netvet_engine::validate_beside(session.engine, &input.files, input.options()?, &search)?;
        let was_found = |name: &str| {
            input.files.iter().any(|file| file.name.as_deref() == Some(name))
                || report.left_out.iter().any(|left_out| left_out.file == name)
        };
        let name_of = |document: &Document| {
            let name = document.path.as_ref()?.strip_prefix(session.here.path())?;
            was_found(name).then(|| (document.uri.clone(), name.into()))
        };
        let open = documents.iter().filter_map(name_of).collect();
        let (files, options) = (input.files, input.project.options.into());
        let (engine, folder) = (session.engine, session.here);
        Ok(Snapshot { report, engine, files, options, folder, open, clusters: OnceCell::new() })
    }

    /// For a document in none of the editor's folders.
    pub fn of_document(server: &Session<'_>, document: &Document) -> Result<Snapshot, Failure> {
        let name = document.path.as_deref().unwrap_or("untitled.yaml");
        let host = Unsaved::new(server.host, folder_of(name), &[]);
        let session = Session::new(server.engine, &host);
        let options: serde_json::Value = match &document.path {
            Some(path) => Project::load(&session, &selection_of(path), &Judgement::default())?.options.into(),
            None => serde_json::Map::new().into(),
        };
        let text = encoding::decode(document.text.as_bytes());
        let files = vec![File { name: Some(name.into()), text, ..File::default() }];
        let report = netvet_engine::validate(session.engine, &files, netvet_engine::decode(options.clone())?)?;
        let (engine, folder, open) = (session.engine, session.here, vec![(document.uri.clone(), name.into())]);
        Ok(Snapshot { report, engine, files, options, folder, open, clusters: OnceCell::new() })
    }

    pub fn clusters(&self) -> &[DescribedCluster] {
        self.clusters.get_or_init(|| {
            let described = netvet_engine::decode::<Options>(self.options.clone())
                .and_then(|options| describe(self.engine, &self.files, options));
            described.map(|described| described.clusters).unwrap_or_default()
        })
    }

    pub fn uri_of(&self, file: &str) -> Uri {
        let open = self.open.iter().find(|(_, name)| name == file);
        open.map_or_else(|| uri_of(&self.folder.absolute(file)), |(uri, _)| uri.clone())
    }

    pub fn name_of(&self, document: &Uri) -> Option<&str> {
        self.open.iter().find(|(uri, _)| uri == document).map(|(_, name)| name.as_str())
    }
}

fn selection_of(path: &str) -> Selection {
    Selection { paths: vec![path.into()], ..Selection::default() }
}
