//! `format` and `formatlist`, with the verbs that names and addresses are made with.

use crate::terraform::value::{Data, Fault, Outcome, Sequence, Value, add_size};
use crate::terraform::writer::Writer;
use netvet_base::source::{Place, range_of};

pub fn call(name: &str, arguments: &[Value], place: &Place) -> Outcome<Option<Value>> {
    match (name, arguments) {
        ("format", [template, rest @ ..]) => format(template, rest, place).map(Some),
        ("formatlist", [template, rest @ ..]) => format_list(template, rest, place).map(Some),
        _ => Ok(None),
    }
}

fn format(template: &Value, arguments: &[Value], place: &Place) -> Outcome {
    let (template, mut writer, mut arguments) = (template.to_text()?, Writer::new(place), arguments.iter());
    let mut rest = template.str();
    while let Some((before, after)) = rest.split_once('%') {
        writer.part(&template, range_of(template.str(), before))?;
        let (width, after) = after.split_at(after.find(|c: char| !c.is_ascii_digit()).ok_or(Fault::NOT_MODELLED)?);
        let (verb, after) = after.split_at_checked(1).ok_or(Fault::NOT_MODELLED)?;
        match (width, verb) {
            ("", "%") => writer.punctuation("%")?,
            (_, "s" | "v" | "d" | "x") => write(&mut writer, verb, width, arguments.next().ok_or(Fault::Invalid)?)?,
            _ => return Err(Fault::NOT_MODELLED),
        }
        rest = after;
    }
    writer.part(&template, range_of(template.str(), rest))?;
    if arguments.next().is_some() { Err(Fault::Invalid) } else { writer.finish() }
}

fn write(writer: &mut Writer, verb: &str, width: &str, argument: &Value) -> Outcome<()> {
    let is_plain = matches!(argument.data, Data::String(_) | Data::Bool(_) | Data::Reference(_) | Data::Sketch(_));
    let is_small = matches!(argument.data, Data::Number(number) if number.fract() == 0.0 && number.abs() < 1e6);
    if width.is_empty() && (verb == "s" || (verb == "v" && (is_plain || is_small))) {
        return writer.value(argument);
    }
    let columns = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().or(Err(Fault::NOT_MODELLED))?) };
    let digits = match verb {
        "d" => argument.to_integer()?.to_string(),
        "x" => format!("{:x}", u64::try_from(argument.to_integer()?).or(Err(Fault::NOT_MODELLED))?),
        _ => return Err(Fault::NOT_MODELLED),
    };
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    let missing = columns.saturating_sub(sign.len() + digits.len());
    let padded = match width.starts_with('0') {
        true => [sign, &"0".repeat(missing), digits].concat(),
        false => [&" ".repeat(missing), sign, digits].concat(),
    };
    writer.value(&argument.with_string(&padded))
}

fn format_list(template: &Value, arguments: &[Value], place: &Place) -> Outcome {
    let mut columns = Vec::new();
    for argument in arguments {
        columns.push(match argument.data {
            Data::Sequence(..) | Data::Unknown(_) | Data::Reference(_) => Some(argument.items()?),
            _ => None,
        });
    }
    let rows = columns.iter().flatten().map(Vec::len).max().unwrap_or(1);
    if columns.iter().flatten().any(|column| column.len() != rows) {
        return Err(Fault::Invalid);
    }
    let mut size = 0;
    let row = |row: usize| {
        let cells = arguments
            .iter()
            .zip(&columns)
            .map(|(single, column)| column.as_ref().map_or(single, |column| &column[row]));
        add_size(&mut size, format(template, &cells.cloned().collect::<Vec<_>>(), place)?)
    };
    Ok(Value::sequence(Sequence::List, (0..rows).map(row).collect::<Outcome<_>>()?, place))
}
