//! `timer MODULE POLICY`: times admission in Wasmtime, a batch at a time, for benches/engines.mjs.
//!
//! It answers each line `{"door", "payload", "count", "lists"?}` with `{"nanoseconds", "reply", "memory"}`.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use std::time::Instant;
use std::{env, fs, io};

use serde::Deserialize;
use serde_json::json;
use wapc::{HostCallback, WapcHost};
use wasmtime_provider::WasmtimeEngineProviderBuilder;
use wasmtime_provider::wasmtime::{Engine, Linker, Memory, Module, Store, TypedFunc};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Batch {
    door: Door,
    payload: String,
    count: usize,
    /// For each kind, the reply to a call that lists it.
    #[serde(default)]
    lists: HashMap<String, String>,
}

#[derive(Deserialize)]
struct ListRequest {
    kind: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Door {
    Plain,
    Wapc,
}

struct PlainAbi {
    store: Store<()>,
    memory: Memory,
    alloc: TypedFunc<u32, u32>,
    call: TypedFunc<(u32, u32), u64>,
    free: TypedFunc<(u32, u32), ()>,
}

impl PlainAbi {
    fn new(wasm: &[u8]) -> Result<Self> {
        let engine = Engine::default();
        let module = Module::new(&engine, wasm)?;
        let mut store = Store::new(&engine, ());
        let mut linker = Linker::new(&engine);
        linker.define_unknown_imports_as_traps(&module)?;
        let instance = linker.instantiate(&mut store, &module)?;
        let memory = instance.get_memory(&mut store, "memory");
        Ok(Self {
            memory: memory.ok_or("the module exports no memory")?,
            alloc: instance.get_typed_func(&mut store, "netvet_alloc")?,
            call: instance.get_typed_func(&mut store, "netvet_call")?,
            free: instance.get_typed_func(&mut store, "netvet_free")?,
            store,
        })
    }

    fn call(&mut self, request: &[u8]) -> Result<Vec<u8>> {
        let store = &mut self.store;
        let request_len = u32::try_from(request.len())?;
        let request_at = self.alloc.call(&mut *store, request_len)?;
        self.memory.write(&mut *store, request_at as usize, request)?;
        let packed = self.call.call(&mut *store, (request_at, request_len))?;
        let (reply_at, reply_len) = ((packed >> 32) as u32, packed as u32);
        let reply = self.memory.data(&*store)[reply_at as usize..][..reply_len as usize].to_vec();
        self.free.call(&mut *store, (request_at, request_len))?;
        self.free.call(&mut *store, (reply_at, reply_len))?;
        Ok(reply)
    }
}

fn answer_from(lists: Arc<HashMap<String, String>>) -> Box<HostCallback> {
    Box::new(move |_, _, _, _, payload| {
        let ListRequest { kind } = serde_json::from_slice(payload)?;
        Ok(lists.get(&kind).map_or(r#"{"items": []}"#, String::as_str).into())
    })
}

fn main() -> Result<()> {
    let read = |index| -> Result<_> { Ok(fs::read(env::args().nth(index).ok_or("give two paths")?)?) };
    let mut plain = PlainAbi::new(&read(1)?)?;
    let policy = WasmtimeEngineProviderBuilder::new().module_bytes(&read(2)?).build_pre()?;

    for line in io::stdin().lines() {
        let batch: Batch = serde_json::from_str(&line?)?;
        let payload = batch.payload.as_bytes();
        let lists = Arc::new(batch.lists);
        let mut nanoseconds = Vec::with_capacity(batch.count);
        let mut reply = Vec::new();
        for _ in 0..batch.count {
            let start = Instant::now();
            reply = match batch.door {
                Door::Plain => plain.call(payload)?,
                // Kubewarden's policy server makes a new instance for every request.
                Door::Wapc => {
                    let host = WapcHost::new(Box::new(policy.rehydrate(None)?), Some(answer_from(lists.clone())))?;
                    host.call("validate", payload)?
                }
            };
            nanoseconds.push(start.elapsed().as_nanos());
        }
        let reply = String::from_utf8(reply)?;
        let memory = plain.memory.data_size(&plain.store);
        println!("{}", json!({ "nanoseconds": nanoseconds, "reply": reply, "memory": memory }));
    }
    Ok(())
}
