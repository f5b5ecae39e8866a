//! The formats of MUD saves, and how each becomes the next.
//!
//! To rename, remove or reshape a stored field, add a migration at the end. Paths start at `scenario`,
//! `state`, `tally` or `course`, and both of the first two hold a `book`.

use serde_json::{Value, json};
use warmath_core::save::NamedFormat;
use warmath_core::save::Step::{self, Change, Remove};

pub(crate) const WORLD: NamedFormat = NamedFormat {
    kind: "MUD world",
    first_layout: include_str!("stored/format-1.json"),
    migrations: &[FROM_FORMAT_1],
};
pub(crate) const SCENARIO: NamedFormat = NamedFormat { kind: "MUD scenario", ..WORLD };
pub(crate) const BATTLE: NamedFormat = NamedFormat { kind: "MUD battle", ..WORLD };
pub(crate) const LIVE_BATTLE: NamedFormat = NamedFormat { kind: "live MUD battle", ..WORLD };

const FROM_FORMAT_1: &[Step] = &[
    Remove("*.book.word_ids"),
    Remove("state.rooms.*.players"),
    Change("state.timers.waiting.*.due", seconds_from_bits),
];

fn seconds_from_bits(due: &mut Value) -> Option<()> {
    due.as_u64().map(|bits| *due = json!(f64::from_bits(bits)))
}
