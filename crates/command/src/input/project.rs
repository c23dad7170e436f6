//! `.netvet.yaml`, with the command line laid over it.

use super::read;
use crate::arguments::{Judgement, Selection};
use crate::failure::{Failure, cause_of};
use crate::locations::{ancestors, contains};
use crate::session::Session;
use netvet_base::paths::join;
use netvet_engine::settings::{self, Settings};
use serde_json::{Map, Value, json};

const SETTINGS_FILE: &str = ".netvet.yaml";
const BASELINE_FILE: &str = ".netvet-baseline.json";

pub struct Project {
    /// Where its stored paths start. Absolute, with its final slash.
    pub folder: String,
    /// From the working folder, whether or not it exists.
    pub baseline_path: String,
    pub options: Map<String, Value>,
    pub exclude: Vec<String>,
    pub is_strict: bool,
}

impl Project {
    pub fn load(session: &Session<'_>, selection: &Selection, judgement: &Judgement) -> Result<Project, Failure> {
        let with_settings = folder_with(session, SETTINGS_FILE, &selection.paths);
        let Settings { mut options, exclude, strict, reserved_files } = match &with_settings {
            Some(folder) => read_settings(session, &session.here.relative(&[folder, SETTINGS_FILE].concat()))?,
            None => Settings::default(),
        };
        let folder = with_settings.or_else(|| folder_with(session, BASELINE_FILE, &selection.paths));
        let folder = folder.unwrap_or_else(|| session.here.path().into());
        let baseline_path = session.here.relative(&[&folder, BASELINE_FILE].concat());

        let mut reserved = match options.shift_remove("reserved") {
            Some(Value::Array(listed)) => listed,
            other => Vec::from_iter(other),
        };
        for name in reserved_files {
            reserved.push(read_stored(session, &session.here.relative(&join(&folder, &name)))?.into());
        }
        for value in &selection.reserved {
            reserved.push(reserved_text(session, value)?.into());
        }
        options.insert("reserved".into(), reserved.into());
        let searched: Vec<String> = selection
            .paths
            .iter()
            .filter(|path| session.is_folder(path))
            .map(|path| session.here.name_of(path))
            .collect();
        options
            .insert("root".into(), json!({ "folder": folder, "namesFrom": session.here.path(), "searched": searched }));
        if let Some(version) = &selection.kubernetes_version {
            options.insert("kubernetesVersion".into(), json!(version));
        }
        if let Some(grouping) = &selection.grouping {
            options.insert("grouping".into(), json!(grouping));
        }
        if !judgement.no_baseline && session.exists(&baseline_path) {
            options.insert("baseline".into(), read_baseline(session, &baseline_path)?);
        }
        Ok(Project { folder, baseline_path, options, exclude, is_strict: strict || judgement.strict })
    }
}

/// The nearest folder with this file that holds every path; failing that, the nearest above the working folder.
fn folder_with(session: &Session<'_>, name: &str, paths: &[String]) -> Option<String> {
    let absolute: Vec<String> = paths.iter().map(|path| session.here.absolute_folder(path)).collect();
    let holds_all = |folder: &&str| absolute.iter().all(|path| contains(folder, path));
    let shared = absolute.first().into_iter().flat_map(|first| ancestors(first)).filter(holds_all);
    shared
        .chain(ancestors(session.here.path()))
        .find(|folder| session.exists(&[folder, name].concat()))
        .map(String::from)
}

fn read_stored(session: &Session<'_>, path: &str) -> Result<String, Failure> {
    read::text(session.host, path).map_err(|error| Failure::cannot(format!("use {path}"), cause_of(&error)))
}

fn read_settings(session: &Session<'_>, path: &str) -> Result<Settings, Failure> {
    settings::read(&read_stored(session, path)?).map_err(|error| Failure::cannot(format!("use {path}"), error))
}

pub fn read_baseline(session: &Session<'_>, path: &str) -> Result<Value, Failure> {
    serde_json::from_str(&read_stored(session, path)?).map_err(|error| Failure::cannot(format!("use {path}"), error))
}

/// The value itself if it is a range, or else the text of the file that it names.
fn reserved_text(session: &Session<'_>, value: &str) -> Result<String, Failure> {
    let is_number = |part: &&str| part.parse::<u32>().is_ok();
    let is_meant_as_range = value.contains(':') || value.split('.').filter(is_number).count() > 1;
    if is_meant_as_range && !session.exists(value) {
        return Ok(value.into());
    }
    let cannot = |cause: &str| Failure::cannot(format!("read --reserved {value}"), cause);
    let text = read::text(session.host, value).map_err(|error| cannot(&cause_of(&error)))?;
    // What a failed `ssh node ip route` leaves behind.
    if text.trim().is_empty() { Err(cannot("it is empty")) } else { Ok(text) }
}
