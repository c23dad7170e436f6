//! A program's flags, from a command line or from an installer's list of extra ones.

use crate::formats::prelude::*;

pub struct Flags<'t> {
    flags: Vec<Flag<'t>>,
    /// The command line, if they come from one.
    pub words: Vec<Text<'t>>,
    /// Where a missing flag would go.
    pub place: Place,
    /// These are all the flags that the program gets, so its defaults apply to the rest.
    pub is_whole: bool,
    /// A template, or a document that this one patches, may add more.
    pub is_open: bool,
}

#[derive(Clone, Copy)]
struct Flag<'t> {
    name: Text<'t>,
    /// After `=`, or else the next word, which a boolean does not take.
    value: Option<Text<'t>>,
    is_bare: bool,
}

impl<'t> Flags<'t> {
    /// `--name=value` and `--name value`.
    pub fn from_words(words: &[Text<'t>], place: Place) -> Flags<'t> {
        let flags = words.iter().enumerate().filter(|(_, word)| word.starts_with('-'));
        let flags: Vec<_> = flags.map(|(index, &word)| Flag::new(word, words.get(index + 1).copied())).collect();
        // A variable that stands for whole words can add any flag.
        let is_open = |(index, word): (usize, &Text<'_>)| {
            let is_value = index > 0 && words[index - 1].starts_with('-') && !words[index - 1].contains('=');
            word.is_unknown() && !word.starts_with('-') && !is_value
        };
        let is_open =
            words.iter().enumerate().any(is_open) || words.first().is_some_and(|word| word.field().is_in_partial());
        Flags { flags, words: words.into(), place, is_whole: !is_open, is_open }
    }

    /// A map of names to values or lists of values, a list of `{name, value}`, or a list of `name=value`.
    pub fn from_field(field: Field<'t>) -> Flags<'t> {
        let mut flags = Vec::new();
        for (_, values) in field.entries() {
            let flag =
                |value: Field<'t>| Some(Flag { name: values.key_text()?, value: Some(value.text()?), is_bare: false });
            flags.extend(values.each().into_iter().filter_map(flag));
        }
        for item in field.each() {
            let named =
                item.get("name").text().map(|name| Flag { name, value: item.get("value").text(), is_bare: false });
            flags.extend(named.or_else(|| Some(Flag::new(item.text()?, None))));
        }
        Flags {
            flags,
            words: Vec::new(),
            place: field.place(),
            is_whole: false,
            is_open: field.is_templated() || field.is_in_partial(),
        }
    }

    /// The flags that are passed on to another program, each as a `name=value` value of this flag.
    pub fn nested(&self, name: &str) -> Flags<'t> {
        let flags: Vec<_> = self.values(name).into_iter().map(|value| Flag::new(value, None)).collect();
        Flags { flags, words: Vec::new(), place: self.place.clone(), is_whole: false, is_open: self.is_open }
    }

    fn named(&self, name: &str) -> Vec<Flag<'t>> {
        // Kubernetes' programs take an underscore for a hyphen.
        let same = |written: &str| {
            written.len() == name.len()
                && written.bytes().zip(name.bytes()).all(|(a, b)| a == b || (a, b) == (b'_', b'-'))
        };
        self.flags.iter().copied().filter(|flag| same(&flag.name)).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        !self.named(name).is_empty()
    }

    /// The value that counts, unless it is empty.
    pub fn get(&self, name: &str) -> Option<Text<'t>> {
        self.named(name).pop()?.value.filter(|value| !value.is_empty())
    }

    /// Every value of a flag that may be repeated.
    pub fn values(&self, name: &str) -> Vec<Text<'t>> {
        self.named(name).iter().filter_map(|flag| flag.value).filter(|value| !value.is_empty()).collect()
    }

    /// The same, with each value split at commas.
    pub fn parts(&self, name: &str) -> Vec<Text<'t>> {
        self.values(name).into_iter().flat_map(|value| value.parts(b',')).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = (Text<'t>, Text<'t>)> + '_ {
        self.flags.iter().filter_map(|flag| Some((flag.name, flag.value?)))
    }

    /// A boolean flag, if it is given. `Err` holds a value that is no boolean.
    pub fn switch(&self, name: &str) -> Option<Result<bool, Text<'t>>> {
        let flag = self.named(name).pop()?;
        let Flag { value: Some(value), is_bare: false, .. } = flag else { return Some(Ok(true)) };
        Some(match value.as_str() {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Ok(true),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Ok(false),
            _ => Err(value),
        })
    }

    pub fn is_on(&self, name: &str) -> bool {
        matches!(self.switch(name), Some(Ok(true)))
    }

    /// A number flag and its place. The number is `None` if it is templated or, as reported, malformed.
    pub fn number(&self, name: &str, by: Validator, cx: &mut Reader<'_>) -> Option<(Option<i64>, Place)> {
        let value = self.named(name).pop()?.value?;
        let number = netvet_base::source::integer(&value)
            .filter(|&number| i32::try_from(number).is_ok() && !value.contains('.'));
        if cx.is_known(value, by) && number.is_none() {
            let finding = cx.refuse(by, &INVALID_VALUE, &value.place(), not_a_number(value));
            if let Some(length) = value.strip_prefix('/').filter(|length| length.parse::<u8>().is_ok()) {
                finding.replace(length, false);
            }
        }
        Some((if value.is_unknown() { None } else { number }, value.place()))
    }
}

pub fn not_a_number(value: Text<'_>) -> String {
    format!("{value} is not a whole number")
}

impl<'t> Flag<'t> {
    fn new(word: Text<'t>, next: Option<Text<'t>>) -> Flag<'t> {
        let text = word.as_str().trim_start_matches('-');
        match text.split_once('=') {
            Some((name, value)) => Flag { name: word.part(name), value: Some(word.part(value)), is_bare: false },
            None => Flag { name: word.part(text), value: next, is_bare: true },
        }
    }
}
