//! The small set of things that abilities do. Each acts on the current target, or at the current point.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Pick};
use crate::definition::{DamageType, Targets};
use crate::id::{AbilityId, BuffId, EffectsId, KindId};

/// Amounts of damage, healing and mana are multiplied by the current scale, which starts at 1.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Effect {
    /// Hurts the target.
    Damage(Harm),
    /// Gives the target life.
    Heal { amount: f64 },
    /// Gives or takes mana, then does `effects` with the mana that moved as the scale.
    Mana { amount: f64, effects: Option<EffectsId> },
    /// Raises the target's maximum life and mana, so that a gain of this much fits.
    Overfill(Overfill),
    /// Kills the target and leaves no corpse, or uses up a corpse.
    Destroy,
    /// Gives the target a buff.
    Apply(TimedBuff),
    /// The caster stands and wears the buff, whose effects fall on the current target or point.
    /// An order, a stun or a silence ends it.
    Channel(TimedBuff),
    /// Removes the target's buffs that end by `dispel`.
    Dispel(Dispel),
    /// Moves a buff that an enemy gave from the target to the nearest unit of another side within `radius`.
    Steal { radius: f64 },
    /// Brings new units to the caster's side, at the current point.
    Summon(Summon),
    /// Brings the dead target back.
    Revive(Revive),
    /// Turns the target into `unit`, or into `back` if it is that already.
    Morph { unit: Option<KindId>, back: Option<KindId> },
    /// The target joins the caster's side.
    Convert,
    /// Moves the caster toward the current point, by no more than `range`.
    Blink { range: f64 },
    /// The caster takes the target in, if it has room. The target wears `buff` until it is let out.
    Hold { buff: BuffId },
    /// Lets out all that the caster holds.
    Release,
    /// Gives the target an order.
    Order(ForcedOrder),
    /// Does `effects` to each unit in a circle or on a line.
    Area(Area),
    /// Does `effects` to the target, then to each next unit near the last.
    Chain(Chain),
    /// Does `effects` when a missile from the caster arrives.
    Missile { speed: f64, effects: EffectsId },
    /// Does `effects` later, or at a steady beat, whatever becomes of the caster.
    Repeat(Repeat),
    /// Does `effects` with a figure of the target as the scale.
    Measure { of: Figure, effects: EffectsId },
    /// Does `effects` if `target` holds for the target, and else `otherwise`.
    If { target: Box<Condition>, effects: Option<EffectsId>, otherwise: Option<EffectsId> },
    /// Does `effects` with the caster as the target.
    OnCaster { effects: EffectsId },
    /// Does `effects` with whoever summoned the caster as the target.
    OnSummoner { effects: EffectsId },
    /// Does `effects` to each unit that the caster holds.
    OnHeld { effects: EffectsId },
    /// Does `effects` with the caster and the target in each other's roles.
    Swap { effects: EffectsId },
    /// Does what casting another ability does, at no cost.
    Invoke { ability: Option<AbilityId> },
}

/// Damage to the target.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Harm {
    /// With attack type `spells`.
    pub amount: f64,
    /// In a strike: this share of the hit, with the weapon's attack type.
    pub hit_share: f64,
    /// Decides armor and immunities (W27).
    #[serde(rename = "type")]
    pub damage_type: DamageType,
    /// A factor on buildings.
    pub structures: Option<f64>,
    /// It is no more than this, whatever the scale.
    pub most: Option<f64>,
    /// Leaves at least 1 life.
    pub never_kills: bool,
    /// Nothing lessens or stops it.
    pub unstoppable: bool,
    /// Whether an ethereal unit takes more of it (W34). Unless given, it does.
    pub ethereal_bonus: Option<bool>,
}

/// Room above a unit's maximum life and mana. It shrinks once a second, and never outlasts what fills it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Overfill {
    pub life: f64,
    pub mana: f64,
    /// Life lost a second.
    pub life_decay: f64,
    /// Mana lost a second.
    pub mana_decay: f64,
}

