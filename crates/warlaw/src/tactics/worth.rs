//! What attacks are worth to the commander, in whole units put out of the fight.

use crate::attack::{Crossings, Fighter, Situation, Strike};
use crate::battle::Battle;
use crate::map::Hex;
use crate::morale::{Check, MoraleFactors, chance_of_at_least, modifier};
use crate::odds::chance_of_face;
use crate::{Aspect, Direction, Mode, Morale, Posture, Ranged};

/// The share of a unit's worth that is lost with its order.
const DISORDER: f64 = 0.4;
/// A routed unit seldom comes back.
const ROUTED: f64 = 0.05;
/// The chance that an enemy which faces away turns in time to strike.
const TURNS_IN_TIME: f64 = 0.35;

/// Higher cells, which only changed charts have, are valued as this one.
const HIGHEST_CELL: usize = 23;

/// The expected worth of one attack.
pub fn harm(
    battle: &Battle,
    attacker: &Fighter,
    defender: &Fighter,
    situation: &Situation,
    pressure: MoraleFactors,
) -> f64 {
    let rules = &battle.setup.rules;
    let strike = Strike::new(rules, attacker, defender, situation, &mut ());
    let pressure = pressure.with_attacker(situation.crossings.morale(rules));
    let per_casualty = 1.0 / f64::from(defender.troops.size);
    let whole = per_casualty * f64::from(defender.strength);
    // The morale modifier is worked out once, without the two terms that casualties change.
    let charts = &*rules.charts;
    let state_term = |state| i32::from(charts.casualty_states[state].morale);
    let nerve = modifier(rules, defender, pressure, &mut ()) - state_term(defender.casualty_state);
    let toll = |casualties: u32| match casualties {
        0 => 0.0,
        _ if defender.morale == Morale::Routed => {
            ROUTED * per_casualty * f64::from(casualties.min(defender.strength))
        }
        _ if casualties >= defender.strength => whole,
        _ => {
            let lost = per_casualty * f64::from(casualties);
            let state =
                rules.settings.casualty_state(defender.strength - casualties, defender.troops.size);
            let shock = casualties as i32 * i32::from(charts.morale_terms.per_casualty_this_phase);
            let check = Check::to_hold(rules, defender.morale, nerve + shock + state_term(state));
            let [_, (_, disorder), (_, rout)] = check.odds();
            lost + (whole - lost) * (rout + DISORDER * disorder)
        }
    };
    let saves = strike.save.map_or(0.0, chance_of_at_least);
    // The chance of each cell, then the worth of each that can come up.
    let mut cells = [0.0; HIGHEST_CELL + 1];
    let mut highest = 0;
    for face in 1..=20 {
        let cell = HIGHEST_CELL.min(strike.cell(0, face, &mut ()) as usize);
        cells[cell] +=
            if strike.luck_dice == 1 { 0.05 } else { chance_of_face(face, strike.luck_dice) };
        highest = highest.max(cell);
    }
    let (mut first_roll, mut hits) = (0.0, 0.0);
    for (cell, &chance) in (1..).zip(&cells[1..highest + 1]) {
        let saved = if saves > 0.0 { saves * toll(strike.casualties(cell, true)) } else { 0.0 };
        let worth = saved + (1.0 - saves) * toll(strike.casualties(cell, false));
        first_roll += chance * worth;
        hits += if worth > 0.0 { chance } else { 0.0 };
    }
    // Each later roll is taken to do the same to what is left.
    let (mut total, mut follows) = (first_roll, 1.0);
    for roll in (0..3).take_while(|&roll| strike.goes_on(roll, 1)) {
        follows *= if strike.goes_on(roll, 0) { 1.0 } else { hits };
        total += follows * first_roll * (1.0 - total / whole);
    }
    total
}

/// A unit in a place where it might fight.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub battle: &'a Battle,
    pub unit: usize,
    pub hex: Hex,
    pub facing: Direction,
    pub is_charging: bool,
    pub fighter: Fighter<'a>,
}

impl<'a> Placement<'a> {
    /// The unit as it is now.
    pub fn new(battle: &'a Battle, unit: usize) -> Self {
        let state = &battle.units[unit];
        let fighter = battle.fighter(unit, Posture::default());
        Self {
            battle,
            unit,
            hex: state.hex,
            facing: state.facing,
            is_charging: state.round.is_charging,
            fighter,
        }
    }

    /// After moving to `hex`, which costs a prepared unit its edge.
    pub fn moved_to(mut self, hex: Hex) -> Self {
        self.hex = hex;
        self.fighter.terrain = self.battle.setup.map.ground(hex).terrain;
        self.fighter.morale = self.fighter.morale.min(Morale::Normal);
        self
    }

    pub fn with(mut self, posture: Posture) -> Self {
        self.fighter.posture = posture;
        self
    }

