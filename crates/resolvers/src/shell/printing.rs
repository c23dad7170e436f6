//! What `echo` and `printf` print.

use crate::machine::Content;
use crate::text;
use netvet_base::limits;
use netvet_base::source::{Cause, Value};

pub fn echo<'t>(program: &Value<'t>, arguments: &[Value<'t>]) -> Content<'t> {
    let options = arguments.iter().take_while(|word| matches!(word.str(), "-e" | "-n" | "-en" | "-ne" | "-E")).count();
    let has = |letter| arguments[..options].iter().any(|option| option.str().contains(letter));
    let line = if options < arguments.len() { text::joined(&arguments[options..], " ") } else { program.slice(0..0) };
    let line = if has('e') { unescaped(&line) } else { line };
    Content::Text(if has('n') { line } else { text::joined(&[line, program.slice(0..0)], "\n") })
}

/// Of the directives, `%s`, `%d` and `%%` are followed. The format is used again for further arguments.
pub fn printf<'t>(program: &Value<'t>, arguments: &[Value<'t>]) -> Content<'t> {
    let arguments =
        if arguments.first().is_some_and(|first| first.str() == "--") { &arguments[1..] } else { arguments };
    let Some((format, mut values)) = arguments.split_first() else { return Content::Text(program.slice(0..0)) };
    let (mut pieces, mut length) = (Vec::new(), 0);
    loop {
        let (left, mut rest) = (values.len(), format.str());
        while let Some((before, more)) = rest.split_once('%') {
            pieces.push(unescaped(&text::part(format, before)));
            let is_number = |value: &Value<'t>| value.str().parse::<i64>().is_ok_and(|n| n.to_string() == value.str());
            match (more.chars().next(), values.first()) {
                (Some('%'), _) => pieces.push(text::part(format, &more[..1])),
                (Some('s'), None) => {}
                (Some(letter), Some(value)) if letter == 's' || (letter == 'd' && is_number(value)) => {
                    pieces.push(value.clone());
                    values = &values[1..];
                }
                _ => return Content::Unknown(Cause::NotModelled),
            }
            rest = &more[1..];
        }
        pieces.push(unescaped(&text::part(format, rest)));
        length += format.str().len();
        if length > limits::FILLED_BYTES {
            return Content::Unknown(Cause::Limit);
        } else if values.is_empty() || values.len() == left {
            return Content::Text(text::joined(&pieces, ""));
        }
    }
}

/// With `\n`, `\t` and `\\` as what they stand for. Any other escape is unknown.
pub fn unescaped<'t>(written: &Value<'t>) -> Value<'t> {
    let (mut pieces, mut rest) = (Vec::new(), written.str());
    while let Some((before, more)) = rest.split_once('\\') {
        let letter = more.chars().next();
        let (escape, after) = more.split_at(letter.map_or(0, char::len_utf8));
        let place = text::part(written, escape).place();
        pieces.push(text::part(written, before));
        pieces.push(match escape {
            "n" => Value::computed("\n", place),
            "t" => Value::computed("\t", place),
            "\\" => Value::computed("\\", place),
            _ => Value::placeholder(Cause::NotModelled, "", place),
        });
        rest = after;
    }
    pieces.push(text::part(written, rest));
    text::joined(&pieces, "")
}
