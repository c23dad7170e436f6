//! Copies of a range that the text of the input does not show: encoded, encrypted, or in a file that was not opened.

use super::Obstacle;
use super::fate::{Fate, Fates};
use super::territory::Territory;
use crate::unopened::Unopened;
use netvet_base::net::Cidr;
use netvet_base::net::mention::{Mention, mentions};
use netvet_base::source::{Object, Place, first_encrypted_range, range_of};
use std::rc::Rc;

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// The shortest address, encoded.
const LEAST_ENCODED_BYTES: usize = 10;

/// None of them can be rewritten, so any that may have to follow is in the way.
pub fn check(from: Cidr, clusters: &[usize], fates: &Fates, territory: &Territory<'_>) -> Result<(), Obstacle> {
    let first_copy = |all: &[Mention]| {
        let lists_private_space = fates.lists_private_space(all);
        all.iter()
            .position(|mention| from.covers(mention.cidr) && fates.of(mention, lists_private_space) != Fate::Stays)
    };
    for (file, input) in
        territory.files.iter().enumerate().filter(|(file, _)| !territory.is_foreign_to(*file, clusters))
    {
        let at =
            |span, problem| Obstacle::At(Place::in_text(Rc::new(Object { file, ..Object::default() }), span), problem);
        if let Some(start) = first_encrypted_range(&input.text) {
            return Err(at(start..start, "is encrypted, and may have to follow"));
        }
        let words = input.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/');
        for word in words.filter(|word| word.len() >= LEAST_ENCODED_BYTES) {
            if first_copy(&mentions(&decoded(word)).collect::<Vec<_>>()).is_some() {
                return Err(at(range_of(&input.text, word), "is encoded, and may have to follow"));
            }
        }
    }
    for Unopened { name, mentions } in territory.unopened() {
        let subjects = territory.residents_around(name);
        if !subjects.is_empty() && subjects.iter().all(|subject| !clusters.contains(subject)) {
            continue;
        }
        let Some((all, lines)) = mentions else {
            return Err(Obstacle::Beside(format!("{name} could not be searched for copies")));
        };
        if let Some(index) = first_copy(all) {
            let line = lines[index];
            let problem = format!("the value at {name}:{line} may have to follow, and is in a file that was not read");
            return Err(Obstacle::Beside(problem));
        }
    }
    Ok(())
}

/// Empty unless the word is base64 for a text.
fn decoded(word: &str) -> String {
    let (mut bytes, mut bits) = (Vec::new(), 0usize);
    for (index, letter) in word.bytes().enumerate() {
        bits = bits << 6 | BASE64.iter().position(|&known| known == letter).unwrap_or(0);
        match (index % 4, (bits >> (6 - 2 * (index % 4))) as u8) {
            (0, _) => {}
            // A large blob is not decoded to its end.
            (_, byte) if byte < b' ' && !byte.is_ascii_whitespace() => return String::new(),
            (_, byte) => bytes.push(byte),
        }
    }
    String::from_utf8(bytes).unwrap_or_default()
}
