//! Reads users' own files into definitions: game tables, maps and mob files. It also writes
//! changes back into them.
//!
//! Nothing here plays a battle.

pub mod diku;
pub mod files;
pub mod lpml;
pub mod wc3;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A value that was written into a file, as that file's own editor shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stored {
    /// As in "Footman (hfoo)".
    pub object: String,
    /// As in "Stats - Gold Cost".
    pub field: String,
    /// The field's name inside the file, where that differs, as in `ugol`.
    pub code: Option<String>,
    /// Null if it had none.
    pub before: Value,
    pub after: Value,
}
