use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use warmath_core::Problem;

use super::Files;

const MOST_BYTES: u64 = 64 << 20;

/// A text file, and how it was saved.
pub struct Text {
    pub text: String,
    file: PathBuf,
    encoding: &'static Encoding,
    has_mark: bool,
}

impl Text {
    /// A file in UTF-8, in the UTF-16 that its byte-order mark names, or in a Windows code page.
    pub fn read(files: &(impl Files + ?Sized), file: &Path) -> Result<Self, Problem> {
        /// A few accents fit many code pages. Naming a western domain settles that for Windows-1252.
        const WESTERN: Option<&[u8]> = Some(b"fr");
        let bytes = files.read_up_to(file, MOST_BYTES)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        let (text, encoding, is_broken) =
            detector.guess(WESTERN, Utf8Detection::Allow).decode(&bytes);
        if is_broken {
            let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
            let (file, line) = (file.display(), line.unwrap_or_default() + 1);
            let message = format!("line {line} of `{file}` is not {} text", encoding.name());
            return Err(Problem::new(message).help("save the file with the UTF-8 encoding"));
        }
        let has_mark = Encoding::for_bom(&bytes).is_some();
        Ok(Self { text: text.into_owned(), file: file.into(), encoding, has_mark })
    }

    /// The text as it now stands, saved as the file was.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Problem> {
        let text = format!("{}{}", if self.has_mark { "\u{feff}" } else { "" }, self.text);
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let order = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(order).collect());
        }
        let (bytes, _, is_lossy) = self.encoding.encode(&text);
        if is_lossy {
            let (file, encoding) = (self.file.display(), self.encoding.name());
            let message =
                format!("`{file}` is {encoding} text, which lacks a letter of the new value");
            return Err(Problem::new(message).help("save the file with the UTF-8 encoding"));
        }
        Ok(bytes.into_owned())
    }
}
