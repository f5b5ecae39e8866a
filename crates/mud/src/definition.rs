//! Fighters, items and abilities as a scenario file writes them.

mod effect;
mod item;
mod mob_proc;
mod shapes;
mod unit;

pub use effect::{Ability, Boon, BoonClass, BoonKind, Effect, OverTime, Proc, Target};
pub use item::{Armor, Item, Slot, Weapon};
pub use mob_proc::{MobProc, Severity};
pub use shapes::{Choice, Level, NameOr, Skills};
pub use unit::{CoinDrop, LootDrop, Role, Unit};

/// The highest level of a fighter. Past it, experience outgrows a 64-bit integer.
pub const HIGHEST_LEVEL: f64 = 150.0;

/// The largest size of a vital, a damage figure or a defense.
const LARGEST: f64 = 1e9;
