//! One reader for each of the game's file formats.
//!
//! An error says what is wrong and where in the file; the caller adds which file.

pub mod bytes;
pub mod info;
pub mod lni;
pub mod mpq;
pub mod objects;
pub mod profile;
pub mod records;
pub mod script;
pub mod slk;
pub mod strings;

/// Splits at every CR and LF, so a CRLF leaves an empty line.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\r', b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// The line ending that a text uses. The game's own is CRLF.
fn newline_of(text: &[u8]) -> &'static str {
    if text.contains(&b'\n') && !text.contains(&b'\r') { "\n" } else { "\r\n" }
}
