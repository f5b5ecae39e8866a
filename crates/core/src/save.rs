//! The envelope of everything stored as bytes: its kind, its format version and a checksum.

mod layout;
mod named;
mod step;
mod survey;

pub use named::{NamedFormat, sound};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use step::Step;
pub use survey::{Place, all_numbers};
use xxhash_rust::xxh3::xxh3_64;

use crate::Problem;

/// The bytes of the version and the checksum.
const AFTER_KIND: usize = 12;

/// One kind of thing that is stored compactly, with no names. Raise `version` whenever its shape changes.
///
/// What must outlive such a change needs a [`NamedFormat`].
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// As messages call it, such as "real-time battle".
    pub kind: &'static str,
    pub version: u32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SaveError {
    #[error("this is not a saved {0}")]
    WrongKind(&'static str),
    #[error(
        "the saved {kind} has format {found}, and this warmath reads format {known}: upgrade warmath"
    )]
    Newer { kind: &'static str, found: u32, known: u32 },
    /// Its checksum is wrong, or it is cut short.
    #[error("the saved {0} is damaged")]
    Damaged(&'static str),
    /// It is as it was written, but that was by a forger or by another version.
    #[error("this warmath cannot use the saved {kind}, which has format {version}: {cause}")]
    Unusable { kind: &'static str, version: u32, cause: String },
}

impl From<SaveError> for Problem {
    fn from(error: SaveError) -> Self {
        Self::new(error)
    }
}

impl Format {
    /// `value` must not use serde's tagged, flattened or skipped-if forms, which postcard cannot read back.
    pub fn save(self, value: &impl Serialize) -> Vec<u8> {
        self.seal(&encode(value))
    }

    pub fn open<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, SaveError> {
        self.open_if(bytes, |_| true)
    }

    /// The checksum catches accidents, but anyone can work out a new one. So state that the rules take
    /// on trust is opened only if it is sound, as [`all_numbers`] helps to tell.
    pub fn open_if<T: DeserializeOwned>(
        self,
        bytes: &[u8],
        is_sound: impl FnOnce(&T) -> bool,
    ) -> Result<T, SaveError> {
        let (version, body) = self.unseal(bytes)?;
        let opened = if version < self.version {
            Err(Problem::new(format!("it reads only format {}", self.version)))
        } else {
            postcard::from_bytes(body).map_err(Problem::new).and_then(|it| sound(it, is_sound))
        };
        opened.map_err(|cause| self.unusable(version, cause))
    }

    fn seal(self, body: &[u8]) -> Vec<u8> {
        [self.magic().as_bytes(), &self.version.to_le_bytes(), &xxh3_64(body).to_le_bytes(), body]
            .concat()
    }

    /// The version and body of an intact save, of this version or an older one.
    pub fn unseal(self, bytes: &[u8]) -> Result<(u32, &[u8]), SaveError> {
        let Self { kind, version } = self;
        let rest = bytes.strip_prefix(self.magic().as_bytes()).ok_or(SaveError::WrongKind(kind))?;
        let (found, rest) = rest.split_first_chunk().ok_or(SaveError::Damaged(kind))?;
        let (checksum, body) = rest.split_first_chunk().ok_or(SaveError::Damaged(kind))?;
        match u32::from_le_bytes(*found) {
            found if found > version => Err(SaveError::Newer { kind, found, known: version }),
            found @ 1.. if u64::from_le_bytes(*checksum) == xxh3_64(body) => Ok((found, body)),
            _ => Err(SaveError::Damaged(kind)),
        }
    }

    fn unusable(self, version: u32, cause: Problem) -> SaveError {
        SaveError::Unusable { kind: self.kind, version, cause: cause.to_string() }
    }

    /// Whether the bytes say that they are of this kind, in any version.
    pub fn is_kind_of(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.magic().as_bytes())
    }

    fn magic(self) -> String {
        format!("warmath {}\n", self.kind)
    }
}

/// A hash of the whole of `value` that is the same on every target.
pub fn hash(value: &impl Serialize) -> u64 {
    xxh3_64(&encode(value))
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("state is plain data")
}

#[cfg(test)]
mod tests {
    use super::*;

    const DUEL: Format = Format { kind: "duel", version: 1 };

    #[test]
    fn a_save_opens_whole() {
        assert_eq!(DUEL.open(&DUEL.save(&(7u32, 0.1f64))), Ok((7u32, 0.1f64)));
    }

    #[test]
    fn any_changed_or_missing_byte_is_refused() {
        let saved = DUEL.save(&(7u32, 0.1f64));
        for index in 0..saved.len() {
            let mut changed = saved.clone();
            changed[index] ^= 1;
            assert!(DUEL.open::<(u32, f64)>(&changed).is_err());
            assert!(DUEL.open::<(u32, f64)>(&saved[..index]).is_err());
        }
    }

    #[test]
    fn a_newer_save_says_so() {
        let saved = Format { version: 2, ..DUEL }.save(&7u32);
        assert_eq!(
            DUEL.open::<u32>(&saved),
            Err(SaveError::Newer { kind: "duel", found: 2, known: 1 })
        );
    }

    #[test]
    fn an_older_save_is_not_called_damaged() {
        let error = Format { version: 2, ..DUEL }.open::<u32>(&DUEL.save(&7u32)).unwrap_err();
        assert!(matches!(error, SaveError::Unusable { version: 1, .. }));
    }
}
