//! The door for JavaScript: plain objects in and out.

mod abi;

use js_sys::{Array, JSON, JsString, Object, Reflect, Uint8Array};
use netvet::api::{self, Error, Json};
use wasm_bindgen::prelude::*;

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
}

/// Runs an operation, and returns `{result}` or `{error}`.
#[wasm_bindgen]
pub fn run(op: &str, args: JsValue) -> Result<JsValue, JsValue> {
    // Set here, since the plain ABI must never reach an import.
    console_error_panic_hook::set_once();
    let reply = api::reply(arguments(&args).and_then(|args| api::run(op, args)));
    JSON::parse(&reply.to_text())
}

/// JSON text in, JSON text out.
#[wasm_bindgen]
pub fn call(request: JsString) -> String {
    console_error_panic_hook::set_once();
    text(&request, &mut 0).map_or_else(|error| api::reply(Err(error)).to_text(), |request| api::call(&request))
}

/// The inputs can be huge, so they are lifted out and cross as bytes. The rest crosses as JSON.
fn arguments(args: &JsValue) -> Result<Json, Error> {
    if !args.is_object() || Array::is_array(args) {
        return Ok(Json::Null);
    }
    // The usual call, on every keystroke.
    if let Some(input) = args.unchecked_ref::<Sources>().input().dyn_ref::<JsString>()
        && Object::keys::<JsValue>(args.unchecked_ref()).length() == 1
    {
        return Ok(Json::Object(vec![("input".into(), Json::String(text(input, &mut 0)?))]));
    }
    let (rest, mut size) = (copy(args), 0);
    let mut inputs = vec![lift(&rest, &mut size)?];
    if let Some(files) = get(&rest, "files").dyn_ref::<Array>() {
        let copies = Array::new();
        for file in files.iter() {
            let file = copy(&file);
            inputs.push(lift(&file, &mut size)?);
            copies.push(&file);
        }
        _ = Reflect::set(&rest, &"files".into(), &copies);
    }
    // As JSON text, a request has the meaning that it has in every other host: a date is a string, and `undefined`
    // is absent and not `null`.
    let mut args = api::parse(&text(&stringify(&rest)?, &mut size)?)?;
    let mut files = args.take("files");
    let of_files = if let Some(Json::Array(files)) = &mut files { &mut files[..] } else { &mut [] };
    for (holder, lifted) in [&mut args].into_iter().chain(of_files).zip(inputs) {
        lifted.into_iter().for_each(|(key, input)| holder.set(&[key], input));
    }
    files.into_iter().for_each(|files| args.set(&["files"], files));
    Ok(args)
}

fn get(object: &JsValue, key: &str) -> JsValue {
    Reflect::get(object, &key.into()).unwrap_or(JsValue::UNDEFINED)
}

fn copy(object: &JsValue) -> Object {
    Object::assign(&Object::new(), object.unchecked_ref())
}

/// Takes `input` and `old` out of the object. `size` counts the bytes taken so far.
fn lift(holder: &Object, size: &mut usize) -> Result<Vec<(&'static str, Json)>, Error> {
    let mut lifted = Vec::new();
    for key in ["input", "old"] {
        let value = get(holder, key);
        let input = if let Some(string) = value.dyn_ref::<JsString>() {
            Json::String(text(string, size)?)
        } else if js_sys::ArrayBuffer::is_view(&value) {
            Json::String(bytes(value.unchecked_ref(), size)?)
        } else if value.is_object() {
            let objects = if Array::is_array(&value) { value.unchecked_into() } else { Array::of1(&value) };
            api::parsed_input(|separator| {
                let documents = Array::new();
                objects.iter().try_for_each(|object| stringify(&object).map(|json| _ = documents.push(&json)))?;
                text(&documents.join(separator), size)
            })?
        } else {
            continue;
        };
        _ = Reflect::delete_property(holder, &key.into());
        lifted.push((key, input));
    }
    Ok(lifted)
}

fn stringify(value: &JsValue) -> Result<JsString, Error> {
    JSON::stringify(value).map_err(|_| {
        Error::bad_arguments("the arguments are not JSON data: they hold a cycle or a BigInt, or are too large")
    })
}

fn text(string: &JsString, size: &mut usize) -> Result<String, Error> {
    // The generated glue copies a string one character at a time, which is quicker only for a short one.
    const SHORT: u32 = 2048;
    if string.length() < SHORT {
        return Ok(string.into());
    }
    Error::check_size(*size + string.length() as usize)?;
    bytes(&TextEncoder::new().encode(string), size)
}

fn bytes(array: &Uint8Array, size: &mut usize) -> Result<String, Error> {
    *size = size.saturating_add(array.length() as usize);
    Error::check_size(*size)?;
    String::from_utf8(array.to_vec()).map_err(|_| Error::bad_arguments("the bytes are not UTF-8: decode them first"))
}
