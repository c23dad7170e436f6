//! The rules that a resolver can raise. Formats raise some of them too.

pub mod breaking_change;
mod include_cycle;
mod invalid_value;
mod missing_path;
mod range_function_fails;
mod syntax_error;
mod unchecked_value;
mod unfilled_variable;

pub use breaking_change::BREAKING_CHANGE;
pub use include_cycle::INCLUDE_CYCLE;
pub use invalid_value::INVALID_VALUE;
pub use missing_path::MISSING_PATH;
pub use range_function_fails::RANGE_FUNCTION_FAILS;
pub use syntax_error::SYNTAX_ERROR;
pub use unchecked_value::UNCHECKED_VALUE;
pub use unfilled_variable::UNFILLED_VARIABLE;
