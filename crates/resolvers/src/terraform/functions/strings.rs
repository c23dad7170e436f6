//! Functions of strings. What they cut out or put together keeps its places.

use crate::terraform::value::{Data, Fault, Outcome, Sequence, TOO_LARGE, Text, Value};
use crate::terraform::writer::Writer;
use netvet_base::limits;
use netvet_base::source::{Place, range_of};
use regex_lite::{Captures, Regex, RegexBuilder};

pub fn call(name: &str, arguments: &[Value], place: &Place) -> Outcome<Option<Value>> {
    let flag = |flag| Value::new(Data::Bool(flag), place);
    let list = |items| Value::sequence(Sequence::List, items, place);
    Ok(Some(match (name, arguments) {
        ("lower", [text]) => text.with_string(&ascii(text)?.str().to_ascii_lowercase()),
        ("upper", [text]) => text.with_string(&ascii(text)?.str().to_ascii_uppercase()),
        ("trimspace", [text]) => cut(text, &str::trim)?,
        ("chomp", [text]) => cut(text, &|text| text.trim_end_matches(['\r', '\n']))?,
        ("trim" | "trimprefix" | "trimsuffix", [text, unwanted]) => {
            let (text, unwanted) = (text.stringified()?, unwanted.to_text()?);
            let unwanted = unwanted.str();
            cut(&text, &|text| match name {
                "trim" => text.trim_matches(|character| unwanted.contains(character)),
                "trimprefix" => text.strip_prefix(unwanted).unwrap_or(text),
                _ => text.strip_suffix(unwanted).unwrap_or(text),
            })?
        }
        ("startswith", [text, part]) => flag(text.to_text()?.str().starts_with(part.to_text()?.str())),
        ("endswith", [text, part]) => flag(text.to_text()?.str().ends_with(part.to_text()?.str())),
        ("strcontains", [text, part]) => flag(text.to_text()?.str().contains(part.to_text()?.str())),
        ("substr", [text, offset, length]) => substring(&ascii(text)?, offset.to_integer()?, length.to_integer()?)?,
        ("split", [separator, text]) => {
            let (separator, text) = (separator.to_text()?, text.to_text()?);
            let parts =
                text.str().split(separator.str()).filter(|part| !separator.str().is_empty() || !part.is_empty());
            list(parts.map(|found| part(&text, found)).collect())
        }
        ("join", [separator, lists @ ..]) if !lists.is_empty() => {
            let mut writer = Writer::new(place);
            for (position, item) in
                lists.iter().map(Value::items).collect::<Outcome<Vec<_>>>()?.concat().iter().enumerate()
            {
                if position > 0 {
                    writer.value(separator)?;
                }
                writer.value(item)?;
            }
            return Ok(Some(only_reference(lists).map_or_else(|| writer.finish(), Ok)?));
        }
        ("indent", [spaces, text]) => indent(spaces.to_position()?, text, place)?,
        ("replace", [text, old, new]) => replace(&text.to_text()?, old.to_text()?.str(), new, place)?,
        ("regex", [pattern, text]) => {
            let (text, pattern) = (ascii(text)?, pattern.to_text()?);
            let pattern = compile(pattern.str(), &text)?;
            captured(&pattern, &pattern.captures(text.str()).ok_or(Fault::Invalid)?, &text, place)?
        }
        ("regexall", [pattern, text]) => {
            let (text, pattern) = (ascii(text)?, pattern.to_text()?);
            let pattern = compile(pattern.str(), &text)?;
            let found = pattern.captures_iter(text.str()).map(|found| captured(&pattern, &found, &text, place));
            list(found.collect::<Outcome<_>>()?)
        }
        _ => return Ok(None),
    }))
}

/// Terraform counts and cases text by Unicode's tables, which netvet does not carry.
pub fn ascii(value: &Value) -> Outcome<Text> {
    Some(value.to_text()?).filter(|text| text.str().is_ascii() && !text.str().contains('\r')).ok_or(Fault::NOT_MODELLED)
}

fn part(text: &Text, part: &str) -> Value {
    Value::of_text(text.slice(range_of(text.str(), part)))
}

