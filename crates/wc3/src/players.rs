//! What an army chooses. A player sees the state, cannot change it, and answers with a target, a walk or a spell.

mod casting;
mod micro;
mod search;
mod tactics;

pub(crate) use casting::{
    appraise_spells, calls_off_cast, choose_spell, leaves_channel, next_spell_at, resurvey,
};
pub(crate) use micro::{direct, headway};
pub(crate) use search::{Styles, search};
pub(crate) use tactics::{Walk, cancels_backswing, escort, focus, is_watchful, retreat};
