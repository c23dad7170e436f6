//! What every command works with.

use crate::console::Console;
use crate::host::{Host, Kind};
use crate::locations::WorkingFolder;
use netvet_engine::Engine;

pub struct Session<'h> {
    pub engine: Engine,
    pub host: &'h dyn Host,
    pub console: Console<'h>,
    pub here: WorkingFolder,
}

impl<'h> Session<'h> {
    pub fn new(engine: Engine, host: &'h dyn Host) -> Session<'h> {
        Session { engine, host, console: Console::new(host), here: WorkingFolder::new(&host.working_folder()) }
    }

    pub fn exists(&self, path: &str) -> bool {
        self.host.metadata(path).is_ok()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.host.metadata(path).is_ok_and(|metadata| metadata.kind == Kind::Folder)
    }
}
