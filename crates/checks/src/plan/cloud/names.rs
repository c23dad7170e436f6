//! How one cloud resource names another.

use netvet_deploy::cloud::STATE;
use std::collections::HashMap;

/// An address in a configuration, or a name in the cloud.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    /// Environments repeat each other's names, so a name holds within one deployment only.
    deployment: String,
    text: String,
    /// The resource group, region or network in which it is unique, if that is known.
    within: Option<String>,
    /// The cloud knows it by this name, so other deployments may use it too.
    is_public: bool,
}

impl Name {
    pub fn new(deployment: &str, text: &str) -> Name {
        Name { deployment: deployment.into(), text: text.into(), within: None, is_public: text.starts_with(STATE) }
    }

    pub fn in_cloud(deployment: &str, text: &str) -> Name {
        Name { is_public: true, ..Name::new(deployment, text) }
    }

    /// Every project and many networks have a `default`.
    pub fn public_text(&self) -> Option<&str> {
        (self.is_public && self.text != "default").then_some(self.text.as_str())
    }

    /// Whether it is an address in another root's state, which all of that state's readers share.
    pub fn is_in_state(&self) -> bool {
        self.text.starts_with(STATE)
    }

    /// Whether no two things have it, as with the ids that AWS gives out.
    pub fn is_id(&self) -> bool {
        let digits = self.public_text().and_then(|text| text.strip_prefix("vpc-").or(text.strip_prefix("tgw-")));
        self.is_in_state()
            || digits
                .is_some_and(|digits| matches!(digits.len(), 8 | 17) && digits.bytes().all(|c| c.is_ascii_hexdigit()))
    }

    /// Whether it is unlikely to mean two things, even with neither in sight.
    pub fn is_specific(&self) -> bool {
        self.within.is_some() || self.is_id()
    }

    /// `may_mean`, whichever deployments the two are in.
    pub fn may_mean_anywhere(&self, other: &Name) -> bool {
        self.public_text().is_some() && self.public_text() == other.public_text() && !self.is_elsewhere_than(other)
    }

    fn is_elsewhere_than(&self, other: &Name) -> bool {
        self.within.as_ref().zip(other.within.as_ref()).is_some_and(|(ours, other)| ours != other)
    }

    /// It names something, and there is no telling what.
    pub fn unknown() -> Name {
        Name::default()
    }

    /// Whether it is that of a subnet with this name, which an id ends in.
    pub fn is_of_subnet_called(&self, name: &str) -> bool {
        self.text.rsplit("/subnets/").next().is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    /// Its deployment, its text, and where that is unique.
    pub(crate) fn parts(&self) -> (&str, &str, Option<&str>) {
        (&self.deployment, &self.text, self.within.as_deref())
    }

    pub fn is_unknown(&self) -> bool {
        self.text.is_empty()
    }

    pub fn within(self, container: Option<&str>) -> Name {
        Name { within: container.map(str::to_ascii_lowercase), ..self }
    }

    pub fn may_mean(&self, other: &Name) -> bool {
        let is_elsewhere = self.is_elsewhere_than(other);
        !self.is_unknown() && self.deployment == other.deployment && self.text == other.text && !is_elsewhere
    }
}

/// Finds things, by their positions in some list, from any of their names.
#[derive(Default)]
pub struct Directory<'f>(HashMap<&'f str, Vec<(&'f Name, usize)>>);

impl<'f> Directory<'f> {
    pub fn add(&mut self, names: &'f [Name], position: usize) {
        for name in names {
            self.0.entry(&name.text).or_default().push((name, position));
        }
    }

    pub fn add_aliases(&mut self, aliases: &'f [Name], of: &Name) {
        if let Some(position) = self.find(of) {
            self.add(aliases, position);
        }
    }

    pub fn has(&self, name: &Name) -> bool {
        self.matches(name).next().is_some()
    }

    /// A name that several answer to finds none of them.
    pub fn find(&self, name: &Name) -> Option<usize> {
        let mut matches = self.matches(name);
        let first = matches.next()?;
        matches.all(|other| other == first).then_some(first)
    }

    fn matches(&self, name: &Name) -> impl Iterator<Item = usize> {
        let candidates = self.0.get(name.text.as_str()).into_iter().flatten();
        candidates.filter(move |(candidate, _)| candidate.may_mean(name)).map(|&(_, position)| position)
    }
}
