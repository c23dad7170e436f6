//! `wasm-bindgen --target web`, without the test runner that more than doubles its compile time.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args_os().collect();
    let [_, module, folder] = args.as_slice() else { bail!("usage: netvet-glue MODULE FOLDER") };
    Bindgen::new()
        .input_path(module)
        .out_name("netvet")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        // The only way to recover from a trap, or to give memory back.
        .reset_state_function(true)
        .generate(folder)
}
