//! A cloud's command line: some words that choose the command, perhaps a name, and flags.

use super::prelude::*;
use crate::formats::components::Flags;

pub struct Command<'w, 't> {
    pub flags: Flags<'t>,
    /// What follows the words that choose the command.
    words: &'w [Text<'t>],
    /// Names hold within one script.
    script: String,
}

/// The words that choose a command, and its reader.
pub struct Subcommand(pub &'static [&'static str], pub fn(&Command<'_, '_>, &mut Reader<'_>));

impl Subcommand {
    /// What follows its words. A release track, or a flag for the program as a whole, may come before them.
    fn arguments<'w, 't>(&self, words: &'w [Text<'t>]) -> Option<&'w [Text<'t>]> {
        let is_match = |run: &[Text<'_>]| run.iter().map(|word| word.as_str()).eq(self.0.iter().copied());
        Some(&words[words.windows(self.0.len()).position(is_match)? + self.0.len()..])
    }
}

pub fn is_among(subcommands: &[Subcommand], words: &[Text<'_>]) -> bool {
    subcommands.iter().any(|subcommand| subcommand.arguments(words).is_some())
}

pub fn read(subcommands: &[Subcommand], Flags { words, place, .. }: &Flags<'_>, cx: &mut Reader<'_>) {
    let Some((subcommand, words)) =
        subcommands.iter().find_map(|subcommand| Some((subcommand, subcommand.arguments(words)?)))
    else {
        return;
    };
    cx.statement.part = Part::Infrastructure;
    let script = place.object.file.to_string();
    subcommand.1(&Command { flags: Flags::from_words(words, place.clone()), words, script }, cx);
}

impl<'t> Command<'_, 't> {
    /// The value under any of a flag's names.
    pub fn any(&self, names: &[&str]) -> Option<Text<'t>> {
        names.iter().find_map(|name| self.flags.get(name))
    }

    /// The same for a flag whose values run on up to the next flag.
    pub fn several(&self, names: &[&str]) -> Vec<Text<'t>> {
        let is_flag = |word: &Text<'_>| word.strip_prefix("--").is_some_and(|name| names.contains(&name));
        match self.words.iter().rposition(is_flag) {
            Some(at) => {
                let is_value = |word: &Text<'_>| !word.starts_with(['-', '>', ')']) && !word.contains('>');
                self.words[at + 1..].iter().copied().take_while(is_value).collect()
            }
            None => self.any(names).into_iter().collect(),
        }
    }

    /// The word that follows the command itself.
    pub fn subject(&self) -> Option<Text<'t>> {
        self.words.first().copied().filter(|word| !word.starts_with('-'))
    }

    /// Whether a variable may stand for further flags, so that none is known to be left out.
    pub fn is_open(&self) -> bool {
        Flags::from_words(&self.words[usize::from(self.subject().is_some())..], self.place()).is_open
    }

    pub fn name(&self, text: Option<Text<'_>>) -> Name {
        text.map_or_else(Name::unknown, |text| Name::new(&self.script, last_part(&text)))
    }

    pub fn place(&self) -> Place {
        self.flags.place.clone()
    }
}
