//! Reads a template's tags, with the white space around them treated as Ansible treats it.

use super::expressions::{Parser, expression, string_length};
use super::{Expression, Loop, Node, Span};
use crate::limits;
use std::iter::Peekable;

enum Token {
    Text(Span),
    Output(Span),
    /// Its first word, and the rest.
    Statement(Span, Span),
}

type Tokens = Peekable<std::vec::IntoIter<Token>>;

/// `strips_lines` is Jinja's `lstrip_blocks`, which a first line may also turn on.
pub fn template(text: &str, strips_lines: bool) -> Vec<Node> {
    let header = text.split_inclusive('\n').next().filter(|line| line.starts_with("#jinja2:")).unwrap_or("");
    if header.contains("_string") || header.contains("trim_blocks") && header.to_ascii_lowercase().contains("false") {
        return vec![Node::Unknown(0..text.len())];
    }
    let mut tokens =
        tokens(text, header.len(), strips_lines || header.contains("lstrip_blocks")).into_iter().peekable();
    let nodes = body(text, &mut tokens, 0);
    nodes.filter(|_| tokens.peek().is_none()).unwrap_or_else(|| vec![Node::Unknown(0..text.len())])
}

fn tokens(text: &str, mut at: usize, strips_lines: bool) -> Vec<Token> {
    let (mut tokens, mut is_raw) = (Vec::new(), false);
    while let Some((open, inner)) = next_tag(text, at, is_raw) {
        let (kind, before, code) = (text.as_bytes()[open + 1], &text[at..open], &text[inner.clone()]);
        let margin = before.trim_end_matches([' ', '\t']);
        let starts_line = text[..at + margin.len()].ends_with('\n') || at + margin.len() == 0;
        let before = match code.bytes().next() {
            Some(b'-') => before.trim_end(),
            Some(sign) if sign != b'+' && kind != b'{' && strips_lines && starts_line => margin,
            _ => before,
        };
        tokens.push(Token::Text(at..at + before.len()));

        let after = &text[inner.end + 2..];
        let after = match code.bytes().last() {
            Some(b'-') => after.trim_start(),
            Some(sign) if sign != b'+' && kind != b'{' => {
                after.strip_prefix('\n').or(after.strip_prefix("\r\n")).unwrap_or(after)
            }
            _ => after,
        };
        at = text.len() - after.len();

        let code = crate::source::range_of(text, code.trim_matches(['-', '+']).trim());
        let word = code.start..code.start + text[code.clone()].bytes().take_while(u8::is_ascii_alphabetic).count();
        match (kind, &text[word.clone()]) {
            (b'{', _) => tokens.push(Token::Output(code)),
            (b'%', raw @ ("raw" | "endraw")) => is_raw = raw == "raw",
            (b'%', _) => tokens.push(Token::Statement(word.clone(), word.end..code.end)),
            _ => {}
        }
    }
    tokens.push(Token::Text(at..text.len()));
    tokens
}

/// Where the next tag opens, and what stands between its brackets.
fn next_tag(text: &str, from: usize, is_raw: bool) -> Option<(usize, Span)> {
    let bytes = text.as_bytes();
    let opens = |&at: &usize| match bytes.get(at + 1) {
        Some(b'%') if is_raw => text[at + 2..].trim_start_matches(['-', ' ']).starts_with("endraw"),
        next => !is_raw && matches!(next, Some(b'{' | b'%' | b'#')),
    };
    let open = memchr::memchr_iter(b'{', &bytes[from..]).map(|at| from + at).find(opens)?;
    let (kind, mut at, mut depth) = (bytes[open + 1], open + 2, 0);
    loop {
        match (*bytes.get(at)?, bytes.get(at + 1)) {
            (b'}', Some(b'}')) if kind == b'{' && depth == 0 => break,
            (closer, Some(b'}')) if kind != b'{' && closer == kind => break,
            (b'"' | b'\'', _) if kind != b'#' => at += string_length(&text[at..]) - 1,
            (byte, _) => depth += i32::from(byte == b'{') - i32::from(byte == b'}'),
        }
        at += 1;
    }
    Some((open, open + 2..at))
}

/// The nodes up to a tag that ends or divides a block.
fn body(text: &str, tokens: &mut Tokens, depth: usize) -> Option<Vec<Node>> {
    let closes = |token: &Token| matches!(token, Token::Statement(word, _) if ["el", "end"].iter().any(|start| text[word.clone()].starts_with(start)));
    let mut nodes = Vec::new();
    while let Some(token) = tokens.next_if(|token| !closes(token)) {
        nodes.push(match token {
            Token::Text(span) if span.is_empty() => continue,
            Token::Text(span) => Node::Text(span),
            Token::Output(span) => Node::Output(expression(text, span)),
            Token::Statement(..) if depth >= limits::JINJA_NESTING => return None,
            Token::Statement(word, rest) => statement(text, word, rest, tokens, depth + 1)?,
        });
    }
    Some(nodes)
}

fn statement(text: &str, word: Span, rest: Span, tokens: &mut Tokens, depth: usize) -> Option<Node> {
    let mut parser = Parser::new(text, rest.clone());
    Some(match &text[word.clone()] {
        "if" => {
            let mut arms = vec![(Some(expression(text, rest)), body(text, tokens, depth)?)];
            while let (word @ ("elif" | "else"), rest) = divider(text, tokens)? {
                arms.push(((word == "elif").then(|| expression(text, rest)), body(text, tokens, depth)?));
            }
            Node::If(word, arms)
        }
        "for" => {
            let mut names = Vec::new();
            while !parser.take("in") {
                if !["(", ",", ")"].iter().any(|mark| parser.take(mark)) {
                    names.push(parser.name()?);
                }
            }
            let items = parser.binary(0).unwrap_or(Expression::unknown(rest.clone()));
            let condition = parser.take("if").then(|| parser.conditional().unwrap_or(Expression::unknown(rest)));
            let (each, mut otherwise) = (body(text, tokens, depth)?, Vec::new());
            while divider(text, tokens)?.0 == "else" {
                otherwise = body(text, tokens, depth)?;
            }
            Node::For(Box::new(Loop { span: word, names, items, condition, body: each, otherwise }))
        }
        "set" if text[rest.clone()].contains('=') => {
            let name = parser.name()?;
            let value = if parser.take("=") { parser.conditional() } else { None };
            Node::Set(name, value.filter(|_| parser.peek().is_empty()).unwrap_or(Expression::unknown(rest)))
        }
        "do" => Node::Set(word, expression(text, rest)),
        block @ ("set" | "macro" | "block" | "filter" | "with" | "call") => {
            body(text, tokens, depth)?;
            divider(text, tokens)?;
            if matches!(block, "set" | "macro") {
                Node::Set(parser.name()?, Expression::unknown(rest))
            } else {
                Node::Unknown(word)
            }
        }
        _ => Node::Unknown(word),
    })
}

/// The tag at which a body stopped.
fn divider<'s>(text: &'s str, tokens: &mut Tokens) -> Option<(&'s str, Span)> {
    match tokens.next()? {
        Token::Statement(word, rest) => Some((&text[word], rest)),
        _ => None,
    }
}
