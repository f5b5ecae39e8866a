//! Brotli makes the site's engine a third smaller than gzip does, but Chromium's `DecompressionStream` lacks it.
//!
//! An instance is used once and dropped, so nothing is freed.
#![cfg(target_family = "wasm")]
#![expect(unsafe_code, reason = "JavaScript's pointers cannot be checked")]

use std::slice::{from_raw_parts, from_raw_parts_mut};

#[unsafe(no_mangle)]
extern "C" fn allocate(length: usize) -> *mut u8 {
    vec![0; length].leak().as_mut_ptr()
}

/// Returns whether the packed bytes filled `into` exactly.
#[unsafe(no_mangle)]
unsafe extern "C" fn unpack(packed: *const u8, length: usize, into: *mut u8, room: usize) -> bool {
    let (mut packed, mut into) =
        unsafe { (from_raw_parts(packed, length), from_raw_parts_mut(into, room)) };
    brotli_decompressor::BrotliDecompress(&mut packed, &mut into).is_ok() && into.is_empty()
}
