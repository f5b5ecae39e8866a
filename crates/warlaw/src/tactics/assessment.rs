//! How things look to a commanded unit that is free to move.

use super::Plan;
use super::formations::{exchange_value, formation_against};
use super::worth::{Placement, best_of, harm};
use crate::attack::Situation;
use crate::battle::{Battle, Stop};
use crate::map::Hex;
use crate::morale::MoraleFactors;
use crate::troops::{Role, SHORT_RANGE};
use crate::{Aspect, Direction, Mode, Morale, Pace, Posture};

/// A unit waits for no more than this many rounds without gaining ground or causing casualties.
const PATIENCE: u32 = 2;
/// One that is unhurt gives an enemy who is on the way this many: time to reform and then to prepare.
pub const AMBUSH: u32 = 4;
/// How bad an exchange a unit takes on, to keep the battle going.
const DARING: f64 = 0.05;
/// A shot worth this much is worth standing still for.
pub const GOOD_SHOT: f64 = 0.08;

/// A unit takes its fighting formation this many hexes beyond both units' marches.
const TIME_TO_REFORM: u32 = 8;
/// A shooter that picks its ground weighs only this many of the nearest targets.
const MARKS: usize = 4;
/// A unit keeps level with the foot that is within this many hexes of it.
const NEIGHBOURHOOD: u32 = 7;

/// How things look to an unengaged unit.
pub struct Assessment<'a> {
    pub stand: Placement<'a>,
    /// The nearest, and how many hexes away.
    pub enemy: usize,
    pub distance: u32,
    /// The hex of that enemy.
    pub goal: Hex,
    pub is_enemy_advancing: bool,
    pub is_patient: bool,
    /// It can still shoot or cast from afar.
    pub shoots: bool,
    /// The enemies that it weighs shooting at.
    marks: Vec<usize>,
    /// The worth of shooting from where it stands.
    pub shot: f64,
}

impl<'a> Assessment<'a> {
    pub fn new(stand: Placement<'a>) -> Option<Self> {
        let Placement { battle, unit, hex, .. } = stand;
        let (state, side) = (&battle.units[unit], battle.side(unit));
        let (distance, enemy) = battle.nearest_enemy(hex, side)?;
        let reach = battle.troops(unit).reach(state.spells);
        let mut marks = Vec::new();
        if reach > 0 {
            let (spot, farthest) = (battle.setup.map.spot(hex), reach + battle.stride(unit));
            let near = battle.ranks(1 - side).within(spot, farthest);
            let near = near.map(|(hexes, enemy)| (battle.is_engaged(enemy), hexes, enemy));
            let mut near: Vec<_> = near.collect();
            if near.len() > MARKS {
                near.select_nth_unstable(MARKS);
            }
            marks.extend(near.iter().take(MARKS).map(|&(.., enemy)| enemy));
        }
        let is_enemy_advancing = battle.units[enemy].last_busy + 1 >= battle.round;
        let is_unhurt = state.strength == stand.fighter.troops.starting_strength;
        let patience = if is_enemy_advancing && is_unhurt { AMBUSH } else { PATIENCE };
        Some(Self {
            stand,
            enemy,
            distance,
            goal: battle.units[enemy].hex,
            is_enemy_advancing,
            is_patient: battle.round <= state.last_busy + patience
                && !battle.is_short_of_time(unit),
            shoots: reach > if stand.fighter.troops.role == Role::Caster { 0 } else { SHORT_RANGE },
            shot: stand.shot_at(&marks),
            marks,
        })
    }

    /// Whether the nearest enemy is free to march, and could make contact within so many rounds.
    pub fn is_threatened(&self, rounds: u32) -> bool {
        let battle = self.stand.battle;
        self.distance <= rounds * battle.stride(self.enemy) + 1 && !battle.is_engaged(self.enemy)
    }

    pub fn is_caster(&self) -> bool {
        self.stand.fighter.troops.role == Role::Caster
    }

    /// Whether any hex that it can reach might give it a shot or a blow.
    pub fn could_attack(&self) -> bool {
        self.has_marks() || self.distance <= self.stand.battle.stride(self.stand.unit) + 1
    }

    pub fn has_marks(&self) -> bool {
        self.shoots && !self.marks.is_empty()
    }

    pub fn bearing(&self) -> Direction {
        let Placement { battle, unit, hex, .. } = self.stand;
        battle.setup.map.bearing(hex, self.goal, battle.side(unit))
    }

    /// Stays where it is, facing the enemy.
    pub(super) fn wait(&self) -> Plan {
        match self.stand.facing.aspect(self.bearing()) {
            Aspect::Front => Plan::Hold,
            _ => Plan::Turn(self.bearing()),
        }
    }

    /// The formation to meet the enemy in, once it is time to take it. A shooter loses no shot by reforming.
    pub(super) fn reform(&self) -> Option<Plan> {
        let Placement { battle, unit, fighter, .. } = self.stand;
        let is_time = fighter.morale != Morale::Prepared
            && self.distance <= battle.stride(unit) + battle.stride(self.enemy) + TIME_TO_REFORM;
        let formation = is_time.then(|| formation_against(self.stand, self.enemy))??;
        Some(Plan::Reform(formation, self.bearing()))
    }

