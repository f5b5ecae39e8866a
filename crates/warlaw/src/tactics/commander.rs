//! The commander's moves.

use super::Planner;
use super::worth::{Placement, best_of, harm};
use crate::attack::{Fighter, Situation};
use crate::battle::{Activation, Battle, Reach, Stop};
use crate::morale::{MoraleFactors, chance_of_at_least};
use crate::troops::SHORT_RANGE;
use crate::{Aspect, Direction, Formation, Mode, Morale, Pace, Posture};

/// A unit waits for no more than this many rounds without gaining ground or causing casualties.
const PATIENCE: u32 = 2;
/// One that is unhurt gives an enemy who is on the way this many: time to reform and then to prepare.
const AMBUSH: u32 = 4;
/// How bad an exchange a unit takes on, to keep the battle going.
const DARING: f64 = 0.05;
/// A shot worth this much is worth standing still for.
const GOOD_SHOT: f64 = 0.08;
/// A change of formation must gain this much a round.
const BETTER_FORMATION: f64 = 0.005;

/// A unit takes its fighting formation this many hexes beyond both units' marches.
const TIME_TO_REFORM: u32 = 8;
/// A shooter that picks its ground weighs only this many of the nearest targets.
const MARKS: usize = 4;
/// A unit keeps level with the foot that is within this many hexes of it.
const NEIGHBOURHOOD: u32 = 7;

/// How things look to an unengaged unit.
struct Assessment<'a> {
    stand: Placement<'a>,
    /// The nearest, and how many hexes away.
    enemy: usize,
    distance: u32,
    is_enemy_advancing: bool,
    is_patient: bool,
    /// It can still shoot or cast from afar.
    shoots: bool,
    /// The enemies that it weighs shooting at.
    marks: Vec<usize>,
    /// The worth of shooting from where it stands.
    shot: f64,
}

