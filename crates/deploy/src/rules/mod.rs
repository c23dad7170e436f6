//! The rules that a resolver can raise. Formats raise some of them too.

mod include_cycle;
mod range_function_fails;
mod syntax_error;
mod unchecked_value;

pub use include_cycle::INCLUDE_CYCLE;
pub use range_function_fails::RANGE_FUNCTION_FAILS;
pub use syntax_error::SYNTAX_ERROR;
pub use unchecked_value::UNCHECKED_VALUE;
