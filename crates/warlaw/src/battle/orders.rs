//! Orders, and which are legal (L37 to L40).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Path, Problem};

use super::{Battle, Observer, Phase, Status};
use crate::attack::{Crossings, Situation};
use crate::map::Hex;
use crate::{Aspect, Mode, Posture};

/// What a unit does in the combat phase (L37). Targets are units' indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Orders {
    /// A shot or a spell.
    pub ranged: Option<Ranged>,
    /// The enemy to attack in melee.
    pub melee: Option<usize>,
    /// Stance, Expertise, Power Attack and rage.
    pub posture: Posture,
}

/// A ranged attack on a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ranged {
    Shoot(usize),
    Cast(usize),
}

impl Ranged {
    pub(crate) fn new(mode: Mode, target: usize) -> Self {
        if mode == Mode::Spell { Self::Cast(target) } else { Self::Shoot(target) }
    }

    pub(crate) fn attack(self) -> (Mode, usize) {
        match self {
            Self::Shoot(target) => (Mode::Missile, target),
            Self::Cast(target) => (Mode::Spell, target),
        }
    }
}

impl Orders {
    /// Each attack and its target, in the order that they are made.
    pub(crate) fn attacks(&self) -> impl Iterator<Item = (Mode, usize)> + use<> {
        self.ranged
            .map(Ranged::attack)
            .into_iter()
            .chain(self.melee.map(|target| (Mode::Melee, target)))
    }
}

