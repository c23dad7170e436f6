//! Host ranges: `node[01:20]`, `rack[a:c]`, `node[0:10:2]`.

use netvet_base::net::grammar::digits;

/// No real name is longer, and each range copies all that is before it.
const LONGEST_PATTERN: usize = 300;

/// The names that a pattern stands for, or `None` if there are more than `most`.
pub fn expand(pattern: &str, most: usize) -> Option<Vec<String>> {
    let (mut names, mut rest) = (vec![String::new()], pattern);
    while pattern.len() < LONGEST_PATTERN
        && let Some((head, more)) = rest.split_once('[')
        && let Some((range, tail)) = more.split_once(']')
    {
        let Some(Steps { first, last, stride, width }) = Steps::parse(range) else { break };
        if ((last - first) / stride) as usize >= most / names.len() {
            return None;
        }
        let values = (first..=last).step_by(stride as usize).map(|value| match width {
            Some(width) => format!("{value:0width$}"),
            None => char::from(value as u8).into(),
        });
        names = names.iter().flat_map(|name| values.clone().map(move |value| [name, head, &value].concat())).collect();
        rest = tail;
    }
    // What follows a single colon is the port for SSH.
    let rest = rest.split_once(':').filter(|(_, port)| digits(port, 10).is_some()).map_or(rest, |(name, _)| name);
    for name in &mut names {
        *name += rest;
    }
    (names.len() <= most).then_some(names)
}

struct Steps {
    first: u32,
    last: u32,
    stride: u32,
    /// How many digits to pad to; `None` for letters.
    width: Option<usize>,
}

impl Steps {
    fn parse(range: &str) -> Option<Steps> {
        let mut parts = range.split(':');
        let (first, last) = (parts.next()?, parts.next()?);
        let stride = parts.next().map_or(Some(1), |stride| digits(stride, 10)).filter(|&stride| stride > 0)?;
        let steps = match (first.as_bytes(), last.as_bytes()) {
            ([a], [z]) if a.is_ascii_alphabetic() && z.is_ascii_alphabetic() => {
                Steps { first: (*a).into(), last: (*z).into(), stride, width: None }
            }
            _ => {
                let width = Some(if first.starts_with('0') { first.len() } else { 0 });
                Steps {
                    first: if first.is_empty() { 0 } else { digits(first, 10)? },
                    last: digits(last, 10)?,
                    stride,
                    width,
                }
            }
        };
        (steps.first <= steps.last).then_some(steps)
    }
}
