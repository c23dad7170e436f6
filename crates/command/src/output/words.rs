//! Counts and places, for people.

use netvet_checks::report::Location;
use std::fmt::Display;

/// Digits past which a power of two is easier to read.
const LONGEST_NUMBER: usize = 10;

/// `1 error`, `2,048 errors`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = amount(number);
    let ending = match noun.ends_with(['s', 'x']) {
        _ if number == "1" => "",
        true => "es",
        false => "s",
    };
    format!("{number} {noun}{ending}")
}

/// Grouped digits, or a power of two.
pub fn amount(number: impl Display) -> String {
    let mut digits = number.to_string();
    if digits.len() > LONGEST_NUMBER
        && let Ok(value) = digits.parse::<f64>()
    {
        let power = value.log2().round();
        // All of IPv6 is the one count that does not fit.
        let is_exact = digits.parse().map_or(true, u128::is_power_of_two);
        return format!("{}2^{power}", if is_exact { "" } else { "~" });
    }
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `file:line`, or as much of it as is known.
pub fn file_and_line(place: &Location) -> String {
    let line = place.span.map(|span| span.start.line.to_string());
    place.file.iter().cloned().chain(line).collect::<Vec<_>>().join(":")
}

/// The parts that are not empty.
pub fn joined(parts: &[String], separator: &str) -> String {
    parts.iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join(separator)
}