    /// Where a caster that has nothing to cast at is farthest from an enemy that is coming.
    pub fn refuge<'s>(&self, stops: impl Iterator<Item = &'s Stop>) -> Option<Stop> {
        let (battle, side) = (self.stand.battle, self.stand.battle.side(self.stand.unit));
        let safety = |stop: &Stop| Some((*stop, battle.nearest_enemy(stop.hex, side)?.0.into()));
        let (stop, distance) = best_of(stops.filter_map(safety))?;
        (distance > self.distance.into()).then_some(stop)
    }

    pub fn needs_refuge(&self) -> bool {
        self.is_caster()
            && self.shot < GOOD_SHOT / 2.0
            && self.is_threatened(if self.shoots { 1 } else { 2 })
            && self.stand.battle.is_screened(self.stand.unit)
    }

    /// The hex and facing from which to attack, if that is better than waiting.
    pub fn best_attack_hex<'s>(
        &self,
        stops: impl Iterator<Item = &'s Stop>,
    ) -> Option<(Stop, Direction)> {
        if self.is_caster() && self.is_patient {
            return None;
        }
        let assaults = stops.filter(|stop| stop.is_engaged).map(|stop| {
            let mut stand =
                Placement { is_charging: stop.is_charge, ..self.stand.moved_to(stop.hex) };
            stand.facing = stand.safest_facing();
            let volley = stand.best_shot_among(stand.enemies().map(|(_, enemy)| enemy));
            ((*stop, stand.facing), stand.exchange() + volley.map_or(0.0, |(_, worth)| worth))
        });
        let margin = match self.stand.fighter.morale {
            _ if !self.is_patient => f64::NEG_INFINITY,
            Morale::Prepared if self.is_threatened(1) => {
                exchange_value(self.stand, self.enemy, true)
            }
            Morale::Disordered => 0.0,
            _ if self.shoots => DARING,
            _ => -DARING,
        };
        best_of(assaults).filter(|&(_, worth)| worth > self.shot + margin).map(|(best, _)| best)
    }

    /// A hex with a clearly better shot, for the risk, than the one that it stands in.
    pub fn better_shooting_hex<'s>(&self, stops: impl Iterator<Item = &'s Stop>) -> Option<Stop> {
        let perches = stops.filter(|stop| !stop.is_engaged).filter_map(|stop| {
            let stand = self.stand.moved_to(stop.hex);
            let shot = stand.shot_at(&self.marks);
            (shot > GOOD_SHOT / 2.0).then(|| (*stop, shot - danger(stand)))
        });
        let (stop, worth) = best_of(perches)?;
        (worth > self.shot - danger(self.stand) + DARING / 2.0).then_some(stop)
    }

    /// With no line to keep up with, a shooter does best to give its first volley from rest.
    pub fn awaits_first_volley(&self) -> bool {
        let Placement { battle, unit, fighter, .. } = self.stand;
        let range = fighter.troops.reach(battle.units[unit].spells);
        self.is_patient
            && fighter.morale == Morale::Normal
            && battle.setup.rules.settings.allow_prepared
            && self.shot < GOOD_SHOT
            && self.is_enemy_advancing
            && self.distance <= range + battle.stride(self.enemy)
            && line(battle, unit, self.enemy) == 0
    }
}

/// How near to `enemy` a unit may go without leaving behind the line of foot in battle formation.
pub fn line(battle: &Battle, unit: usize, enemy: usize) -> u32 {
    let is_of_the_line = |friend: usize| {
        let troops = battle.troops(friend);
        !troops.unit.mounted && !troops.is_shooter() && battle.pace(friend) == Pace::Battle
    };
    if is_of_the_line(unit) {
        return 0;
    }
    let distance = |friend: usize| {
        let state = &battle.units[friend];
        let to_come = if state.round.has_acted { 0 } else { battle.stride(friend) };
        battle.setup.map.distance(state.hex, battle.units[enemy].hex).saturating_sub(to_come)
    };
    let spot = battle.setup.map.spot(battle.units[unit].hex);
    let friends = battle.ranks(battle.side(unit)).within(spot, NEIGHBOURHOOD).map(|(_, it)| it);
    friends.filter(|&friend| is_of_the_line(friend)).map(distance).min().unwrap_or(0)
}

/// What a shooter risks from the nearest enemy, if that is free to charge it or shoot back.
fn danger(stand: Placement) -> f64 {
    let (battle, side) = (stand.battle, stand.battle.side(stand.unit));
    let nearest = battle.nearest_enemy(stand.hex, side);
    let Some((hexes, enemy)) = nearest.filter(|&(_, enemy)| !battle.is_engaged(enemy)) else {
        return 0.0;
    };
    let theirs = battle.fighter(enemy, Posture::default());
    let charge = (hexes <= battle.stride(enemy) + 1)
        .then_some(Situation { is_charge: true, ..Situation::FRONTAL });
    let shot = theirs.troops.ranges.at(hexes).map(|_| Situation {
        mode: Mode::Missile,
        hexes,
        ..Situation::FRONTAL
    });
    let threats = charge.iter().chain(&shot);
    threats
        .map(|threat| harm(battle, &theirs, &stand.fighter, threat, MoraleFactors::default()))
        .sum()
}
