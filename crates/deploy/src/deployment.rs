//! All that a tool applies together.

use crate::inventory::Inventory;
use crate::item::Item;
use crate::missing::Missing;

pub struct Deployment<'t> {
    /// As users know it, for the account of why an item joined its cluster.
    pub tool: &'static str,
    /// The file that defines it. The deployment lies in that file's folder.
    pub file: usize,
    /// What the tool calls the cluster or the environment that it is for. Two names are never one cluster.
    pub target: Option<String>,
    pub items: Vec<Item<'t>>,
    /// The machines that it is applied to, with their variables.
    pub inventory: Option<Inventory<'t>>,
    pub missing: Missing,
    /// The tool only renders it, and applies it nowhere.
    pub is_rendered: bool,
}

impl<'t> Deployment<'t> {
    pub fn new(tool: &'static str, file: usize, items: Vec<Item<'t>>) -> Deployment<'t> {
        Deployment { tool, file, target: None, items, inventory: None, missing: Missing::default(), is_rendered: false }
    }
}