/// Trimming a sketch leaves a sketch.
fn cut(value: &Value, cut: &dyn Fn(&str) -> &str) -> Outcome {
    let mut writer = Writer::new(&value.origin);
    let text = writer.text_of(value)?;
    writer.part(&text, range_of(text.str(), cut(text.str())))?;
    writer.finish()
}

/// `join("", aws_vpc.main[*].id)` is the old way to write `one`.
fn only_reference(lists: &[Value]) -> Option<Value> {
    let [list] = lists else { return None };
    let [only] = <[Value; 1]>::try_from(list.items().ok()?).ok()?;
    matches!(only.data, Data::Reference(_)).then_some(only)
}

fn substring(text: &Text, offset: i64, length: i64) -> Outcome {
    let size = text.str().len() as i64;
    if offset < 0 && (offset < -size || length == 0) {
        return Err(Fault::NOT_MODELLED);
    }
    let start = if offset < 0 { size + offset } else { offset.min(size) };
    let end = if length < 0 { size } else { (start + length).min(size) };
    Ok(part(text, &text.str()[start as usize..end as usize]))
}

fn indent(spaces: usize, value: &Value, place: &Place) -> Outcome {
    if spaces > limits::TERRAFORM_VALUE_SIZE {
        return Err(TOO_LARGE);
    }
    let (mut writer, margin) = (Writer::new(place), " ".repeat(spaces));
    let text = writer.text_of(value)?;
    for line in text.str().split_inclusive('\n') {
        writer.part(&text, range_of(text.str(), line))?;
        if line.ends_with('\n') {
            writer.punctuation(&margin)?;
        }
    }
    writer.finish()
}

/// `old` between slashes is a regular expression.
fn replace(text: &Text, old: &str, new: &Value, place: &Place) -> Outcome {
    let (mut writer, mut copied, template) = (Writer::new(place), 0, new.to_text()?);
    if let Some(pattern) = old.strip_prefix('/').and_then(|old| old.strip_suffix('/')) {
        let pattern = compile(pattern, text)?;
        if !text.str().is_ascii()
            || text.str().len().saturating_mul(template.str().len()) > limits::TERRAFORM_VALUE_SIZE
        {
            return Err(Fault::NOT_MODELLED);
        }
        for found in pattern.captures_iter(text.str()) {
            let (span, mut expanded) = (found.get(0).ok_or(Fault::NOT_MODELLED)?.range(), String::new());
            found.expand(template.str(), &mut expanded);
            writer.part(text, copied..span.start)?;
            writer.computed(&expanded, &new.origin)?;
            copied = span.end;
        }
    } else {
        for (start, _) in text.str().match_indices(old) {
            writer.part(text, copied..start)?;
            writer.value(new)?;
            copied = start + old.len();
        }
    }
    writer.part(text, copied..text.str().len())?;
    writer.finish()
}

/// A search takes time in proportion to the compiled pattern times the text.
fn compile(pattern: &str, text: &Text) -> Outcome<Regex> {
    if text.str().len() > limits::TERRAFORM_SEARCHED_BYTES {
        return Err(Fault::Limit("a regular expression searches more than 1,000 bytes"));
    }
    RegexBuilder::new(pattern).size_limit(limits::TERRAFORM_PATTERN_BYTES).build().or(Err(Fault::NOT_MODELLED))
}

/// The match if there are no groups, else a list of them, or an object if they have names.
fn captured(pattern: &Regex, found: &Captures<'_>, text: &Text, place: &Place) -> Outcome {
    let group = |index| found.get(index).map_or(Value::new(Data::Null, place), |group| part(text, group.as_str()));
    let names: Vec<&str> = pattern.capture_names().flatten().collect();
    match (found.len() - 1, names.len()) {
        (0, _) => Ok(group(0)),
        (groups, 0) => Ok(Value::sequence(Sequence::Tuple, (1..=groups).map(group).collect(), place)),
        (groups, named) if groups == named => {
            Ok(Value::object(names.into_iter().zip((1..).map(group)).collect(), place))
        }
        _ => Err(Fault::Invalid),
    }
}
