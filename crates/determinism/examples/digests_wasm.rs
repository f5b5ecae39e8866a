//! The digests as a WebAssembly module, for `digests_wasm.mjs` to print.

#[path = "../src/digests.rs"]
mod digests;

use std::ffi::{CString, c_char};

#[expect(unsafe_code, reason = "the host finds the function by this name")]
#[unsafe(no_mangle)]
pub extern "C" fn warmath_digests() -> *mut c_char {
    CString::new(digests::digests()).expect("digests are text").into_raw()
}
