//! Thin doors to `api`. Nothing outside this module knows that it runs as WebAssembly.

#[cfg(all(target_arch = "wasm32", not(feature = "kubewarden")))]
mod abi;
#[cfg(all(target_arch = "wasm32", feature = "js"))]
mod js;
#[cfg(feature = "kubewarden")]
mod kubewarden;
