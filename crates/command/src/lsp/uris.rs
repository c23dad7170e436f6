//! Between `file:` URIs and absolute paths.

use crate::locations::is_absolute;
use lsp_types::Uri;
use netvet_base::paths::join;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_');

/// None for another scheme, or for another machine's file.
pub fn path_of(uri: &Uri) -> Option<String> {
    let local = uri.as_str().strip_prefix("file://")?;
    let encoded = local.strip_prefix("localhost").unwrap_or(local).strip_prefix('/')?;
    // No file's name holds a slash.
    if encoded.to_ascii_lowercase().contains("%2f") {
        return None;
    }
    let mut path = percent_decode_str(encoded).decode_utf8().ok()?.into_owned();
    if is_absolute(&path) {
        // Editors differ in the case of a drive's letter.
        path[..1].make_ascii_uppercase();
        return Some(join("", &path));
    }
    Some(join("/", &path))
}

pub fn uri_of(path: &str) -> Uri {
    let encoded = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED);
    format!("file:///{encoded}").parse().expect("all that a URI cannot hold is escaped")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_survives_its_uri() {
        for path in ["/home/é [1]/a#b?%.yaml", "C:/Users/a b/c.yaml"] {
            assert_eq!(path_of(&uri_of(path)).as_deref(), Some(path));
        }
    }

    #[test]
    fn a_uri_has_a_path_only_on_this_machine() {
        for (uri, path) in [
            ("file:///c%3A/a.yaml", Some("C:/a.yaml")),
            ("file://localhost/a/", Some("/a")),
            ("file://server/share/a.yaml", None),
            ("file:///a%2Fb.yaml", None),
            ("untitled:Untitled-1", None),
        ] {
            assert_eq!(path_of(&uri.parse().unwrap()).as_deref(), path, "{uri}");
        }
    }
}
