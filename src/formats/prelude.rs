//! What every format's file needs.

pub use super::doc::{Doc, Format};
pub use super::reader::{Key, Reader, Section, Validator, keys, proxy, require, urls};
pub use crate::catalogue::*;
pub use crate::finding::{Component, Severity};
pub use crate::net::{Cidr, Family};
pub use crate::plan::*;
pub use crate::source::{Field, Place, Text, Type};
