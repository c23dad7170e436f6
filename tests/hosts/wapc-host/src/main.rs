//! `wapc-host POLICY`: reads lines of `OPERATION PAYLOAD` and prints the policy's reply to each.
//!
//! It prints a host call as `? BINDING/NAMESPACE/OPERATION PAYLOAD`, and reads `ok PAYLOAD` or `error TEXT` in answer.

use std::error::Error;
use std::{env, fs, io};

use wapc::WapcHost;
use wasmtime_provider::WasmtimeEngineProviderBuilder;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<()> {
    let policy = fs::read(env::args().nth(1).ok_or("give the policy's path")?)?;
    let provider = WasmtimeEngineProviderBuilder::new().module_bytes(&policy).build()?;
    let host = WapcHost::new(Box::new(provider), Some(Box::new(pass_on)))?;
    while let Some((operation, payload)) = read_line()? {
        let reply = host.call(&operation, payload.as_bytes())?;
        println!("{}", String::from_utf8(reply)?);
    }
    Ok(())
}

fn pass_on(_host: u64, binding: &str, namespace: &str, operation: &str, payload: &[u8]) -> Result<Vec<u8>> {
    println!("? {binding}/{namespace}/{operation} {}", str::from_utf8(payload)?);
    let (outcome, text) = read_line()?.ok_or("a host call got no answer")?;
    if outcome == "ok" { Ok(text.into()) } else { Err(text.into()) }
}

/// Its first word, and the rest.
fn read_line() -> Result<Option<(String, String)>> {
    let line = io::stdin().lines().next().transpose()?;
    Ok(line.map(|line| {
        let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
        (word.into(), rest.into())
    }))
}
