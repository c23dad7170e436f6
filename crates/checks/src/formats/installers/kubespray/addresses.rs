//! Variables that hold one address.

use crate::formats::prelude::*;
use netvet_base::net::grammar;

/// A variable that holds one address. YAML 1.1 reads some unquoted IPv6 addresses as numbers in base 60.
pub fn address(field: Field<'_>, cx: &mut Reader<'_>) -> Option<Located> {
    let text = cx.word(field, Validator::UNCHECKED).filter(|_| !is_base_60(field, cx))?;
    cx.address(text, Validator::UNCHECKED)
}

pub fn is_base_60(field: Field<'_>, cx: &mut Reader<'_>) -> bool {
    let text = field.str();
    let is_sexagesimal = |(index, group): (usize, &str)| match grammar::digits(group, 10) {
        Some(_) if index == 0 => !group.starts_with('0'),
        Some(value) => value < 60 && group.len() <= 2,
        None => false,
    };
    let is_number =
        field.is_unquoted() && text.split(':').count() == 8 && text.split(':').enumerate().all(is_sexagesimal);
    if is_number {
        let finding = cx.report(
            &UNQUOTED_IPV6,
            &field.place(),
            "Ansible reads this IPv6 address as one number in base 60".into(),
        );
        finding.replace(&format!("\"{text}\""), true);
    }
    is_number
}
