//! Pasted command lines, split into words. Prose and prompts may stand among them, so nothing else is made of them.

use crate::limits;
use crate::source::decoded::Decoded;
use crate::source::layout::{Kind, NONE};
use crate::source::{Text, Tree, template};
use std::ops::Range;

/// The words of each command in `span`. Words have no path: each is a root of the returned tree.
pub struct Script<'t> {
    pub tree: Tree<'t>,
    commands: Vec<Range<u32>>,
    /// Where reading stopped, if the text has too many words.
    pub unread: Option<usize>,
}

impl<'t> Script<'t> {
    pub fn new(text: &'t str, span: Range<usize>, literal: bool) -> Script<'t> {
        Script::read(Tree::new(text, None, literal), span)
    }

    /// A script that is written in a scalar, as after `sh -c`.
    pub fn within(host: Text<'t>) -> Script<'t> {
        Script::read(Tree::new(host.as_str(), Some(host), host.is_literal()), 0..host.len())
    }

    fn read(mut tree: Tree<'t>, span: Range<usize>) -> Script<'t> {
        let bytes = &tree.text.as_bytes()[..span.end];
        let (mut commands, mut first, mut at) = (Vec::new(), 0, span.start);
        while tree.nodes.len() < limits::PASTED_WORDS {
            match bytes.get(at) {
                None | Some(b'\n' | b';' | b'|' | b'&') => {
                    commands.extend(Some(first..tree.nodes.len() as u32).filter(|words| !words.is_empty()));
                    first = tree.nodes.len() as u32;
                    if at >= bytes.len() {
                        break;
                    }
                    at += 1;
                }
                Some(b' ' | b'\t' | b'\r') => at += 1,
                // A root prompt looks like a comment, and is taken for one.
                Some(b'#') => at += bytes[at..].iter().take_while(|&&byte| byte != b'\n').count(),
                _ => at = continuation(bytes, at).unwrap_or_else(|| word(&mut tree, at..span.end)),
            }
        }
        Script { tree, commands, unread: (at < span.end).then_some(at) }
    }

    pub fn commands(&self) -> Vec<Vec<Text<'_>>> {
        self.commands.iter().map(|words| words.clone().map(|id| Text::whole(&self.tree, id)).collect()).collect()
    }
}

/// Where the command goes on, if a backslash at `at` ends the line.
fn continuation(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = bytes[at..].strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\\' | b'\r')).take(80).count();
    (rest.get(blanks) == Some(&b'\n')).then_some(at + blanks + 2)
}

/// Reads the word that starts `span`, without its quotes, and returns where it ends.
fn word(tree: &mut Tree<'_>, span: Range<usize>) -> usize {
    let (text, bytes) = (tree.text, &tree.text.as_bytes()[..span.end]);
    let (mut value, mut templates) = (Decoded::default(), template::Scanner::new(!tree.literal));
    let (mut copied, mut at, mut quote) = (span.start, span.start, None);
    while let Some(&byte) = bytes.get(at) {
        if quote == Some(byte) || (quote.is_none() && matches!(byte, b'"' | b'\'')) {
            quote = if quote.is_none() { Some(byte) } else { None };
            value.push(&text[copied..at], copied..at);
            copied = at + 1;
        } else if byte == b'\n'
            || (quote.is_none() && (b" \t\r;|&".contains(&byte) || continuation(bytes, at).is_some()))
        {
            break;
        }
        at = templates.end(&bytes[..bytes.len().min(at + 400)], at).unwrap_or(at + 1);
    }
    value.push(&text[copied..at], copied..at);
    let id = tree.push(Kind::Quoted, span.start..at, NONE);
    tree.set_decoded(id, value);
    at
}
