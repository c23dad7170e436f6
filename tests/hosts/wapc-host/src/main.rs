//! `wapc-host POLICY`: reads lines of `OPERATION PAYLOAD` and prints the policy's reply to each.

use std::error::Error;
use std::{env, fs, io};

use wapc::WapcHost;
use wasmtime_provider::WasmtimeEngineProviderBuilder;

fn main() -> Result<(), Box<dyn Error>> {
    let policy = fs::read(env::args().nth(1).ok_or("give the policy's path")?)?;
    let provider = WasmtimeEngineProviderBuilder::new().module_bytes(&policy).build()?;
    let host = WapcHost::new(Box::new(provider), None)?;
    for line in io::stdin().lines() {
        let line = line?;
        let (operation, payload) = line.split_once(' ').unwrap_or((&line, ""));
        let reply = host.call(operation, payload.as_bytes())?;
        println!("{}", String::from_utf8(reply)?);
    }
    Ok(())
}
