//! What every format's file needs.

pub use super::doc::{Doc, Format};
pub use super::reader::{Key, Reader, Section, Validator, keys, proxy, require, urls};
pub use crate::plan::*;
pub use crate::rules::*;
pub use netvet_base::finding::{Component, Severity};
pub use netvet_base::net::{Cidr, Family};
pub use netvet_base::source::{Field, Place, Text, Type};
