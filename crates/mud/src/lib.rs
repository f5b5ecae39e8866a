//! Oxidus MUD combat. Comments cite the numbered rules of `docs/rules/mud.md`.
//!
//! A [`World`] is the live game: a host gives it time and [`Command`]s, and hears [`Event`]s. [`Mud`] is
//! the [`Ruleset`](warmath_core::Ruleset), whose simulated battles are played on that same world.
//!
//! ```
//! use warmath_mud::{Command, Event, Mud, Room, World};
//!
//! let book = Mud::new().catalog(&serde_json::json!({}))?.book()?;
//! let (squire, rat) = (book.kind("squire").unwrap(), book.kind("cellar_rat").unwrap());
//! let mut world = World::new(book, 1, Vec::new());
//! let cellar = world.add_room(Room::default());
//! let (squire, rat) = (world.spawn(squire, cellar), world.spawn(rat, cellar));
//!
//! world.command(squire, Command::Attack(rat))?;
//! world.run_until(120.0);
//! assert!(world.sink.contains(&Event::Died { fighter: rat, killer: Some(squire) }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod book;
mod catalog;
pub mod definition;
pub mod events;
pub mod fighter;
mod opened;
mod roll;
mod ruleset;
mod settings;
pub mod sim;
mod stored;
mod world;

pub use book::Book;
pub use catalog::{Catalog, Library, Remark};
pub use events::{Event, Sink};
pub use fighter::{Fighter, FighterId, Vital};
pub use ruleset::Mud;
pub use settings::{MobKeys, Preset, Rates, Revision, Settings, ThreatRule};
pub use world::*;
