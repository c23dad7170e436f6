//! What every cloud's file needs.

pub use super::resource::{Kind, Resource};
pub use super::settings::*;
pub use crate::formats::prelude::*;
pub use crate::formats::reader::CloudRanges;
pub use crate::plan::cloud::*;
