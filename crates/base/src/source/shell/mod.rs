//! The shell's language: whole scripts as statements, and pasted command lines as words.

mod compound;
mod parser;
mod pasted;
pub mod syntax;
mod words;

pub use parser::parse;
pub use pasted::Script;
pub use words::parse_text;
