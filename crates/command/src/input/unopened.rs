//! Searches the files that were passed over for addresses, so that a move leaves no copy behind.

use super::walk::Pass;
use super::{Input, read};
use crate::host::{Host, Kind};
use netvet_base::paths;
use netvet_base::source::is_binary;
use netvet_engine::unopened::Unopened;
use rayon::prelude::*;
use std::cell::LazyCell;
use std::io;
use std::rc::Rc;

/// Whether to search the folders that git ignores. They are often vast, so only a command that writes does.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Tracked,
    Everything,
}

/// A search that runs when it is first asked for, and only once.
pub fn search<'h>(host: &'h dyn Host, input: &Input, reach: Reach) -> impl Fn() -> Rc<[Unopened]> + use<'h> {
    let is_searched = |(name, pass): &&(String, Pass)| match pass {
        Pass::Name | Pass::Excluded => true,
        Pass::Ignored => reach == Reach::Everything || !name.ends_with('/'),
        Pass::Repeat => false,
    };
    let passed_over = input.passed_over.iter().filter(is_searched).map(|(name, _)| name);
    let names: Vec<String> = passed_over.chain(input.left_out.iter().map(|file| &file.file)).cloned().collect();
    let found = LazyCell::new(move || Rc::<[Unopened]>::from(in_all(host, &names)));
    move || Rc::clone(&found)
}

fn in_all(host: &dyn Host, names: &[String]) -> Vec<Unopened> {
    let in_one = |name: &String| match in_path(host, name) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => vec![Unopened::unreadable(name)],
        found => found.unwrap_or_default(),
    };
    names.par_iter().map(in_one).collect::<Vec<_>>().into_iter().flatten().collect()
}

/// A folder's name ends in a slash. Links inside one are not followed.
fn in_path(host: &dyn Host, name: &str) -> io::Result<Vec<Unopened>> {
    if !name.ends_with('/') {
        let is_text = !paths::is_settings(name) && !is_binary(&read::start(host, name)?);
        return Ok(if is_text { Vec::from_iter(Unopened::of(name, &read::text(host, name)?)) } else { Vec::new() });
    }
    let mut names = Vec::new();
    for entry in if paths::is_worth_opening(name) { host.list(name)? } else { Vec::new() } {
        match entry.kind {
            Kind::File => names.push([name, &entry.name].concat()),
            Kind::Folder => names.push([name, &entry.name, "/"].concat()),
            Kind::Link | Kind::Other => {}
        }
    }
    names.sort();
    Ok(in_all(host, &names))
}
