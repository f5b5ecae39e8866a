//! Reads users' own files into definitions: game tables, maps and mob files.
//!
//! Nothing here plays a battle.

pub mod files;
pub mod lpml;
pub mod wc3;
