//! A string that is being put together from values, some of which may be unknown.

use super::scalars::used_at;
use super::value::{Data, Fault, Outcome, TOO_LARGE, Text, Value};
use netvet_base::limits;
use netvet_base::source::{Place, Splice};
use std::ops::Range;

pub struct Writer {
    splice: Splice<'static>,
    /// What makes the string, and so where its own punctuation counts as written.
    place: Place,
    pub is_exact: bool,
}

impl Writer {
    pub fn new(place: &Place) -> Writer {
        Writer { splice: Splice::default(), place: place.clone(), is_exact: true }
    }

    pub fn punctuation(&mut self, text: &str) -> Outcome<()> {
        self.computed(text, &self.place.clone())
    }

    pub fn computed(&mut self, text: &str, place: &Place) -> Outcome<()> {
        if !text.is_empty() {
            self.splice.push_computed(text, place.clone());
        }
        self.check()
    }

    pub fn verbatim(&mut self, text: &str, place: Place) -> Outcome<()> {
        if !text.is_empty() {
            self.splice.push_verbatim(text, place);
        }
        self.check()
    }

    pub fn part(&mut self, text: &Text, part: Range<usize>) -> Outcome<()> {
        if !part.is_empty() {
            self.splice.push_part(text, part);
        }
        self.check()
    }

    pub fn value(&mut self, value: &Value) -> Outcome<()> {
        let text = self.text_of(value)?;
        self.part(&text, 0..text.str().len())
    }

    /// A scalar's text, or what stands for it.
    pub fn text_of(&mut self, value: &Value) -> Outcome<Text> {
        let stand_in = match (value.to_text(), &value.data) {
            (Err(Fault::Unknown(_)), Data::Sketch(text)) => text.clone(),
            (Err(Fault::Unknown(_)), Data::Reference(target)) => {
                let mut splice = Splice::default();
                splice.push_unknown(&target.spelling(), value.cause().at(value.origin.clone()));
                splice.into_string()
            }
            (Err(Fault::Unknown(cause)), _) => Text::placeholder(cause, "", value.origin.clone()),
            (outcome, _) => return outcome,
        };
        self.is_exact = false;
        Ok(used_at(stand_in, value.used_at.as_ref()))
    }

    fn check(&self) -> Outcome<()> {
        if self.splice.as_str().len() > limits::TERRAFORM_VALUE_SIZE { Err(TOO_LARGE) } else { Ok(()) }
    }

    pub fn finish(self) -> Outcome {
        if self.splice.as_str().is_empty() && self.is_exact {
            return Ok(Value::string("", &self.place));
        }
        let value = Value::of_text(self.splice.into_string());
        match value.data {
            Data::String(text) if !self.is_exact => Ok(Value::new(Data::Sketch(text), &self.place)),
            _ => Ok(value),
        }
    }
}