/// A buff and its seconds.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TimedBuff {
    pub buff: BuffId,
    pub duration: f64,
    /// On heroes and the resistant. Unless given, the same as a `duration` that is.
    pub hero_duration: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Dispel {
    /// Leaves the buffs that the caster's own side gave.
    pub only_hostile: bool,
    /// Dealt if the target is a summoned enemy.
    pub summon_damage: f64,
    /// Done if it removed anything.
    pub effects: Option<EffectsId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Summon {
    /// Their kind.
    pub unit: Option<KindId>,
    /// They are copies of the target, with its figures and passives and none of its spells.
    pub copy: bool,
    /// They come as corpses.
    pub dead: bool,
    /// How many.
    pub count: f64,
    /// Seconds that they live. 0 for no limit.
    pub duration: f64,
    /// Beyond this many from one caster and ability, the oldest die. 0 for no limit.
    pub most: f64,
    /// Beyond `most`, the newest die instead.
    pub spares_oldest: bool,
    /// They come this far in front of the caster.
    pub ahead: f64,
    /// They and the caster take places on a ring of this radius. Which is the caster's is left to chance.
    pub ring: f64,
    /// They die with the caster.
    pub bound: bool,
    /// Done to each.
    pub effects: Option<EffectsId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Revive {
    /// Seconds until it rises. Its side is not beaten meanwhile.
    pub delay: f64,
    /// The life that it returns with. Unless given, `life_share` of its maximum.
    pub life: Option<f64>,
    /// Unless given, all.
    pub life_share: Option<f64>,
    /// Unless given, it has the mana that it died with.
    pub mana_share: Option<f64>,
    /// Done to it once it is back.
    pub effects: Option<EffectsId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ForcedOrder {
    /// Attack the caster.
    Attack,
    /// Walk to where the caster is.
    Come,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Area {
    /// To a unit's edge. For a line, half its width at the caster.
    pub radius: f64,
    /// Where its middle is.
    pub around: Centre,
    /// Makes it a line this long, from the caster toward the current point.
    pub length: f64,
    /// Half a line's width at its far end. Unless given, `radius`.
    pub end_radius: Option<f64>,
    /// Makes a line a wave: a circle that starts one radius from the caster and travels `length` at this speed.
    pub speed: f64,
    /// Seconds between a wave's steps. Unless given, 0.1.
    pub every: Option<f64>,
    /// A wave runs up to this far to the left or right of the caster's aim, by chance.
    pub scatter: f64,
    /// Whom it reaches. With `dead`, corpses.
    pub targets: Targets,
    /// Reaches only enemies, unless `targets` names `friend`.
    pub hostile: bool,
    /// Narrows `targets`.
    pub only: Option<Box<Condition>>,
    /// Leaves out the current target.
    pub others: bool,
    /// `[radius, factor]`, from the inside out: the first that reaches a unit scales its amounts.
    pub bands: Vec<(f64, f64)>,
    /// Only this many. 0 for all.
    pub most: f64,
    /// Who comes first under `most`.
    pub pick: Pick,
    /// More units than this share what this many would take; a wave gives it to the first. 0 for no limit.
    pub full_for: f64,
    /// Done to each.
    pub effects: Option<EffectsId>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Centre {
    /// The current point.
    #[default]
    Point,
    Caster,
    /// One radius ahead of the caster (W80).
    Ahead,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Chain {
    /// The longest jump.
    pub radius: f64,
    /// Whom it jumps to. Nobody is reached twice.
    pub targets: Targets,
    /// Narrows `targets`.
    pub only: Option<Box<Condition>>,
    /// Seconds that it takes to reach each unit, the first included.
    pub delay: f64,
    /// Units in all, the first included.
    pub count: f64,
    /// The share of the scale that each jump loses.
    pub loss: f64,
    /// Whom it prefers.
    pub pick: Pick,
    /// Done to each.
    pub effects: Option<EffectsId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Repeat {
    /// Seconds until the first beat.
    pub after: f64,
    /// Seconds between beats. 0 for only one.
    pub every: f64,
    /// No beat comes later than this many seconds from now.
    pub until: f64,
    /// Done at each beat.
    pub effects: Option<EffectsId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Figure {
    Life,
    MaxLife,
    MaxMana,
    /// The amount of the hit that a strike came with.
    Hit,
    /// How many times over the target wears this ability's buff.
    Stacks,
}
