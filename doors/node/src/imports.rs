//! What `pkg/command/host.js` gives the module.

use std::io::{self, ErrorKind};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../host.js")]
extern "C" {
    pub fn variable(name: &str) -> Option<String>;
    #[wasm_bindgen(catch)]
    pub fn list(folder: &str) -> Result<Vec<Entry>, SystemError>;
    #[wasm_bindgen(catch)]
    pub fn metadata(path: &str) -> Result<Entry, SystemError>;
    #[wasm_bindgen(catch, js_name = realPath)]
    pub fn real_path(path: &str) -> Result<String, SystemError>;
    #[wasm_bindgen(catch)]
    pub fn open(path: &str) -> Result<u32, SystemError>;
    #[wasm_bindgen(catch)]
    pub fn read(descriptor: u32, buffer: &mut [u8]) -> Result<usize, SystemError>;
    pub fn close(descriptor: u32);
    #[wasm_bindgen(catch)]
    pub fn append(path: &str, bytes: &[u8]) -> Result<(), SystemError>;
    #[wasm_bindgen(catch, js_name = readInput)]
    pub fn read_input(buffer: &mut [u8]) -> Result<usize, SystemError>;
    #[wasm_bindgen(js_name = hasInputWithin)]
    pub fn has_input_within(milliseconds: u32) -> bool;
    #[wasm_bindgen(catch)]
    pub fn write(descriptor: u32, bytes: &[u8]) -> Result<(), SystemError>;
    #[wasm_bindgen(js_name = terminalWidth)]
    pub fn terminal_width(descriptor: u32) -> Option<usize>;
    #[wasm_bindgen(catch)]
    pub fn git(folder: &str, arguments: Vec<String>, input: &[u8]) -> Result<Finished, SystemError>;

    pub type Replacement;
    #[wasm_bindgen(constructor)]
    pub fn new() -> Replacement;
    #[wasm_bindgen(method, catch)]
    pub fn stage(this: &Replacement, path: &str, bytes: &[u8]) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch)]
    pub fn commit(this: &Replacement, position: usize) -> Result<(), SystemError>;
    #[wasm_bindgen(method, js_name = cleanUp)]
    pub fn clean_up(this: &Replacement);

    #[wasm_bindgen(js_name = causeOf)]
    fn cause_of(error: &SystemError) -> String;
}

#[wasm_bindgen]
extern "C" {
    /// A `Dirent`, which has a name, or a `Stats`, which has a size.
    pub type Entry;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Entry) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Entry) -> f64;
    #[wasm_bindgen(method, js_name = isFile)]
    pub fn is_file(this: &Entry) -> bool;
    #[wasm_bindgen(method, js_name = isDirectory)]
    pub fn is_folder(this: &Entry) -> bool;
    #[wasm_bindgen(method, js_name = isSymbolicLink)]
    pub fn is_link(this: &Entry) -> bool;

    pub type Finished;
    #[wasm_bindgen(method, getter)]
    pub fn status(this: &Finished) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    pub fn stdout(this: &Finished) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    pub fn stderr(this: &Finished) -> Vec<u8>;

    pub type SystemError;
    #[wasm_bindgen(method, getter)]
    fn code(this: &SystemError) -> Option<String>;
}

impl From<SystemError> for io::Error {
    fn from(error: SystemError) -> io::Error {
        match error.code().as_deref() {
            Some("ENOENT") => ErrorKind::NotFound.into(),
            Some("EACCES" | "EPERM") => ErrorKind::PermissionDenied.into(),
            Some("EISDIR") => ErrorKind::IsADirectory.into(),
            Some("ENOTDIR") => ErrorKind::NotADirectory.into(),
            // The second is a closed pipe on Windows.
            Some("EPIPE" | "EOF") => ErrorKind::BrokenPipe.into(),
            // Node words these in its own way, and a report may hold them.
            Some("ELOOP") => io::Error::other("too many levels of symbolic links"),
            Some("ENAMETOOLONG") => io::Error::other("file name too long"),
            _ => io::Error::other(cause_of(&error)),
        }
    }
}
