//! Documents that are applied together.

use crate::inventory::Inventory;
use netvet_base::source::Value;

/// Documents that are applied together.
pub struct Deployment<'t> {
    /// As users know it, for the account of why a document joined its cluster.
    pub tool: &'static str,
    /// The file that defines it. The deployment lies in that file's folder.
    pub file: usize,
    /// What the tool calls the cluster or the environment that it is for. Two names are never one cluster.
    pub target: Option<String>,
    pub documents: Vec<Document<'t>>,
    /// The machines that it is applied to, with their variables.
    pub inventory: Option<Inventory<'t>>,
    /// It holds further documents, which are out of sight.
    pub is_incomplete: bool,
    /// The tool only renders it, and applies it nowhere.
    pub is_rendered: bool,
}

impl<'t> Deployment<'t> {
    pub fn new(tool: &'static str, file: usize, documents: Vec<Document<'t>>) -> Deployment<'t> {
        Deployment { tool, file, target: None, documents, inventory: None, is_incomplete: false, is_rendered: false }
    }
}

/// Deployments that hold clones of one value share one reading of it.
#[derive(Clone)]
pub struct Document<'t> {
    pub value: Value<'t>,
    /// Where its lowest layer is written: the file, and which of the file's documents.
    pub file: usize,
    pub index: usize,
}
