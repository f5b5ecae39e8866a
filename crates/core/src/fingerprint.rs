//! Tells apart builds that may play one scenario differently.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::save::hash;

/// Names the code that plays a scenario. Results are pooled only where it is the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Such as `warmath-wc3`.
    pub name: String,
    /// Changes whenever battles may have.
    pub digest: u64,
}

/// The [`Fingerprint`] of the calling crate, whose build script calls `warmath_fingerprint::emit`.
#[macro_export]
macro_rules! fingerprint {
    () => {
        $crate::Fingerprint::new(
            env!("CARGO_PKG_NAME"),
            &(env!("CARGO_PKG_VERSION"), env!("WARMATH_SOURCES")),
        )
    };
}

impl Fingerprint {
    /// `code` is whatever decides the battles, apart from this crate's dice, which are added here.
    pub fn new(name: &str, code: &impl Serialize) -> Self {
        Self { name: name.into(), digest: hash(&(env!("WARMATH_SOURCES"), code)) }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {:016x}", self.name, self.digest)
    }
}
