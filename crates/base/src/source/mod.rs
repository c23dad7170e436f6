//! Text into trees with spans. Nothing here knows about Kubernetes.

mod comment;
mod decoded;
mod field;
pub mod ini;
pub mod jinja;
mod layout;
mod lines;
mod masked;
pub mod paste;
mod place;
mod range_keys;
mod reference;
mod scalar;
pub mod shell;
pub mod stray;
pub mod template;
mod text;
mod tree;
mod unknown;
mod value;
mod words;
pub mod yaml;

pub use comment::comments_at;
pub use layout::{Field, Splice, Text, Tree};
pub use lines::{Locator, Position, line_at};
pub use masked::{hidden_parts, masked, masked_endpoints, quoted, quoted_name};
pub use place::{Link, Object, Place, Segment};
pub use range_keys::{first_cluster_range, first_encrypted_range};
pub use reference::{Reference, Step, key_step};
pub use scalar::{Type, integer};
pub use stray::is_binary;
pub use unknown::{Cause, Unknown};
pub use value::{Key, Value, ValueId};
pub use words::words;

/// One input of a request.
#[derive(Default)]
pub struct File {
    pub name: Option<String>,
    /// Without its byte order mark, so that no reader meets one.
    pub text: String,
    /// What was taken off the start of `text`. Whoever writes the file back puts it there again.
    pub byte_order_mark: String,
    /// The previous version, which makes this an update.
    pub old: Option<String>,
    /// What findings call the previous version.
    pub old_name: Option<String>,
    /// The `apiVersion` and `kind` of objects that state neither, as the items of a typed list do not.
    pub item_type: Option<(String, String)>,
    /// The text stands for parsed objects, so positions in it mean nothing to the caller.
    pub parsed: bool,
    /// The user named this file, so its syntax errors matter even if it does not look like netvet's.
    pub required: bool,
    /// `${X}` and `{{ x }}` are plain text, as they are at admission.
    pub literal: bool,
    pub purpose: Purpose,
}

/// What a file is to its request. The last three are admission's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Input,
    /// It is a part of what the input is compared with.
    Base,
    /// It is the first file, and its object takes the place of any copy in the others.
    Admitted,
    /// The cluster's configuration, from the policy's settings.
    Context,
    /// Objects that an engine listed in the cluster.
    Live,
}

impl File {
    /// No tool has anything left to do with such a file.
    pub fn is_from_api_server(&self) -> bool {
        matches!(self.purpose, Purpose::Admitted | Purpose::Live)
    }

    /// SOPS or PGP has signed its content, plain values included, so any edit makes it unusable.
    pub fn is_signed(&self) -> bool {
        let is_mac = |at: usize| self.text[..at].trim_end_matches([' ', '\t', '"', '\'', ':', '=']).ends_with("mac");
        self.text.starts_with("-----BEGIN PGP SIGNED MESSAGE-----")
            || memchr::memmem::find_iter(self.text.as_bytes(), "ENC[").any(is_mac)
    }

    /// The name with forward slashes and no leading `./`.
    pub fn path(&self) -> String {
        self.name.as_deref().unwrap_or("").replace('\\', "/").trim_start_matches("./").into()
    }
}

/// The folder of a path, with its final slash; empty at the top.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// Where `part`, a slice of `whole`, lies in it.
pub fn range_of(whole: &str, part: &str) -> std::ops::Range<usize> {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

/// The text with other text at some of its bytes. The edits are in order, and do not overlap.
pub fn edited<'e>(text: &str, edits: impl Iterator<Item = (std::ops::Range<usize>, &'e str)>) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, new) in edits {
        result += &text[copied..span.start];
        result += new;
        copied = span.end;
    }
    result + &text[copied..]
}
