//! What is under way and has yet to take effect: blows, missiles, lists of effects and revivals.

use serde::{Deserialize, Serialize};

use crate::definition::{AttackType, LARGEST, WeaponClass};
use crate::geometry::Point;
use crate::id::{AbilityId, BuffId, EffectsId, KindId, UnitId};
use crate::spellbook::{Buff, Spellbook, Strike};
use crate::time::Time;

/// An attack as it leaves the attacker. Nothing that happens to the attacker afterwards changes it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blow {
    pub amount: f64,
    pub source: UnitId,
    /// With `weapon`, finds the figures that no bonus changes.
    pub kind: KindId,
    pub weapon: u8,
    pub class: WeaponClass,
    pub attack: AttackType,
    /// It is no more than its amount.
    pub is_plain: bool,
    pub has_missed: bool,
    pub strikes: Strikes,
}

/// The buffs whose strikes came up for one attack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<BuffId>", into = "Vec<BuffId>")]
pub(crate) struct Strikes {
    count: u16,
    buffs: [BuffId; 15],
}

impl From<Strikes> for Vec<BuffId> {
    fn from(strikes: Strikes) -> Self {
        strikes.buffs[..strikes.count.into()].into()
    }
}

impl From<Vec<BuffId>> for Strikes {
    fn from(buffs: Vec<BuffId>) -> Self {
        let mut strikes = Self::default();
        buffs.into_iter().for_each(|buff| strikes.push(buff));
        strikes
    }
}

impl Strikes {
    /// A strike may have been left out.
    pub fn is_full(&self) -> bool {
        usize::from(self.count) == self.buffs.len()
    }

    pub fn push(&mut self, buff: BuffId) {
        if let Some(slot) = self.buffs.get_mut(usize::from(self.count)) {
            *slot = buff;
            self.count += 1;
        }
    }

    pub fn iter(self, book: &Spellbook) -> impl Iterator<Item = (&Buff, &Strike)> + Clone {
        let buffs = self.buffs.into_iter().take(self.count.into()).map(|buff| &book.buffs[buff]);
        buffs.filter_map(|buff| Some((buff, buff.strike.as_deref()?)))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Missile {
    pub blow: Blow,
    pub number: u32,
    pub target: Option<UnitId>,
    pub from: Point,
    /// Where it is when its plan falls due.
    pub at: Point,
    pub launched: Time,
    pub has_arrived: bool,
    /// It homes, but its target stood, so `at` is where that stood.
    #[serde(default)]
    pub is_coasting: bool,
    /// Who sent it back.
    pub deflector: Option<UnitId>,
    pub reach: Reach,
    /// For a bouncing missile after its first hit.
    pub jump: Option<Jump>,
}

/// The weapon's figures that research changes, as they were at launch.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Reach {
    pub hits_left: u16,
    pub spill_distance: f32,
    pub spill_radius: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Jump {
    /// Its amount has been through the first victim's armor (W62).
    pub is_mitigated: bool,
}

/// Who set a list of effects going, and on whom.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Cause {
    pub caster: UnitId,
    pub ability: AbilityId,
    pub target: Option<UnitId>,
    pub point: Point,
    /// A factor on damage and healing, as in the bands of an area.
    pub scale: f64,
    /// The amount and attack type of the hit that a strike came with.
    pub hit: Option<(f64, AttackType)>,
    /// Buffs on heroes take their `hero_duration`.
    pub spares_heroes: bool,
    pub pierces_immunity: bool,
}

impl Cause {
    pub fn new(caster: UnitId, ability: AbilityId, target: Option<UnitId>, point: Point) -> Self {
        Self {
            caster,
            ability,
            target,
            point,
            scale: 1.0,
            hit: None,
            spares_heroes: true,
            pierces_immunity: false,
        }
    }

    pub fn scaled(self, scale: f64) -> Self {
        Self { scale: scale.clamp(-LARGEST, LARGEST), ..self }
    }
}

/// How a dead unit is going to return.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Revival {
    pub cause: Cause,
    pub effects: Option<EffectsId>,
    pub life_share: f32,
    pub mana_share: f32,
}

/// A chain or a wave on its way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Travel {
    /// The list that holds the effect, and its place there.
    pub effect: (EffectsId, usize),
    pub cause: Cause,
    /// Its key in `World::bounces`.
    pub number: u32,
    /// Where the caster stood.
    pub from: Point,
    /// How many steps it has taken.
    pub steps: u32,
}