impl Battle {
    /// Why `unit`, standing in `from`, could not shoot or cast at `target`, an enemy on the map (L38).
    #[inline]
    pub fn ranged_problem(
        &self,
        unit: usize,
        from: Hex,
        mode: Mode,
        target: usize,
    ) -> Option<&'static str> {
        let (map, settings) = (&self.setup.map, &self.setup.rules.settings);
        let (state, troops, to) = (&self.units[unit], self.troops(unit), self.units[target].hex);
        let hexes = map.distance(from, to);
        Some(match (mode, troops.unit.spell) {
            (Mode::Spell, None) => "it has no spell (L39)",
            (Mode::Spell, _) if state.spells == 0 => "its spell has no uses left (L39)",
            (Mode::Spell, Some(spell)) if hexes > spell.range => "the target is out of range (L38)",
            (Mode::Missile, _) if troops.missile_reach == 0 => "it has no missile weapon (L1)",
            (Mode::Missile, _) if troops.ranges.at(hexes).is_none() => {
                "the target is out of range (L38)"
            }
            _ if state.began_engaged() => "it was engaged at the start of the round (L38)",
            _ if self.setup.poor_visibility && hexes > settings.poor_visibility_range => {
                "the target is too far to see in poor visibility (L38)"
            }
            _ if hexes == 1 => return None,
            _ if self.is_pinned_at(from, self.side(unit)) => {
                "it is engaged, so its target must be adjacent (L38)"
            }
            _ if !settings.shoot_into_melee && self.is_in_melee(target) => {
                "the target is in melee (L38)"
            }
            _ if !map.is_in_sight(from, to) => "the target is out of sight (L38)",
            _ if !troops.unit.flies && map.is_hidden_by_wall(from, to) => {
                "the target is hidden behind a wall (L46)"
            }
            _ => return None,
        })
    }

    /// Why `unit` could not attack `target`, in the given way, from where it stands.
    pub fn attack_problem(&self, unit: usize, mode: Mode, target: usize) -> Option<&'static str> {
        let state = &self.units[unit];
        match self.units.get(target) {
            Some(_) if self.side(target) == self.side(unit) => {
                Some("the target is not an enemy (L37)")
            }
            Some(other) if other.status == Status::Present => match mode {
                Mode::Melee => match self.setup.map.direction(state.hex, other.hex) {
                    None => Some("the target is not adjacent (L40)"),
                    Some(direction) => (state.facing.aspect(direction) != Aspect::Front)
                        .then_some("the target is not in its front arc (L40)"),
                },
                _ => self.ranged_problem(unit, state.hex, mode, target),
            },
            _ => Some("the target is not on the map (L37)"),
        }
    }

    pub fn check_orders(&self, unit: usize, orders: &Orders) -> Result<(), Problem> {
        let (state, name, posture) = (&self.units[unit], self.name(unit), orders.posture);
        let refuse =
            |deed: &str, why: &str| Err(Problem::new(format!("{name} cannot {deed}: {why}")));
        if !state.is_standing() && *orders != Orders::default() {
            return refuse("take orders", "it is routed or off the map (L37)");
        }
        for (mode, target) in orders.attacks() {
            if let Some(why) = self.attack_problem(unit, mode, target) {
                return refuse(["attack", "shoot", "cast"][mode as usize], why);
            }
        }
        self.troops(unit)
            .check_posture(posture, &Path::default())
            .map_err(|problem| Problem::new(format!("{name}: {}", problem.message)))?;
        let uses_weapon = orders.attacks().any(|(mode, _)| mode != Mode::Spell);
        match posture {
            Posture { stance: true, .. } if state.round.has_moved => {
                refuse("take the defensive stance", "it has moved (L37)")
            }
            Posture { expertise: 1.., .. } if !uses_weapon => {
                refuse("use Expertise", "that needs a melee or missile attack (L37)")
            }
            Posture { power_attack: 1.., .. } | Posture { raging: true, .. }
                if orders.melee.is_none() =>
            {
                refuse("use Power Attack or rage", "those need a melee attack (L37)")
            }
            Posture { raging: true, .. } if state.rages == 0 => {
                refuse("rage", "it has no uses left (L24)")
            }
            _ => Ok(()),
        }
    }

    /// Replaces a unit's orders with others that are known to be legal.
    #[inline]
    pub fn give_orders(&mut self, unit: usize, orders: Orders) {
        let old = std::mem::replace(&mut self.units[unit].round.orders, orders);
        if let Some((_, target)) = old.ranged.map(Ranged::attack) {
            self.units[target].round.shooters -= 1;
        }
        if let Some((_, target)) = orders.ranged.map(Ranged::attack) {
            self.units[target].round.shooters += 1;
        }
    }

    /// An attack by `unit` from the hex `from` on `target`, which is not a charge.
    #[inline]
    pub fn situation(&self, unit: usize, from: Hex, mode: Mode, target: usize) -> Situation {
        let (map, target) = (&self.setup.map, &self.units[target]);
        let direction = (mode == Mode::Melee).then(|| map.direction(from, target.hex)).flatten();
        Situation {
            mode,
            aspect: direction.map_or(Aspect::Front, |way| target.facing.aspect(way.turned(3))),
            hexes: map.distance(from, target.hex),
            crossings: match direction {
                _ if self.troops(unit).unit.flies => Crossings::default(),
                Some(way) => map.crossings(from, way),
                None => map.crossings_of_shot(from, target.hex),
            },
            poor_visibility: self.setup.poor_visibility,
            is_guard_spent: target.round.guards_spent.get(mode as usize) == Some(&true),
            ..Situation::FRONTAL
        }
    }

    /// Ends the orders phase: rage and spells are spent, and combat begins.
    pub fn reveal<W: Observer>(&mut self, observer: &mut W) {
        for unit in 0..self.units.len() {
            let orders = self.units[unit].round.orders;
            debug_assert_eq!(self.check_orders(unit, &orders), Ok(()));
            let state = &mut self.units[unit];
            state.rages -= u32::from(orders.posture.raging);
            state.spells -= u32::from(matches!(orders.ranged, Some(Ranged::Cast(_))));
            if orders.posture != Posture::default() {
                observer.tell_of(self, unit, "orders", W::Notes::default(), || {
                    describe(orders.posture)
                });
            }
        }
        (self.phase, self.cursor) = (Phase::Combat, 0);
    }
}

fn describe(Posture { stance, expertise, power_attack, raging }: Posture) -> String {
    let parts = [
        stance.then(|| "takes the defensive stance".into()),
        raging.then(|| "rages".into()),
        (expertise > 0).then(|| format!("uses Expertise {expertise}")),
        (power_attack > 0).then(|| format!("uses Power Attack {power_attack}")),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join(" and ")
}
