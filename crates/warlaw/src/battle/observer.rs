//! Where a battle's dice come from and where its story goes. `()` rolls from the seed and says nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::Line;
use warmath_core::dice::{Dice, Stream};
use warmath_core::ledger::{Ledger, Step};

use super::Battle;
use crate::Place;

/// What a line of the log is about, for drawing it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "HexEvent")]
pub struct Event {
    /// The unit that acts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<usize>,
    /// The unit that it attacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<usize>,
    /// What the target loses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub casualties: Option<u32>,
    /// The hexes that it enters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Place>,
}

impl Event {
    pub(crate) fn by(unit: usize) -> Self {
        Self { unit: Some(unit), ..Self::default() }
    }
}

/// A die that the user is to roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Die {
    pub sides: u32,
    /// The side that rolls it.
    pub side: usize,
    /// Such as "morale of Pikeman 2, holding on 6 or more".
    pub purpose: String,
}

impl Die {
    /// Its purpose without the face that it needs, which a ruling may change.
    pub(crate) fn subject(&self) -> &str {
        let parts = self.purpose.rsplit_once(", ").filter(|(_, needs)| needs.ends_with(" or more"));
        parts.map_or(&self.purpose, |(subject, _)| subject)
    }
}

/// A die that the user has given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GivenDie {
    /// Its [`Die::subject`]. Older saves have none, and give their dice in the order asked for.
    pub subject: Option<String>,
    /// `None` leaves it to the seed.
    pub face: Option<u32>,
}

impl GivenDie {
    pub fn answers(&self, die: &Die) -> bool {
        self.subject.as_ref().is_none_or(|subject| subject == die.subject())
            && self.face.is_none_or(|face| (1..=die.sides).contains(&face))
    }
}

pub trait Observer {
    type Notes: Ledger + Default;

    /// One die for `side`. Unless the user rolls it, it comes from `stream`.
    fn roll(
        &mut self,
        stream: &mut Stream,
        sides: u32,
        side: usize,
        purpose: impl FnOnce() -> String,
    ) -> u32;

    fn tell(
        &mut self,
        battle: &Battle,
        side: Option<usize>,
        kind: &str,
        notes: Self::Notes,
        story: impl FnOnce() -> (String, Event),
    );

    /// Tells what a unit does. `deed` follows its name.
    #[inline(always)]
    fn tell_of(
        &mut self,
        battle: &Battle,
        unit: usize,
        kind: &str,
        notes: Self::Notes,
        deed: impl FnOnce() -> String,
    ) {
        self.tell(battle, Some(battle.side(unit)), kind, notes, || {
            (format!("{} {}", battle.name(unit), deed()), Event::by(unit))
        });
    }
}

impl Observer for () {
    type Notes = ();

    #[inline(always)]
    fn roll(
        &mut self,
        stream: &mut Stream,
        sides: u32,
        _: usize,
        _: impl FnOnce() -> String,
    ) -> u32 {
        stream.roll(sides)
    }

    #[inline(always)]
    fn tell(
        &mut self,
        _: &Battle,
        _: Option<usize>,
        _: &str,
        (): (),
        _: impl FnOnce() -> (String, Event),
    ) {
    }
}

/// Keeps the story, and takes some sides' dice from the user.
#[derive(Clone, Debug, Default)]
pub struct BattleLog {
    pub lines: Vec<Line>,
    /// One for each line.
    pub events: Vec<Event>,
    /// Whose dice the user rolls.
    pub is_typed: [bool; 2],
    /// The user's dice that are still to be used.
    pub faces: Vec<GivenDie>,
    /// The first die that `faces` did not cover. What follows it is not told, and must be played again.
    pub wanted: Option<Die>,
}

impl Observer for BattleLog {
    type Notes = Vec<Step>;

    fn roll(
        &mut self,
        stream: &mut Stream,
        sides: u32,
        side: usize,
        purpose: impl FnOnce() -> String,
    ) -> u32 {
        let seeded = stream.roll(sides);
        if !self.is_typed[side] && self.faces.is_empty() || self.wanted.is_some() {
            return seeded;
        }
        let die = Die { sides, side, purpose: purpose() };
        let given = self.faces.iter().position(|given| given.answers(&die));
        if given.is_none() && self.is_typed[side] {
            self.wanted = Some(die);
        }
        given.and_then(|index| self.faces.remove(index).face).unwrap_or(seeded)
    }

    fn tell(
        &mut self,
        battle: &Battle,
        side: Option<usize>,
        kind: &str,
        steps: Vec<Step>,
        story: impl FnOnce() -> (String, Event),
    ) {
        if self.wanted.is_none() {
            let (text, event) = story();
            self.lines.push(Line {
                time: battle.round.into(),
                side,
                kind: kind.into(),
                text,
                steps,
            });
            self.events.push(event);
        }
    }
}
