//! What the game does with an order to cast, and with the buffs and summons that follow.

mod area;
mod aura;
mod buffs;
mod cast;
mod condition;
mod creeps;
mod effect;
mod overfill;
mod summon;
mod swarm;
mod transform;

pub(crate) use area::Line;
pub(crate) use buffs::Resize;
pub(crate) use cast::CAST_PERIOD;
pub(crate) use condition::Viewpoint;
