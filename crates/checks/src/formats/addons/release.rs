//! A chart's release, as the readers of its values see it.

use netvet_base::source::Field;

pub struct Release<'t> {
    /// The one of the chart's names that was used.
    pub chart: &'t str,
    pub name: &'t str,
    pub version: Field<'t>,
    pub values: Field<'t>,
}

impl Release<'_> {
    /// The chart's minor version, if it has this major one.
    pub fn minor_of(&self, major: u32) -> Option<u32> {
        let mut numbers = self.version.str().trim_start_matches('v').split('.').map(|part| part.parse().ok());
        (numbers.next()? == Some(major)).then(|| numbers.next()?)?
    }
}
