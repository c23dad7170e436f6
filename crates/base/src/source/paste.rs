//! Configuration as people paste it: inside a Markdown fence or a shell here-document.

use super::range_of;
use std::ops::Range;

/// A stretch of a file, and what to read it as.
pub struct Region {
    pub span: Range<usize>,
    /// Prose or commands around the configuration: read as shell only.
    pub is_surrounding: bool,
}

/// A paste shows its wrapper early. A dump is not searched to its end.
const SEARCHED: usize = 16 << 10;

pub fn regions(text: &str) -> Vec<Region> {
    let mut regions = Vec::new();
    let searched = &text[..(0..=text.len().min(SEARCHED)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0)];
    if ["```", "~~~", "<<"].iter().any(|opener| memchr::memmem::find(searched.as_bytes(), opener.as_bytes()).is_some())
    {
        split(text, 0..text.len(), true, &mut regions);
    } else {
        regions.push(Region { span: 0..text.len(), is_surrounding: false });
    }
    regions
}

/// The stretches that hold documents: what is in Markdown fences, or else all of the text.
pub fn unfenced(text: &str) -> Vec<Range<usize>> {
    let regions = regions(text);
    let follows_fence = |region: &Region| {
        let opening = text[..region.span.start].lines().next_back().unwrap_or("").trim_start();
        opening.starts_with("```") || opening.starts_with("~~~")
    };
    let fenced = regions.into_iter().filter(|region| !region.is_surrounding && follows_fence(region));
    let mut spans: Vec<Range<usize>> = fenced.map(|region| region.span).collect();
    if spans.is_empty() {
        spans.push(0..text.len());
    }
    spans
}

fn split(text: &str, span: Range<usize>, is_outermost: bool, regions: &mut Vec<Region>) {
    let (mut rest, mut margin, mut is_yaml) = (span.start, usize::MAX, false);
    let mut lines = text[span.clone()].split_inclusive('\n');
    while let Some(line) = lines.next() {
        let (content, at) = (line.trim(), range_of(text, line));
        if rest == span.start && at.start - span.start > SEARCHED {
            break;
        }
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        // In YAML, a script or a manual inside a block scalar is indented further than the document.
        let indent = line.len() - line.trim_start().len();
        margin = margin.min(indent);
        if indent > margin && is_yaml {
            continue;
        }
        is_yaml |= content.ends_with(':') || content.contains(": ") || content.starts_with("- ");
        let is_fence = is_outermost && (content.starts_with("```") || content.starts_with("~~~"));
        let Some(closer) = (if is_fence { Some(&content[..3]) } else { here_document(content) }) else { continue };
        let closes = |line: &&str| if is_fence { line.trim().starts_with(closer) } else { line.trim() == closer };
        let end = lines.find(closes).map_or(span.end..span.end, |closing| range_of(text, closing));
        regions.push(Region { span: rest..if is_fence { at.start } else { at.end }, is_surrounding: true });
        if is_fence {
            split(text, at.end..end.start, false, regions);
        } else {
            regions.push(Region { span: at.end..end.start, is_surrounding: false });
        }
        (rest, is_yaml) = (end.end, false);
    }
    regions.push(Region { span: rest..span.end, is_surrounding: rest > span.start });
}

/// The word that ends the here-document that this line opens.
fn here_document(line: &str) -> Option<&str> {
    let at = line.as_bytes().windows(2).take(400).position(|pair| pair == b"<<")?;
    let command = &line[..at];
    if command.contains(": ") || command.contains("\":") || command.starts_with(['-', '#', '{']) {
        return None;
    }
    let word = line[at + 2..].trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let length = word.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(word.len());
    word.starts_with(|c: char| c.is_ascii_alphabetic()).then(|| &word[..length]).filter(|word| !word.is_empty())
}
