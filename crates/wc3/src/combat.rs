//! What the game does with an order to attack: `scan`, `acquire`, `attack`, `hit`, `wound` and `death`, in that order.

mod acquire;
mod attack;
mod death;
mod ending;
mod experience;
mod hit;
mod leash;
mod missile;
mod scan;
mod settled;
mod spread;
mod strike;
mod wound;

pub(crate) use acquire::SECOND_THOUGHT;
pub(crate) use spread::band;
pub(crate) use wound::Damage;
