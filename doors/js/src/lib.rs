//! The door for JavaScript: plain objects in and out.

#[expect(unsafe_code, reason = "the host passes raw buffers")]
mod abi;

use js_sys::{Array, JSON, JsString, Object, Reflect, Uint8Array};
use netvet_engine::{self as api, Engine, Error};
use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;

static ENGINE: Engine = if cfg!(feature = "documents") {
    Engine::for_documents(netvet_resolvers::DOCUMENTS)
} else {
    Engine::new(netvet_resolvers::ALL)
};

/// Smaller and faster than the standard one.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
extern "C" {
    type Sources;
    #[wasm_bindgen(method, getter)]
    fn input(this: &Sources) -> JsValue;

    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsString) -> Uint8Array;
    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &JsString, buffer: &mut [u8]) -> Encoded;

    type Encoded;
    #[wasm_bindgen(method, getter)]
    fn read(this: &Encoded) -> u32;
    #[wasm_bindgen(method, getter)]
    fn written(this: &Encoded) -> usize;
}

/// Runs an operation, and returns `{result}` or `{error}`.
#[wasm_bindgen]
pub fn run(op: &str, args: JsValue) -> Result<JsValue, JsValue> {
    // Set here, since the plain ABI must never reach an import.
    console_error_panic_hook::set_once();
    let reply = match arguments(&args) {
        Ok(args) => ENGINE.run(op, args),
        Err(error) => error.reply(),
    };
    JSON::parse(&reply)
}

/// JSON text in, JSON text out.
#[wasm_bindgen]
pub fn call(request: JsString) -> String {
    console_error_panic_hook::set_once();
    match text(&request, &mut 0) {
        Ok(request) => ENGINE.call(&request),
        Err(error) => error.reply(),
    }
}

/// How far the module's memory has grown.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> f64 {
    const PAGE_BYTES: f64 = 65536.0;
    std::arch::wasm32::memory_size::<0>() as f64 * PAGE_BYTES
}

/// The inputs can be huge, so they are lifted out and cross as bytes. The rest crosses as JSON.
fn arguments(args: &JsValue) -> Result<Value, Error> {
    if !args.is_object() || Array::is_array(args) {
        return Ok(Value::Null);
    }
    // The usual call, on every keystroke.
    if let Some(input) = args.unchecked_ref::<Sources>().input().dyn_ref::<JsString>()
        && Object::keys::<JsValue>(args.unchecked_ref()).length() == 1
    {
        return Ok(Value::from_iter([("input", text(input, &mut 0)?)]));
    }
    let (rest, mut size) = (copy(args), 0);
    let lifted = lift(&rest, &mut size)?;
    let mut lifted_of_files = Vec::new();
    if let Some(files) = get(&rest, "files").dyn_ref::<Array>() {
        let copies = Array::new();
        for file in files.iter() {
            let file = copy(&file);
            lifted_of_files.push(lift(&file, &mut size)?);
            copies.push(&file);
        }
        set(&rest, "files", &copies);
    }
    // As JSON text, a request has the meaning that it has in every other host: a date is a string, and `undefined`
    // is absent and not `null`.
    let mut args = api::parse(&text(&stringify(&rest)?, &mut size)?)?;
    put_back(&mut args, lifted);
    if let Some(Value::Array(files)) = args.get_mut("files") {
        for (file, lifted) in files.iter_mut().zip(lifted_of_files) {
            put_back(file, lifted);
        }
    }
    Ok(args)
}

/// Takes `input` and `old` out of the object, as text. `size` counts the bytes taken so far.
fn lift(holder: &Object, size: &mut usize) -> Result<Map<String, Value>, Error> {
    let mut lifted = Map::new();
    for key in ["input", "old"] {
        let value = get(holder, key);
        let input = if let Some(string) = value.dyn_ref::<JsString>() {
            text(string, size)?
        } else if js_sys::ArrayBuffer::is_view(&value) {
            bytes(value.unchecked_ref(), size)?
        } else if value.is_object() {
            if key == "input" {
                lifted.insert("parsed".into(), true.into());
            }
            text(&documents(value)?, size)?
        } else {
            continue;
        };
        set(holder, key, &JsValue::UNDEFINED);
        lifted.insert(key.into(), input.into());
    }
    Ok(lifted)
}

fn put_back(holder: &mut Value, lifted: Map<String, Value>) {
    if let Value::Object(holder) = holder {
        holder.extend(lifted);
    }
}

/// An object, or each of an array, as a document of one stream.
fn documents(value: JsValue) -> Result<JsString, Error> {
    let objects: Array = if Array::is_array(&value) { value.unchecked_into() } else { Array::of1(&value) };
    let documents: Array = objects.iter().map(|object| stringify(&object)).collect::<Result<_, _>>()?;
    Ok(documents.join(api::DOCUMENT_SEPARATOR))
}

fn set(copy: &Object, key: &str, value: &JsValue) {
    Reflect::set(copy, &key.into(), value).expect("a copy is a plain object");
}

fn get(object: &JsValue, key: &str) -> JsValue {
    Reflect::get(object, &key.into()).unwrap_or(JsValue::UNDEFINED)
}

fn copy(object: &JsValue) -> Object {
    Object::assign(&Object::new(), object.unchecked_ref())
}

fn stringify(value: &JsValue) -> Result<JsString, Error> {
    JSON::stringify(value).map_err(|_| {
        Error::bad_arguments("the arguments are not JSON data: they hold a cycle or a BigInt, or are too large")
    })
}

fn text(string: &JsString, size: &mut usize) -> Result<String, Error> {
    // The generated glue copies a string one character at a time, which is quicker only for a short one.
    const SHORT: usize = 2048;
    let length = string.length() as usize;
    if length < SHORT {
        return Ok(string.into());
    }
    Error::check_size(*size + length)?;
    // Text that is nearly all ASCII is written straight into the module's memory.
    let (encoder, mut buffer) = (TextEncoder::new(), vec![0; length + length / 64]);
    let encoded = encoder.encode_into(string, &mut buffer);
    if (encoded.read() as usize) < length {
        drop(buffer);
        return bytes(&encoder.encode(string), size);
    }
    buffer.truncate(encoded.written());
    count(buffer.len(), size)?;
    utf8(buffer)
}

fn bytes(array: &Uint8Array, size: &mut usize) -> Result<String, Error> {
    count(array.length() as usize, size)?;
    utf8(array.to_vec())
}

fn count(bytes: usize, size: &mut usize) -> Result<(), Error> {
    *size = size.saturating_add(bytes);
    Error::check_size(*size)
}

fn utf8(bytes: Vec<u8>) -> Result<String, Error> {
    String::from_utf8(bytes).map_err(|_| Error::bad_arguments("the bytes are not UTF-8: decode them first"))
}
