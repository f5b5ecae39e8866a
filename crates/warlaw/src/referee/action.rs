//! What a game master can do at the table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Direction, Formation, Morale, Move, Orders, Place, Status, Tactics, Terrain, Water};

/// One thing done at the table, as in `{"do": "move", "order": {"kind": "march", "to": [4, 5]}}`.
///
/// A unit is named by its index in [`View::units`](super::View::units), and a side by 0 or 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// Goes on. Between rounds it starts the next; in movement the side's remaining units hold; and
    /// when orders are due it reveals them and plays combat and morale.
    Next,
    /// Moves the unit whose turn it is.
    Move {
        /// If given, it must be that unit (L33).
        unit: Option<usize>,
        order: Move,
    },
    /// Gives a unit its orders, in place of any that it has. A unit without orders makes no attack.
    Order { unit: usize, orders: Orders },
    /// The commander decides for a side, or for both. Orders that the user has given stand.
    Commander {
        side: Option<usize>,
        #[serde(default)]
        until: Until,
    },
    /// Hands a side to a tactic from now on or, with none, back to the user.
    Control { side: usize, tactics: Option<Tactics> },
    /// Says whether the user rolls a side's dice, or both sides', or they come from the seed.
    Dice { side: Option<usize>, typed: bool },
    /// Gives the die that is asked for. With no face, the seed rolls this one.
    Die { face: Option<u32> },
    /// Gives each die that is due the face that it had before it was undone, for as long as there is one.
    DiceAsBefore,
    /// Changes hexes. What is left out stays as it is.
    Paint { hexes: Vec<Place>, terrain: Option<Terrain>, height: Option<u8>, road: Option<bool> },
    /// Puts water on a side of a hex or, with no kind, takes it away.
    Water { hex: Place, side: Direction, kind: Option<Water> },
    /// Changes any number of sides of hexes. A wall shelters the hex that its side is named from.
    Border { sides: Vec<(Place, Direction)>, kind: Border },
    /// Brings on a unit, by id or name, between rounds. Adding to the first side renumbers the second's.
    Add { side: usize, unit: String, at: Option<Place>, facing: Option<Direction> },
    /// Takes a unit out of its army, before the first round. Later units are renumbered.
    Remove { unit: usize },
    /// Changes a unit's state, whatever the rules of movement and combat say.
    Override { unit: usize, with: Changes },
    /// Says which side moves first, before any unit has moved this round.
    First { side: usize },
    /// Changes any value of the scenario, as in `units.knight.str`, `settings.morale_dc` or a chart cell.
    Set { path: String, value: Value },
    /// Takes back the last action.
    Undo,
    /// Does again what was last taken back.
    Redo,
}

words! {
    /// How long the commander decides for. It stops sooner for a die, or when the other side must decide.
    #[derive(Default)]
    Until {
        /// One unit's move, or the side's orders.
        Turn,
        /// The side's moves, or its orders.
        #[default]
        Phase,
        /// The rest of the round.
        Round,
        /// The rest of the battle.
        End,
    }
}

words! {
    /// What to put on the sides of hexes, or take off them.
    Border { Stream, River, Coast, NoWater, Wall, Gate, NoWall }
}

/// New values for a unit's state. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Changes {
    pub at: Option<Place>,
    pub facing: Option<Direction>,
    pub formation: Option<Formation>,
    pub morale_state: Option<Morale>,
    /// 0 eliminates it, and more than 0 brings an eliminated unit back.
    pub strength: Option<u32>,
    pub status: Option<Status>,
    /// Uses of rage left.
    pub rages: Option<u32>,
    /// Uses of its spell left.
    pub spells: Option<u32>,
    /// Whether it counts as having moved this round.
    pub has_moved: Option<bool>,
    /// Whether its melee attack this round is a charge.
    pub is_charging: Option<bool>,
}
