//! What is certain of a list of zones, whose length only the cloud knows, and of all that is counted from it.

use super::evaluator::Evaluator;
use super::value::{Data, Sequence, Value};
use netvet_base::source::{Cause, Place};

/// Every region of AWS offers an account at least this many.
const FEWEST_ZONES: usize = 2;
/// Filters that leave a region's own zones.
const WIDE_FILTERS: [&str; 4] = ["opt-in-status", "region-name", "state", "zone-type"];

impl Evaluator<'_, '_> {
    /// The zones that the data source `id` certainly lists, each unknown.
    pub fn fewest_zones(&self, id: usize) -> Option<Value> {
        let block = &self.instances[id].block;
        let is_wide = block.arguments.iter().all(|argument| !argument.name.starts_with("exclude"))
            && block.blocks.iter().all(|filter| {
                let values = filter.argument("values").and_then(|values| values.expression.as_array());
                let mut values = values.into_iter().flatten().filter_map(|value| value.as_str());
                match filter.literal("name") {
                    Some("opt-in-status") => values.any(|value| value == "opt-in-not-required"),
                    Some("zone-type") => values.any(|value| value == "availability-zone"),
                    name => name.is_some_and(|name| WIDE_FILTERS.contains(&name)),
                }
            });
        let zones = vec![Value::unknown(Cause::RunTime, &block.place); FEWEST_ZONES];
        is_wide.then(|| Value::sequence(Sequence::List, zones, &block.place))
    }
}

/// The arguments with which a function gives the least that it may, if some of these are only known in part.
pub fn arguments(function: &str, arguments: &[Value], place: &Place) -> Option<Vec<Value>> {
    arguments.iter().find(|argument| argument.least.is_some())?;
    let mut least: Vec<Value> = arguments.iter().map(|it| it.least.as_deref().unwrap_or(it).clone()).collect();
    match (function, arguments) {
        ("length" | "range" | "tolist", [_]) | ("min" | "max", _) => {}
        ("range", [start, _]) if matches!(start.to_position(), Ok(0)) => {}
        // A slice that is longer than its list fails, so the list has what is asked for.
        ("slice", [list, start, end]) if start.is_known() && end.least.is_some() => {
            least[0] =
                if list.least.is_some() { Value::new(Data::Unknown(Cause::RunTime), place) } else { list.clone() };
        }
        _ => return None,
    }
    Some(least)
}
