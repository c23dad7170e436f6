//! The door for Kubewarden: a waPC policy over the `admit` operation.

mod cluster;
mod mask;

use netvet_engine::{
    self as api, AdmissionRequest, AdmissionResponse, AdmitArgs, Engine, Error, Live, Lookup, LookupsArgs, Objects,
    Sources,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wapc_guest::{CallResult, register_function};

static ENGINE: Engine = Engine::new(netvet_resolvers::ALL);

/// Faster than the standard one.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

const SETTINGS_VERSION: u32 = 1;

/// A request that any sound settings can judge.
const TRIAL: &str = r#"{"uid": "settings", "operation": "CREATE", "object": {"apiVersion": "v1", "kind": "Service"}}"#;

type Lister = fn(&Lookup) -> Result<Objects, Error>;

#[derive(Deserialize)]
struct ValidationRequest {
    request: AdmissionRequest,
    settings: Option<Settings>,
}

/// Absent or empty means defaults.
#[derive(Default, Deserialize)]
#[serde(expecting = "a map of settings")]
struct Settings {
    version: Option<u32>,
    context: Option<Sources>,
    /// Whether to read the cluster.
    live: Option<bool>,
    /// The options, under their own names.
    #[serde(flatten)]
    options: Map<String, Value>,
}

#[derive(Serialize)]
struct ValidationResponse {
    accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<Vec<String>>,
}

#[derive(Serialize)]
struct SettingsResponse {
    valid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

#[expect(unsafe_code, reason = "the host calls it by name")]
#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", |_| Ok(br#""v1""#.to_vec()));
}

fn validate(payload: &[u8]) -> CallResult {
    let judge = |ValidationRequest { request, settings }| admit(request, settings, cluster::list);
    let response = match decode(payload).and_then(judge) {
        Ok(AdmissionResponse { allowed, status, warnings, .. }) => {
            let (code, message) = status.map(|status| (status.code, status.message)).unzip();
            ValidationResponse { accepted: allowed, code, message, warnings }
        }
        Err(error) => ValidationResponse {
            accepted: false,
            code: Some(500),
            message: Some(format!("netvet could not check this request: {error}")),
            warnings: None,
        },
    };
    Ok(serde_json::to_vec(&response)?)
}

/// Settings are good when a request can be judged with them, whatever the verdict, and whatever the cluster holds.
fn validate_settings(payload: &[u8]) -> CallResult {
    let try_out = |settings| admit(decode(TRIAL.as_bytes())?, settings, |_| Ok(Objects::default()));
    let error = decode(payload).and_then(try_out).err();
    Ok(serde_json::to_vec(&SettingsResponse { valid: error.is_none(), message: error.map(|error| error.message) })?)
}

fn decode<T: DeserializeOwned>(payload: &[u8]) -> Result<T, Error> {
    api::decode_text(api::request_text(payload)?)
}

fn admit(request: AdmissionRequest, settings: Option<Settings>, list: Lister) -> Result<AdmissionResponse, Error> {
    let Settings { version, context, live, options } = settings.unwrap_or_default();
    let is_empty = version.is_none() && context.is_none() && live.is_none() && options.is_empty();
    if !is_empty && version != Some(SETTINGS_VERSION) {
        return Err(Error::bad_arguments(format!("settings must have `version: {SETTINGS_VERSION}`")));
    }
    let options = Value::from(options);
    let live = if live == Some(true) { Some(look_up(&request, &options, list)?) } else { None };
    api::admit(ENGINE, AdmitArgs { request, context, live, options: api::decode(options)? })
}

fn look_up(request: &AdmissionRequest, options: &Value, list: Lister) -> Result<Live, Error> {
    let wanted = api::lookups(LookupsArgs { request: request.clone(), options: api::decode(options.clone())? })?;
    wanted.lookups.iter().map(|lookup| Ok((lookup.resource.into(), list(lookup)?))).collect()
}
