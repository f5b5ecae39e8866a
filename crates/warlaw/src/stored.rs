//! The formats of War Law saves, and how each becomes the next.
//!
//! To rename, remove or reshape a stored field or a key of a scenario, add a migration at the end. Every
//! scenario is at `**.scenario`, and a referee's positions are under `history`.

use warmath_core::save::NamedFormat;

pub(crate) const BATTLE: NamedFormat = NamedFormat {
    kind: "War Law battle",
    first_layout: r#"{ "War Law battle": { "actions": "json" }, "War Law scenario": { "scenario": "json" } }"#,
    // Format 1 named its fields already. Its battles hold no positions, so the referee replays them.
    migrations: &[&[]],
};
pub(crate) const SCENARIO: NamedFormat = NamedFormat { kind: "War Law scenario", ..BATTLE };
