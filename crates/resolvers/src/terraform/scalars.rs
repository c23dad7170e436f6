//! Conversions among strings, numbers and booleans.
//!
//! Terraform's numbers have 512 bits and these have 64, so whatever rounding could change is unknown.

use super::value::{Data, Fault, Outcome, Text, Value};
use netvet_base::source::Place;

/// Below this, sums and quotients of whole numbers are exact enough to round and to compare.
const LARGEST: f64 = 1e12;
/// A decimal of no more digits is written the same at either precision.
const SURE_DIGITS: usize = 14;

pub fn number(number: f64) -> Outcome<Data> {
    // Terraform writes a negative zero with its sign.
    let is_sure = number.abs() < LARGEST && (number != 0.0 || number.is_sign_positive());
    if is_sure { Ok(Data::Number(number)) } else { Err(Fault::NOT_MODELLED) }
}

pub fn parse_number(text: &str) -> Outcome<f64> {
    match text.parse() {
        Ok(parsed) if text.len() <= SURE_DIGITS => number(parsed).map(|_| parsed),
        Ok(_) => Err(Fault::NOT_MODELLED),
        // Go also reads a binary exponent.
        Err(_) if text.contains(['p', 'P']) && text.starts_with(|c: char| !c.is_alphabetic()) => {
            Err(Fault::NOT_MODELLED)
        }
        Err(_) => Err(Fault::Invalid),
    }
}

impl Value {
    pub fn to_bool(&self) -> Outcome<bool> {
        match (&self.data, self.str()) {
            (Data::Bool(value), _) => Ok(*value),
            (_, "true" | "1") => Ok(true),
            (_, "false" | "0") => Ok(false),
            _ => Err(self.mismatch()),
        }
    }

    pub fn to_number(&self) -> Outcome<f64> {
        match &self.data {
            Data::Number(number) => Ok(*number),
            Data::String(text) => parse_number(text.str()),
            _ => Err(self.mismatch()),
        }
    }

    /// A number that sums and products leave exact.
    pub fn to_exact(&self) -> Outcome<f64> {
        let number = self.to_number()?;
        if (number * 16.0).fract() == 0.0 { Ok(number) } else { Err(Fault::NOT_MODELLED) }
    }

    pub fn to_integer(&self) -> Outcome<i64> {
        let number = self.to_number()?;
        if number.fract() == 0.0 { Ok(number as i64) } else { Err(Fault::Invalid) }
    }

    pub fn to_position(&self) -> Outcome<usize> {
        let integer = self.to_integer()?;
        if integer < 0 { Err(Fault::Invalid) } else { Ok(usize::try_from(integer).unwrap_or(usize::MAX)) }
    }

    pub fn to_text(&self) -> Outcome<Text> {
        let text = match &self.data {
            Data::String(text) => text.clone(),
            Data::Bool(value) => Text::computed(&value.to_string(), self.origin.clone()),
            Data::Number(number) if number.to_string().len() <= SURE_DIGITS => {
                Text::computed(&number.to_string(), self.origin.clone())
            }
            Data::Number(_) => return Err(Fault::NOT_MODELLED),
            _ => return Err(self.mismatch()),
        };
        Ok(used_at(text, self.used_at.as_ref()))
    }

    /// The same value as a string.
    pub fn stringified(&self) -> Outcome {
        if matches!(self.data, Data::String(_)) {
            return Ok(self.clone());
        }
        Ok(self.with_string(self.to_text()?.str()))
    }
}

pub fn used_at(text: Text, place: Option<&Place>) -> Text {
    match place {
        Some(place) => text.used_at(place.clone()),
        None => text,
    }
}
