//! The door for the command under Node.

mod host;
mod imports;

use netvet_command::{Host, Stream};
use netvet_engine::Engine;
use wasm_bindgen::prelude::*;

/// Smaller and faster than the standard one.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Runs the command line, without the program's name, and gives the exit status.
#[wasm_bindgen]
pub fn run(words: Vec<String>) -> u8 {
    // The trap that follows a panic does not say why.
    std::panic::set_hook(Box::new(|panic| {
        host::Node.write(Stream::Error, format!("{panic}\n").as_bytes()).ok();
    }));
    netvet_command::run(Engine::new(netvet_resolvers::ALL), &host::Node, words)
}
