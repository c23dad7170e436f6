//! An AdmissionRequest.

use crate::Error;
use crate::input::on_one_line;
use serde::Deserialize;
use serde_json::value::RawValue;

/// The fields that matter here. The API server sends many more, so unknown ones are let through.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AdmissionRequest {
    pub(super) uid: String,
    operation: Operation,
    object: Option<Box<RawValue>>,
    old_object: Option<Box<RawValue>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Operation {
    Create,
    Update,
    Delete,
    Connect,
}

/// The JSON of an object that is to be stored, and of the version that it replaces.
pub(super) struct Change {
    pub object: String,
    pub old: Option<String>,
}

impl AdmissionRequest {
    /// `None` for a request that stores nothing.
    pub(super) fn into_change(self) -> Result<Option<Change>, Error> {
        let old = match self.operation {
            Operation::Create => None,
            Operation::Update => Some(object_text(self.old_object, "the update has no `oldObject`")?),
            Operation::Delete | Operation::Connect => return Ok(None),
        };
        Ok(Some(Change { object: object_text(self.object, "the request has no `object`")?, old }))
    }
}

fn object_text(json: Option<Box<RawValue>>, lack: &str) -> Result<String, Error> {
    match json {
        Some(json) if json.get().starts_with('{') => Ok(on_one_line(json.get()).into()),
        _ => Err(Error::bad_arguments(lack)),
    }
}
