//! Abilities that are cast, and when a unit casts them unbidden.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::condition::Near;
use super::{Condition, Pick};
use crate::definition::Targets;
use crate::id::{BuffId, EffectsId};

/// An ability that is cast.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spell {
    /// What it is cast at.
    pub aim: Aim,
    /// Mana.
    pub cost: f64,
    /// More mana for each point of the target's life.
    pub cost_per_life: f64,
    /// Seconds.
    pub cooldown: f64,
    /// From the caster's edge.
    pub range: f64,
    /// Seconds before the unit's own cast point.
    pub cast_time: f64,
    /// Seconds, in the place of the unit's own cast point.
    pub cast_point: Option<f64>,
    /// Seconds, in the place of the unit's own backswing.
    pub backswing: Option<f64>,
    /// Whom it can be cast on. With `dead`, corpses.
    pub targets: Targets,
    /// Narrows `targets`.
    pub only: Option<Condition>,
    /// Who must stand near the point that it is cast at.
    pub near: Option<Near>,
    /// A creep casts it only at a crowd within this radius of an attacker, or of itself (W47).
    pub creep_crowd: Option<f64>,
    /// What must hold for the caster.
    pub needs: Option<Condition>,
    /// On the caster, it takes no time and interrupts nothing.
    pub instant: bool,
    /// Works on the spell-immune.
    pub pierces_immunity: bool,
    /// It takes no order, and goes off by itself on this occasion.
    pub trigger: Option<Trigger>,
    /// What it does.
    pub effects: Option<EffectsId>,
    /// A buff on the caster that one cast puts on and the next takes off.
    pub toggle: Option<BuffId>,
    /// Without it, the spell is cast only on an order.
    pub auto: Option<Policy>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Aim {
    #[default]
    Unit,
    Point,
    Caster,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Trigger {
    /// The owner dies.
    Death,
    /// An enemy casts a spell on the owner. That spell does nothing.
    Spell,
}

/// Lets a unit cast the spell unbidden, when that is worth its while and within these limits.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Policy {
    /// It also casts with no enemy in sight.
    pub at_peace: bool,
    /// What must hold for the caster.
    pub caster: Option<Condition>,
    /// What must hold for the unit that it is cast on, or at.
    pub target: Condition,
    /// Which of the aims that are worth anything. Unless given, the one worth the most.
    pub pick: Option<Pick>,
    /// Whom it must reach.
    pub crowd: Option<Crowd>,
    /// Passes over whoever is, or is about to be, stunned, held or disarmed.
    pub disables: bool,
    /// It is cast whenever the limits allow, whatever it seems to be worth.
    pub regardless: bool,
    /// Other limits, tried when these leave nobody.
    pub or: Option<Box<Policy>>,
}

impl Policy {
    /// It and those to try after it.
    pub fn in_turn(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |policy| policy.or.as_deref())
    }
}

/// Those whom a spell on an area is meant for.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Crowd {
    /// Round the aim, or to each side of a line.
    pub radius: f64,
    /// Makes it a line this long from the caster.
    pub length: f64,
    /// Who counts.
    pub of: Condition,
    /// The fewest worth the cast. A side with fewer units left counts as enough.
    pub least: f64,
    /// Nobody of these may be in the area.
    pub spares: Targets,
}
