//! What the game does with an order to walk.

mod place;
mod route;
mod steer;
mod walk;

pub(crate) use walk::{LOOK_PERIOD, MARGIN};
