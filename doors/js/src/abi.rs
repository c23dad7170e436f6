//! The plain ABI, for any WebAssembly host. These functions never call an import.

use crate::ENGINE;
use netvet_engine as api;

/// A buffer of `len` bytes for a request. Past the limit on input, the call is refused without reading it.
#[unsafe(no_mangle)]
pub extern "C" fn netvet_alloc(len: usize) -> *mut u8 {
    Box::into_raw(Box::<[u8]>::new_uninit_slice(len)).cast()
}

/// Answers the JSON request in the buffer. The reply's pointer is in the high 32 bits, and its length in the low.
///
/// # Safety
/// `ptr` must be a buffer from `netvet_alloc` whose first `len` bytes are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netvet_call(ptr: *const u8, len: usize) -> u64 {
    // SAFETY: the caller vouches for the buffer.
    let request = unsafe { std::slice::from_raw_parts(ptr, len) };
    let reply = match api::request_text(request) {
        Ok(request) => ENGINE.call(request),
        Err(error) => error.reply(),
    };
    let reply = reply.into_bytes().into_boxed_slice();
    let len = reply.len() as u64;
    (Box::into_raw(reply).cast::<u8>() as u64) << 32 | len
}

/// Frees a request or a reply.
///
/// # Safety
/// `ptr` and `len` must be those of a buffer from `netvet_alloc` or `netvet_call`, which is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netvet_free(ptr: *mut u8, len: usize) {
    // SAFETY: both kinds of buffer are boxed slices of exactly this length.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(ptr.cast::<std::mem::MaybeUninit<u8>>(), len)) });
}
