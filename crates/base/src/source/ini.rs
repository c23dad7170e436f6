//! An Ansible INI inventory, read into the tree that its YAML form would give: `group.hosts.host.variable`,
//! `group.vars.variable` and `group.children.child`.

use super::decoded::Decoded;
use super::layout::{Kind, NONE};
use super::yaml::{Cause, SyntaxError};
use super::{Tree, range_of, template};
use crate::limits;
use std::ops::Range;

pub fn parse(text: &str, span: Range<usize>) -> Result<Tree<'_>, SyntaxError> {
    let mut tree = Tree::new(text, None, false);
    let lines = text[span.clone()]
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['#', ';']));
    let root = tree.push(Kind::Map, lines.clone().next().map_or(span.clone(), |first| range_of(text, first)), NONE);
    let mut section = open_section(&mut tree, root, span.start..span.start, "ungrouped", "hosts");
    let mut part = "hosts";
    for line in lines {
        let fail =
            |cause| SyntaxError { at: range_of(text, line).start, cause, span: span.clone(), is_templated: false };
        if tree.nodes.len() > limits::VALUES {
            return Err(fail(Cause::Limit("the inventory has more than 2,000,000 values")));
        }
        if line.starts_with("{%")
            || line.starts_with("%{")
            || template::Scanner::new(true).end(line.as_bytes(), 0) == Some(line.len())
        {
            tree.set_templated();
        } else if let Some(heading) = line.strip_prefix('[') {
            let (heading, _) =
                heading.split_once(']').ok_or(fail(Cause::Syntax("the section's bracket is not closed")))?;
            let group;
            (group, part) = heading.split_once(':').unwrap_or((heading, "hosts"));
            if !matches!(part, "hosts" | "vars" | "children") {
                return Err(fail(Cause::Syntax("a section is [group], [group:vars] or [group:children]")));
            }
            section = open_section(&mut tree, root, range_of(text, group), group, part);
        } else if part == "vars" {
            variable(&mut tree, section, line)
                .ok_or(fail(Cause::Syntax("a line of variables is written name=value")))?;
        } else {
            let mut words = words(line).into_iter();
            let name = range_of(text, words.next().unwrap_or(line));
            tree.push(Kind::Quoted, name.clone(), section);
            let host = tree.push(Kind::Map, name, section);
            for word in words {
                variable(&mut tree, host, word)
                    .ok_or(fail(Cause::Syntax("a host's variables are written name=value")))?;
            }
            tree.close(host);
        }
        // A section, its group and the root all end at the last line read.
        [section, tree.node(section).parent, root].into_iter().for_each(|id| tree.close(id));
    }
    Ok(tree)
}

fn open_section(tree: &mut Tree<'_>, root: u32, heading: Range<usize>, group: &str, part: &str) -> u32 {
    let mut parent = root;
    for name in [group, part] {
        let (key, mut decoded) = (tree.push(Kind::Quoted, heading.clone(), parent), Decoded::default());
        decoded.push(name, heading.clone());
        tree.set_decoded(key, decoded);
        parent = tree.push(Kind::Map, heading.clone(), parent);
    }
    [tree.node(parent).parent, root].into_iter().for_each(|id| tree.close(id));
    parent
}

/// Values are Python literals where they parse as one, so `False` is a boolean and `false` a string.
fn variable(tree: &mut Tree<'_>, parent: u32, assignment: &str) -> Option<()> {
    let (name, value) = assignment.split_once('=')?;
    let mut value = value.trim();
    let mut is_string = !matches!(value, "True" | "False") && crate::net::grammar::digits(value, 10).is_none();
    for quote in ['"', '\''] {
        if let Some((inner, _)) = value.strip_prefix(quote).and_then(|rest| rest.rsplit_once(quote)) {
            // On a host's line the shell's rules take the quotes off first, and Python sees what is left.
            is_string = tree.value(parent - 1) == "vars" || !matches!(inner, "True" | "False");
            value = inner;
        }
    }
    tree.push(Kind::Quoted, range_of(tree.text, name.trim()), parent);
    tree.push(if is_string { Kind::Quoted } else { Kind::Plain }, range_of(tree.text, value), parent);
    Some(())
}

/// The words of a host's line, up to a comment. Quotes, templates and blanks keep their spaces.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut start, mut at, mut quote) = (Vec::new(), 0, 0, None);
    let mut templates = template::Scanner::new(true);
    while let Some(&byte) = line.as_bytes().get(at).filter(|&&byte| byte != b'#' || quote.is_some()) {
        match byte {
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            b' ' | b'\t' if quote.is_none() => {
                words.push(&line[start..at]);
                start = at + 1;
            }
            _ => {}
        }
        let length = template::blank_at_start(&line.as_bytes()[at..]).unwrap_or(1);
        at = templates.end(line.as_bytes(), at).unwrap_or(at + length);
    }
    words.push(&line[start..at]);
    words.retain(|word| !word.is_empty());
    words
}