impl<'a> Assessment<'a> {
    fn new(stand: Placement<'a>) -> Option<Self> {
        let Placement { battle, unit, hex, .. } = stand;
        let (state, side) = (&battle.units[unit], battle.side(unit));
        let (distance, enemy) = battle.nearest_enemy(hex, side)?;
        let reach = battle.troops(unit).reach(state.spells);
        let mut marks = Vec::new();
        if reach > 0 {
            let (spot, farthest) = (battle.setup.map.spot(hex), reach + stride(battle, unit));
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
            is_enemy_advancing,
            is_patient: battle.round <= state.last_busy + patience,
            shoots: reach > SHORT_RANGE,
            shot: stand.shot_at(&marks),
            marks,
        })
    }

    /// Whether the nearest enemy is free to march, and could make contact within so many rounds.
    fn is_threatened(&self, rounds: u32) -> bool {
        let battle = self.stand.battle;
        self.distance <= rounds * stride(battle, self.enemy) + 1 && !battle.is_engaged(self.enemy)
    }

    /// The hex and facing from which to attack, if that is better than waiting.
    fn best_attack_hex(&self, reach: &Reach) -> Option<(Stop, Direction)> {
        let assaults = reach.stops().filter(|stop| stop.is_engaged).map(|stop| {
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
    fn better_shooting_hex(&self, reach: &Reach) -> Option<Stop> {
        let perches = reach.stops().filter(|stop| !stop.is_engaged).filter_map(|stop| {
            let stand = self.stand.moved_to(stop.hex);
            let shot = stand.shot_at(&self.marks);
            (shot > GOOD_SHOT / 2.0).then(|| (*stop, shot - danger(stand)))
        });
        let (stop, worth) = best_of(perches)?;
        (worth > self.shot - danger(self.stand) + DARING / 2.0).then_some(stop)
    }

    /// With no line to keep up with, a shooter does best to give its first volley from rest.
    fn awaits_first_volley(&self) -> bool {
        let Placement { battle, unit, fighter, .. } = self.stand;
        let range = fighter.troops.reach(battle.units[unit].spells);
        self.is_patient
            && fighter.morale == Morale::Normal
            && battle.setup.rules.settings.allow_prepared
            && self.shot < GOOD_SHOT
            && self.is_enemy_advancing
            && self.distance <= range + stride(battle, self.enemy)
            && line(battle, unit, self.enemy) == 0
    }
}

impl Planner {
    pub(super) fn command(&mut self, battle: &Battle, unit: usize) -> Activation<'_> {
        let stand = Placement::new(battle, unit);
        if battle.is_engaged(unit) {
            return in_melee(stand);
        }
        let Some(assessment) = Assessment::new(stand) else { return Activation::Hold };
        let Assessment { enemy, distance, is_patient, shoots, .. } = assessment;
        let (map, side, goal) = (&battle.setup.map, battle.side(unit), battle.units[enemy].hex);
        let bearing = map.bearing(stand.hex, goal, side);
        let wait = match stand.facing.aspect(bearing) {
            Aspect::Front => Activation::Hold,
            _ => Activation::March(&[], bearing),
        };

        let has_marks = shoots && !assessment.marks.is_empty();
        if has_marks || distance <= stride(battle, unit) + 1 {
            self.reach.explore(battle, unit);
            if let Some((stop, facing)) = assessment.best_attack_hex(&self.reach) {
                self.reach.path(&stop, &mut self.path);
                return Activation::March(&self.path, facing);
            }
        }
        // A shooter loses no shot by reforming.
        if is_patient
            && stand.fighter.morale != Morale::Prepared
            && distance <= stride(battle, unit) + stride(battle, enemy) + TIME_TO_REFORM
            && let Some(formation) = formation_against(stand, enemy)
        {
            return Activation::Reform(formation, bearing);
        }
        if shoots && assessment.awaits_first_volley() {
            return wait;
        }
        if has_marks && let Some(stop) = assessment.better_shooting_hex(&self.reach) {
            self.reach.path(&stop, &mut self.path);
            return self.march(battle, unit, enemy);
        }
        if is_patient {
            if assessment.shot > GOOD_SHOT || stand.fighter.morale == Morale::Disordered {
                return wait;
            }
            // Standing still, it may be prepared by the time that the enemy arrives.
            let is_coming = assessment.is_enemy_advancing && !battle.troops(enemy).is_shooter();
            if is_coming && assessment.is_threatened(AMBUSH - 1) {
                return wait;
            }
        }
        if let Err(looser) = self.plan_march(battle, unit, enemy) {
            return Activation::Reform(looser, bearing);
        }
        if is_patient {
            let nearest = line(battle, unit, enemy).max(2);
            let is_rash = |hex: &mut _| {
                map.distance(*hex, goal) < nearest || battle.is_engaged_at(*hex, side)
            };
            while self.path.pop_if(is_rash).is_some() {}
        }
        if self.path.is_empty() { wait } else { self.march(battle, unit, enemy) }
    }
}

/// The hexes that a unit covers in a round on clear ground.
fn stride(battle: &Battle, unit: usize) -> u32 {
    (battle.troops(unit).half_points / battle.clear_step(battle.pace(unit))).max(1)
}

/// How near to `enemy` a unit may go without leaving behind the line of foot in battle formation.
fn line(battle: &Battle, unit: usize, enemy: usize) -> u32 {
    let is_of_the_line = |friend: usize| {
        let troops = battle.troops(friend);
        !troops.unit.mounted && !troops.is_shooter() && battle.pace(friend) == Pace::Battle
    };
    if is_of_the_line(unit) {
        return 0;
    }
    let distance = |friend: usize| {
        let state = &battle.units[friend];
        let to_come = if state.round.has_acted { 0 } else { stride(battle, friend) };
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
    let charge = (hexes <= stride(battle, enemy) + 1)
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

/// The formations that a unit would fight in, each as it would stand in it.
fn formations(stand: Placement<'_>) -> impl Iterator<Item = Placement<'_>> {
    let is_for_fighting = |formation| !matches!(formation, Formation::Column | Formation::Retreat);
    let legal = Formation::ALL
        .iter()
        .filter(move |&&one| is_for_fighting(one) && stand.fighter.troops.can_form(one));
    legal.map(move |&formation| {
        let mut stand = stand;
        stand.fighter.formation = formation;
        stand
    })
}

/// What a unit gains, less what it loses, in a round face to face with `enemy`. A shooter fights at range.
fn exchange_value(stand: Placement, enemy: usize, is_charged: bool) -> f64 {
    let (battle, ours) = (stand.battle, &stand.fighter);
    let theirs = &battle.fighter(enemy, Posture::default());
    let blow = |attacker: &Fighter, defender, is_charge| {
        let situation = match attacker.troops.missile_reach {
            reach if reach > SHORT_RANGE => {
                Situation { mode: Mode::Missile, hexes: 2, ..Situation::FRONTAL }
            }
            _ => Situation { is_charge, ..Situation::FRONTAL },
        };
        harm(battle, attacker, defender, &situation, MoraleFactors::default())
    };
    blow(ours, theirs, false) - blow(theirs, ours, is_charged)
}

/// A formation that would meet `enemy` clearly better than the present one, if there is one to be had.
fn formation_against(stand: Placement, enemy: usize) -> Option<Formation> {
    let battle = stand.battle;
    if chance_of_at_least(battle.maneuver_needs(stand.unit, &mut ())) < 0.25 {
        return None;
    }
    let exchange = |stand: &Placement| exchange_value(*stand, enemy, false);
    let no_charge = &battle.setup.rules.settings.no_charge_formations;
    let mobile = formations(stand).filter(|stand| !no_charge.contains(&stand.fighter.formation));
    let (best, worth) = best_of(mobile.map(|stand| (stand.fighter.formation, exchange(&stand))))?;
    (worth > exchange(&stand) + BETTER_FORMATION).then_some(best)
}

/// An engaged unit may reform and still fight, at the price of its preparation and the chance of a stance.
fn in_melee(stand: Placement) -> Activation<'static> {
    let defensive = Posture { stance: true, ..Posture::default() };
    let holding = best_of([stand, stand.with(defensive)].map(|stand| ((), stand.exchange())));
    let moved = stand.moved_to(stand.hex);
    let turned = Placement { facing: stand.safest_facing(), ..moved };
    let reformed =
        best_of(formations(turned).map(|stand| (stand.fighter.formation, stand.exchange())));
    let (Some(((), holding)), Some((formation, reformed))) = (holding, reformed) else {
        return Activation::Hold;
    };
    let passes = chance_of_at_least(stand.battle.maneuver_needs(stand.unit, &mut ()));
    let reforming = passes * reformed + (1.0 - passes) * moved.exchange();
    let is_stalled = stand.best_melee().is_none() && passes > 0.0;
    if reforming > holding + BETTER_FORMATION || is_stalled {
        Activation::Reform(formation, turned.facing)
    } else {
        Activation::Hold
    }
}
