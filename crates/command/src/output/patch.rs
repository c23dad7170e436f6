//! A unified diff for `patch -p0`. It has no context, since the lines beside an address may be secret.

use super::escape::{escaped, inert_line, printable};
use super::style::{FRAME, GREEN, RED, bold, paint};
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

pub struct Patch {
    name: String,
    /// The hunks, without line feeds.
    lines: Vec<String>,
}

impl Patch {
    pub fn between(name: &str, before: &str, after: &str) -> Patch {
        // To `patch`, a carriage return ends no line.
        let [before, after] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let mut lines = Vec::new();
        for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &before, &after), 0) {
            lines.push(UnifiedHunkHeader::new(&hunk).to_string());
            for change in hunk.iter().flat_map(|operation| operation.iter_changes(&before, &after)) {
                let sign = if change.tag() == ChangeTag::Delete { '-' } else { '+' };
                match change.value().strip_suffix('\n') {
                    Some(line) => lines.push(format!("{sign}{line}")),
                    None => lines.extend([format!("{sign}{}", change.value()), r"\ No newline at end of file".into()]),
                }
            }
        }
        Patch { name: name.into(), lines }
    }

    /// The tab tells `patch` where a name with spaces ends.
    fn header(&self) -> [String; 2] {
        let end = if self.name.contains(' ') { "\t" } else { "" };
        ["---", "+++"].map(|sign| format!("{sign} {}{end}", printable(&self.name)))
    }

    pub fn text(&self) -> String {
        self.header().iter().chain(&self.lines).flat_map(|line| [line, "\n"]).collect()
    }

    pub fn shown(&self, is_on_screen: bool) -> Vec<String> {
        let hunks = self.lines.iter().map(|line| {
            let line = safe_line(line, is_on_screen);
            match line.as_bytes()[0] {
                b'@' => paint(FRAME, &line),
                b'-' => paint(RED, &line),
                b'+' => paint(GREEN, &line),
                _ => line,
            }
        });
        self.header().iter().map(|line| bold(line)).chain(hunks).collect()
    }

    /// Whether what is printed differs from the file, so that it will not apply.
    pub fn needs_escapes(&self) -> bool {
        printable(&self.name) != self.name || self.lines.iter().any(|line| inert_line(&safe_line(line, false)) != *line)
    }
}

/// A byte order mark and a CRLF line end are the file's, and the patch must match them. So must the invisible
/// characters that a fix removes, unless a person is reading it.
fn safe_line(line: &str, is_on_screen: bool) -> String {
    let (body, end) = line.strip_suffix('\r').map_or((line, ""), |body| (body, "\r"));
    escaped(body, |c| c == '\u{feff}' || (!is_on_screen && matches!(c, '\u{200b}'..='\u{200d}'))) + end
}
