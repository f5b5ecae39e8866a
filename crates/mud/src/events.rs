//! What a world tells its host: events, and the prose, GMCP and signals that are made from them.

mod blows;
pub mod gmcp;
pub mod prose;
mod signals;

pub use signals::{Signal, Signals};
use warmath_core::ledger::{Ledger, Step};

use crate::book::{AbilityId, ItemId, SkillId, Word};
use crate::fighter::{Attack, ResolvedBoon};
use crate::{CorpseId, FighterId, RoomId, State, Vital};

/// One thing that happened. The state that comes with it holds the new values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub enum Event {
    Engaged { attacker: FighterId, defender: FighterId },
    /// Before the damage is delivered.
    Struck(Blow),
    Missed(Blow),
    /// `taken` includes overkill, and `lost` does not.
    Damaged { source: FighterId, victim: FighterId, taken: f64, lost: f64 },
    /// It is too exhausted to swing.
    Exhausted { fighter: FighterId },
    RoundEnded { fighter: FighterId, target: FighterId },
    /// Its last enemy is dead or elsewhere.
    CombatEnded { fighter: FighterId },
    /// Its current table has been emptied, for any reason.
    StatusCleared { fighter: FighterId },
    /// A mob has met someone whom it remembers.
    Angered { mob: FighterId, enemy: FighterId },
    ProcFired { attacker: FighterId, defender: FighterId, weapon: ItemId, proc: Word, hit: bool },
    MobProcFired { attacker: FighterId, defender: FighterId, proc: Word, hit: bool },
    AbilityBegun { user: FighterId, target: FighterId, ability: AbilityId },
    AbilityEnded { user: FighterId, target: FighterId, ability: AbilityId, hit: bool },
    /// A helpful ability has landed on one of those whom it reaches.
    Aided { user: FighterId, target: FighterId, ability: AbilityId, healed: f64 },
    /// Damage or healing over time has changed its health. The tag is that of the effect's source.
    Ticked { fighter: FighterId, name: Word, change: f64, source_tag: u32 },
    /// It is about to leave the room.
    Fled { fighter: FighterId },
    FailedToFlee { fighter: FighterId },
    AbilityLost { user: FighterId, ability: AbilityId },
    SkillLearned { fighter: FighterId, skill: SkillId },
    SkillRose { fighter: FighterId, skill: SkillId },
    CharmExpired { fighter: FighterId, charm: ResolvedBoon },
    VitalChanged { fighter: FighterId, vital: Vital },
    MaximumSet { fighter: FighterId, vital: Vital },
    MaximumAdjusted { fighter: FighterId, vital: Vital },
    /// A player's heart has beaten.
    FullVitals { fighter: FighterId },
    /// One of the host's periodic hooks is due.
    Hook { fighter: FighterId, hook: u32 },
    /// A staff member is back in their own body.
    Released { staff: FighterId, body: FighterId },
    Died { fighter: FighterId, killer: Option<FighterId> },
    CorpseLeft { fighter: FighterId, killer: Option<FighterId>, corpse: CorpseId },
    CorpseDecayed { room: RoomId, name: Word, stage: u8 },
    /// What it held is on the floor.
    CorpseVanished { room: RoomId, name: Word },
    BecameGhost { fighter: FighterId },
    /// A player has logged in or revived.
    Embodied { fighter: FighterId },
    Revived { fighter: FighterId },
    /// Before the award is added.
    Earned { fighter: FighterId, xp: i64 },
    /// Its experience or its level has changed.
    ExperienceChanged { fighter: FighterId },
    Advanced { fighter: FighterId, level: f64 },
    WealthChanged { fighter: FighterId },
    LoadChanged { fighter: FighterId },
    Handled { fighter: FighterId, item: ItemId, how: ItemAction },
    Gave { giver: FighterId, taker: FighterId, item: ItemId },
    GaveCoins { giver: FighterId, taker: FighterId, currency: Word, count: u64 },
    TookCoins { fighter: FighterId, currency: Word, count: u64 },
    /// It is still in the old room.
    Leaving { fighter: FighterId, to: RoomId },
    Arrived { fighter: FighterId },
}

/// One swing's result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blow {
    pub attacker: FighterId,
    pub defender: FighterId,
    pub attack: Attack,
    /// 0 for a miss.
    pub raw: f64,
}

/// What was done with an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemAction {
    Wield,
    Wear,
    Remove,
    Take,
    Drop,
    Eat,
}

/// Hears a world. `()` hears nothing and costs nothing; a pair hears twice.
pub trait Sink {
    fn hear(&mut self, state: &State, event: Event);

    /// Where the arithmetic goes, before the event that it explains.
    #[inline(always)]
    fn steps(&mut self) -> Option<&mut Vec<Step>> {
        None
    }
}

impl Sink for () {
    #[inline(always)]
    fn hear(&mut self, _: &State, _: Event) {}
}

impl Sink for Vec<Event> {
    fn hear(&mut self, _: &State, event: Event) {
        self.push(event);
    }
}

impl<A: Sink, B: Sink> Sink for (A, B) {
    #[inline(always)]
    fn hear(&mut self, state: &State, event: Event) {
        self.0.hear(state, event);
        self.1.hear(state, event);
    }

    #[inline(always)]
    fn steps(&mut self) -> Option<&mut Vec<Step>> {
        self.0.steps().or(self.1.steps())
    }
}

/// A sink as a ledger.
pub(crate) struct Notes<'a>(Option<&'a mut Vec<Step>>);

#[inline(always)]
pub(crate) fn notes(sink: &mut impl Sink) -> Notes<'_> {
    Notes(sink.steps())
}

impl Ledger for Notes<'_> {
    #[inline(always)]
    fn note(&mut self, label: impl FnOnce() -> String, value: f64) {
        if let Some(steps) = &mut self.0 {
            steps.note(label, value);
        }
    }
}