    pub fn enemies(&self) -> impl Iterator<Item = (Direction, usize)> + use<'a> {
        self.battle.enemies_around(self.hex, self.battle.side(self.unit))
    }

    /// The friends of this unit that stand next to `enemy`.
    fn helpers(&self, enemy: usize) -> u32 {
        let Self { battle, unit, .. } = *self;
        let (from, to) = (battle.units[unit].hex, battle.units[enemy].hex);
        let is_one_of_them = battle.setup.map.distance(from, to) == 1;
        battle.threats_at(to, battle.side(enemy)) - u32::from(is_one_of_them)
    }

    /// The worth of its attack on `enemy`. Blows that fall together break morale sooner.
    pub fn dealt(&self, mode: Mode, enemy: usize) -> f64 {
        self.dealt_with(mode, enemy, 0)
    }

    fn dealt_with(&self, mode: Mode, enemy: usize, shooters: u32) -> f64 {
        let battle = self.battle;
        let situation = Situation {
            is_charge: self.is_charging,
            ..battle.situation(self.unit, self.hex, mode, enemy)
        };
        let others = self.helpers(enemy) + shooters;
        let pressure =
            MoraleFactors { attackers: others, casualties: 2 * others, ..MoraleFactors::default() };
        harm(
            battle,
            &self.fighter,
            &battle.fighter(enemy, Posture::default()),
            &situation,
            pressure,
        )
    }

    /// The best enemy in its front arc, and the worth of attacking it.
    pub fn best_melee(&self) -> Option<(usize, f64)> {
        let ahead =
            self.enemies().filter(|&(direction, _)| self.facing.aspect(direction) == Aspect::Front);
        best_of(ahead.map(|(_, enemy)| (enemy, self.dealt(Mode::Melee, enemy))))
    }

    /// The best shot or spell from here, and its worth.
    pub fn best_shot(&self) -> Option<(Ranged, f64)> {
        let Self { battle, unit, hex, .. } = *self;
        let reach = self.fighter.troops.reach(battle.units[unit].spells);
        if reach == 0 {
            return None;
        }
        let (enemy, spot) = (1 - battle.side(unit), battle.setup.map.spot(hex));
        let ranks = [battle.ranks(enemy), battle.routed_units(enemy)].into_iter();
        let mut targets: Vec<_> =
            ranks.flat_map(|ranks| ranks.within(spot, reach)).map(|(_, enemy)| enemy).collect();
        targets.sort_unstable();
        self.best_shot_among(targets.into_iter())
    }

    pub fn best_shot_among(&self, enemies: impl Iterator<Item = usize>) -> Option<(Ranged, f64)> {
        let Self { battle, unit, hex, .. } = *self;
        let state = &battle.units[unit];
        if self.fighter.troops.reach(state.spells) == 0 || state.began_engaged() {
            return None;
        }
        let shots = enemies
            .flat_map(|enemy| [Mode::Missile, Mode::Spell].map(|mode| (mode, enemy)))
            .filter(|&(mode, enemy)| battle.ranged_problem(unit, hex, mode, enemy).is_none());
        best_of(shots.map(|(mode, enemy)| {
            let shooters = battle.units[enemy].round.shooters;
            // Past two, more shots mostly fall on a unit that is already broken.
            let worth = self.dealt_with(mode, enemy, shooters) / f64::from(shooters.max(2) - 1);
            (Ranged::new(mode, enemy), worth)
        }))
    }

    /// The worth of its best shot at one of `marks`, or 0.
    pub fn shot_at(&self, marks: &[usize]) -> f64 {
        self.best_shot_among(marks.iter().copied()).map_or(0.0, |(_, worth)| worth)
    }

    /// The harm that a melee attack by `enemy` would do it, coming from the `direction`.
    pub fn blow_from(&self, enemy: usize, direction: Direction, is_charge: bool) -> f64 {
        let (battle, map) = (self.battle, &self.battle.setup.map);
        let situation = Situation {
            aspect: self.facing.aspect(direction),
            is_charge,
            crossings: match battle.troops(enemy).unit.flies {
                true => Crossings::default(),
                false => map.crossings(map.step(self.hex, direction), direction.turned(3)),
            },
            poor_visibility: battle.setup.poor_visibility,
            ..Situation::FRONTAL
        };
        let posture = Posture { raging: battle.units[enemy].rages > 0, ..Posture::default() };
        harm(
            battle,
            &battle.fighter(enemy, posture),
            &self.fighter,
            &situation,
            MoraleFactors::default(),
        )
    }

    /// The harm to be expected from the enemies next to it, each of which picks one of its neighbours.
    pub fn taken(&self) -> f64 {
        let threats = self.enemies().filter(|&(_, enemy)| self.battle.units[enemy].is_standing());
        let threat = |(direction, enemy): (Direction, usize)| {
            let state = &self.battle.units[enemy];
            let is_faced = state.facing.aspect(direction.turned(3)) == Aspect::Front;
            let share =
                if is_faced { 1.0 } else { TURNS_IN_TIME } / f64::from(1 + self.helpers(enemy));
            share * self.blow_from(enemy, direction, state.round.is_charging)
        };
        threats.map(threat).sum()
    }

    /// What a round of melee here gains, less what it costs.
    pub fn exchange(&self) -> f64 {
        self.best_melee().map_or(0.0, |(_, worth)| worth) - self.taken()
    }

    /// The facing that shows the least flank and rear to the enemies next to it.
    pub fn safest_facing(&self) -> Direction {
        let exposure = |facing: Direction| -> u32 {
            let standing =
                self.enemies().filter(|&(_, enemy)| self.battle.units[enemy].is_standing());
            let each = |(direction, _)| {
                u32::from(direction != facing) + 4 * facing.aspect(direction) as u32
            };
            standing.map(each).sum()
        };
        let facings = Direction::from_side(self.battle.side(self.unit));
        facings.into_iter().min_by_key(|&facing| exposure(facing)).unwrap_or(self.facing)
    }
}

/// The first of the options with the highest worth.
pub fn best_of<T>(options: impl IntoIterator<Item = (T, f64)>) -> Option<(T, f64)> {
    options.into_iter().reduce(|best, option| if option.1 > best.1 { option } else { best })
}
