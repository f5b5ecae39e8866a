//! How text, bytes and failures cross to the caller and back.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;
use serde::de::DeserializeOwned;
use warmath::Error;
use warmath::core::{Path, Problem};

/// How every failure begins, and no other reply.
pub const FAILURE: &str = r#"{"error":"#;

/// Bytes that the caller may hold for a while. Their length goes before them, and a zero after.
pub struct Buffer(Box<[u8]>);

impl Buffer {
    const HEADER: usize = size_of::<usize>();

    pub fn zeroed(length: usize) -> Self {
        let mut whole = vec![0; length.saturating_add(Self::HEADER + 1)];
        whole[..Self::HEADER].copy_from_slice(&length.to_ne_bytes());
        Self(whole.into())
    }

    pub fn holding(bytes: &[u8]) -> Self {
        let mut buffer = Self::zeroed(bytes.len());
        buffer.0[Self::HEADER..][..bytes.len()].copy_from_slice(bytes);
        buffer
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[Self::HEADER..self.0.len() - 1]
    }

    pub fn lend(self) -> *mut u8 {
        Box::into_raw(self.0).cast::<u8>().wrapping_add(Self::HEADER)
    }

    /// `lent` is null, or comes from [`Buffer::lend`] and has not been taken back.
    pub unsafe fn take_back(lent: *mut u8) -> Option<Self> {
        (!lent.is_null()).then(|| unsafe {
            let start = lent.sub(Self::HEADER);
            let length = Self::HEADER + start.cast::<usize>().read_unaligned() + 1;
            Self(Box::from_raw(std::ptr::slice_from_raw_parts_mut(start, length)))
        })
    }
}

fn is_null(name: &str) -> Problem {
    Problem::new(format!("`{name}` is a null pointer"))
}

pub unsafe fn text<'a>(name: &str, text: *const c_char) -> Result<&'a str, Problem> {
    let text =
        (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }).ok_or_else(|| is_null(name))?;
    text.to_str().map_err(|error| Problem::new(format!("`{name}` is not UTF-8: {error}")))
}

/// A slip in a key gets a suggestion, as in a scenario file.
pub unsafe fn json<T: DeserializeOwned>(name: &str, json: *const c_char) -> Result<T, Error> {
    let value = serde_json::from_str(unsafe { text(name, json) }?.trim_start_matches('\u{feff}'))
        .map_err(|error| Problem::new(format!("`{name}` is not JSON: {error}")))?;
    Ok(warmath::core::read(&value, &Path::default())?)
}

pub unsafe fn slice<'a>(name: &str, start: *const u8, length: usize) -> Result<&'a [u8], Problem> {
    (!start.is_null())
        .then(|| unsafe { std::slice::from_raw_parts(start, length) })
        .ok_or_else(|| is_null(name))
}

/// A place for a result. It holds `blank` if the call goes on to fail.
pub unsafe fn out<'a, T>(name: &str, place: *mut T, blank: T) -> Result<&'a mut T, Problem> {
    let place = unsafe { place.cast::<std::mem::MaybeUninit<T>>().as_mut() };
    Ok(place.ok_or_else(|| is_null(name))?.write(blank))
}

/// Returns null if `work` succeeds.
pub fn done(work: impl FnOnce() -> Result<(), Error>) -> *mut c_char {
    guarded(|| work().map(|()| None))
}

pub fn reply<T: Serialize>(work: impl FnOnce() -> Result<T, Error>) -> *mut c_char {
    guarded(|| Ok(Some(serde_json::to_string(&work()?).expect("a reply is plain data"))))
}

/// For JSON that is laid out as the command prints it.
pub fn pretty(work: impl FnOnce() -> Result<serde_json::Result<String>, Error>) -> *mut c_char {
    guarded(|| Ok(Some(work()?.expect("an answer is plain data") + "\n")))
}

/// Turns an error, and a panic too, into a reply.
pub fn guarded(work: impl FnOnce() -> Result<Option<String>, Error>) -> *mut c_char {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Problem::new(format!("a fault in warmath: {}", cause.unwrap_or("a panic"))).into())
    });
    let failure =
        |error: Error| serde_json::json!({ "error": error.to_string(), "problems": error });
    let text = result.unwrap_or_else(|error| Some(failure(error).to_string()));
    text.map_or(std::ptr::null_mut(), |text| Buffer::holding(text.as_bytes()).lend().cast())
}
