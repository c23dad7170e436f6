//! One file, or standard input.

use super::encoding;
use crate::host::Host;
use netvet_base::limits;
use std::io::{self, Read};

pub const STANDARD_INPUT: &str = "-";

pub fn bytes(host: &dyn Host, path: &str) -> io::Result<Vec<u8>> {
    match path {
        STANDARD_INPUT => all_of(host.standard_input(), 0),
        _ => all_of(host.open(path)?, host.metadata(path)?.size),
    }
}

/// `size` is how much there is thought to be.
pub fn all_of(reader: Box<dyn Read + '_>, size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {}", size_limit()));
    if size > limits::INPUT_BYTES as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // An endless pipe must not fill the memory.
    reader.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::INPUT_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub fn text(host: &dyn Host, path: &str) -> io::Result<String> {
    bytes(host, path).map(encoding::into_text)
}

/// Enough of a file to tell what it is.
pub fn start(host: &dyn Host, path: &str) -> io::Result<String> {
    let mut bytes = Vec::new();
    host.open(path)?.take(limits::START_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(encoding::into_text(bytes))
}

pub fn size_limit() -> String {
    format!("{} MiB", limits::INPUT_BYTES >> 20)
}
