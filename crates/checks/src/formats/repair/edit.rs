//! One change that a repair makes.

use std::ops::Range;

/// Bytes of the document, and what to write there.
pub type Edit = (Range<usize>, String);
