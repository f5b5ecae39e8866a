//! The movement phase (L33 to L36).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::Problem;
use warmath_core::ledger::Ledger;

use super::{Battle, Event, Phase, Purpose, Reach, Status, Witness};
use crate::attack::Sum;
use crate::map::Hex;
use crate::{Direction, Formation, Morale, Pace, Place};

/// What a unit does in the movement phase (L33). A routed unit flees by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Move {
    /// Stay as it is.
    Hold,
    /// Go to a hex, or turn on the spot (L34).
    March {
        /// The default is where it stands.
        to: Option<Place>,
        /// Every hex entered before `to`. The default is the cheapest way, or one that makes a charge.
        via: Option<Vec<Place>>,
        /// The default is towards an adjacent enemy, else the way it went.
        facing: Option<Direction>,
    },
    /// Roll to take a formation and a facing (L35). What is left out stays as it is.
    Reform { formation: Option<Formation>, facing: Option<Direction> },
    /// Roll to take retreat formation and march out of melee (L35).
    Disengage { to: Option<Place>, via: Option<Vec<Place>>, facing: Option<Direction> },
}

/// A [`Move`] that is known to be legal.
#[derive(Clone, Copy, Debug)]
pub enum Activation<'a> {
    Hold,
    March(&'a [Hex], Direction),
    Reform(Formation, Direction),
    Disengage(&'a [Hex], Direction),
}

impl Battle {
    pub fn start_movement(&mut self, first: usize) {
        (self.first, self.phase, self.cursor) = (first, Phase::Movement, 0);
        self.find_next_mover();
    }

    /// Passes over units that have acted or left, and ends the phase after the last.
    pub fn find_next_mover(&mut self) {
        while self.cursor < self.units.len() {
            let unit = &self.units[self.mover()];
            if unit.status == Status::Present && !unit.round.has_acted {
                return;
            }
            self.cursor += 1;
        }
        self.phase = Phase::Orders;
    }

    /// The unit whose turn it is, in the movement phase.
    #[inline]
    pub fn mover(&self) -> usize {
        self.in_order(self.cursor)
    }

    /// The half points spent after one more step, if the unit can pay for it (L34).
    #[inline]
    pub fn pay(&self, unit: usize, steps: usize, spent: u32, cost: u32) -> Option<u32> {
        let is_free = steps == 0 && self.setup.rules.settings.always_one_step;
        Some(spent + cost).filter(|&total| is_free || total <= self.troops(unit).half_points)
    }

    /// The pace of a unit's march, which for an engaged unit is that of disengaging.
    #[inline]
    pub fn march_pace(&self, unit: usize, is_engaged: bool) -> Pace {
        let formation = if is_engaged { Formation::Retreat } else { self.units[unit].formation };
        self.setup.rules.settings.pace(formation, Morale::Normal)
    }

    /// Whether a march of so many steps, ending engaged, is a charge (L40).
    #[inline]
    pub fn makes_charge(&self, unit: usize, steps: usize) -> bool {
        let settings = &self.setup.rules.settings;
        steps >= settings.charge_min_hexes as usize
            && !settings.no_charge_formations.contains(&self.units[unit].formation)
    }

    /// The least d20 that passes a maneuver roll (L35).
    #[inline]
    pub fn maneuver_needs(&self, unit: usize, ledger: &mut impl Ledger) -> i32 {
        let (rules, formation) = (&self.setup.rules, self.units[unit].formation);
        let mut sum = Sum::new(ledger);
        sum.add(|| "soldier ranks".into(), self.troops(unit).unit.leader.soldier_ranks);
        sum.add(
            || format!("maneuvering in {formation}"),
            rules.charts.formation_states[formation].maneuver,
        );
        i32::from(rules.settings.maneuver_dc) - sum.end("maneuver modifier")
    }

    /// Checks a move against the rules. A march's hexes are left in `path`.
    pub fn check_move<'a>(
        &self,
        unit: usize,
        order: &Move,
        path: &'a mut Vec<Hex>,
    ) -> Result<Activation<'a>, Problem> {
        let (state, name, is_engaged) = (&self.units[unit], self.name(unit), self.is_engaged(unit));
        match order {
            _ if !state.is_standing() => {
                Err(Problem::new(format!("{name} can take no orders (L33)")))
            }
            Move::Hold => Ok(Activation::Hold),
            Move::Reform { formation, facing } => {
                let formation = formation.unwrap_or(state.formation);
                self.troops(unit).check_formation(formation)?;
                Ok(Activation::Reform(formation, facing.unwrap_or(state.facing)))
            }
            Move::March { .. } if is_engaged => {
                Err(Problem::new(format!("{name} is engaged, so it cannot march (L33)"))
                    .help("it may hold, reform or disengage"))
            }
            Move::Disengage { .. } if !is_engaged => {
                Err(Problem::new(format!("{name} is not engaged, so it cannot disengage (L33)")))
            }
            Move::March { to, via, facing } | Move::Disengage { to, via, facing } => {
                let map = &self.setup.map;
                let to = to.map(|to| map.hex(to)).transpose()?;
                path.clear();
                match (via, to) {
                    (Some(via), _) => {
                        *path =
                            via.iter().map(|&place| map.hex(place)).collect::<Result<_, _>>()?;
                        path.extend(to);
                    }
                    (None, Some(to)) if to != state.hex => self.find_path(unit, to, path)?,
                    (None, _) => {}
                }
                self.check_path(unit, path)?;
                let facing = facing.unwrap_or_else(|| self.natural_facing(unit, path));
                Ok(if is_engaged {
                    Activation::Disengage(path, facing)
                } else {
                    Activation::March(path, facing)
                })
            }
        }
    }

    fn find_path(&self, unit: usize, to: Hex, path: &mut Vec<Hex>) -> Result<(), Problem> {
        let mut reach = Reach::default();
        reach.explore(self, unit);
        if let Some(stop) = reach.stops().find(|stop| stop.hex == to) {
            reach.path(stop, path);
            return Ok(());
        }
        let (name, place) = (self.name(unit), self.setup.map.place(to));
        Err(Problem::new(match self.occupant(to) {
            Some(other) => {
                format!("{} stands at {place}, and a hex holds one unit (L28)", self.name(other))
            }
            None if self.is_engaged(unit) => {
                format!("{name} cannot get to {place} this round without passing an enemy (L35)")
            }
            None => format!("{name} cannot get to {place} this round (L34)"),
        }))
    }

    fn check_path(&self, unit: usize, path: &[Hex]) -> Result<(), Problem> {
        let (map, side, is_disengaging) = (&self.setup.map, self.side(unit), self.is_engaged(unit));
        let pace = self.march_pace(unit, is_disengaging);
        let (mut from, mut spent) = (self.units[unit].hex, 0);
        for (steps, &hex) in path.iter().enumerate() {
            let refuse = |why: &str| {
                Problem::new(format!(
                    "{} cannot step to {}: {why}",
                    self.name(unit),
                    map.place(hex)
                ))
            };
            let direction =
                map.direction(from, hex).ok_or_else(|| refuse("it is not the next hex (L34)"))?;
            if self.occupant(hex).is_some_and(|other| other != unit) {
                return Err(refuse("another unit is there (L28)"));
            } else if is_disengaging && self.is_engaged_at(hex, side) {
                return Err(refuse("it is next to an enemy (L35)"));
            } else if steps > 0 && self.is_engaged_at(from, side) {
                return Err(refuse("it must stop on becoming engaged (L34)"));
            }
            let cost = map.cost(from, direction, pace);
            let cost = cost.ok_or_else(|| refuse("its formation cannot go there (L17)"))?;
            spent = self
                .pay(unit, steps, spent, cost)
                .ok_or_else(|| refuse("too few movement points (L34)"))?;
            from = hex;
        }
        Ok(())
    }

    /// Towards an enemy next to the end of `path`, else the way it went.
    pub fn natural_facing(&self, unit: usize, path: &[Hex]) -> Direction {
        let state = &self.units[unit];
        let mut back = path.iter().rev().copied().chain([state.hex]);
        let end = back.next().unwrap_or(state.hex);
        let enemies = self.enemies_around(end, self.side(unit));
        let enemy = enemies.min_by_key(|&(_, enemy)| !self.units[enemy].is_standing());
        let way = || back.next().and_then(|before| self.setup.map.direction(before, end));
        enemy.map(|(direction, _)| direction).or_else(way).unwrap_or(state.facing)
    }

    /// The move that gives this activation.
    pub fn written(&self, activation: Activation) -> Move {
        let split = |path: &[Hex]| {
            let mut via: Vec<_> = path.iter().map(|&hex| self.setup.map.place(hex)).collect();
            (via.pop(), Some(via))
        };
        match activation {
            Activation::Hold => Move::Hold,
            Activation::Reform(formation, facing) => {
                Move::Reform { formation: Some(formation), facing: Some(facing) }
            }
            Activation::March(path, facing) => {
                let (to, via) = split(path);
                Move::March { to, via, facing: Some(facing) }
            }
            Activation::Disengage(path, facing) => {
                let (to, via) = split(path);
                Move::Disengage { to, via, facing: Some(facing) }
            }
        }
    }

    /// Takes the turn of the unit whose turn it is.
    pub fn activate<W: Witness>(&mut self, activation: Activation, witness: &mut W) {
        let unit = self.mover();
        debug_assert_eq!(
            self.check_move(unit, &self.written(activation), &mut Vec::new()).err(),
            None
        );
        let mut notes = W::Notes::default();
        let passes = match activation {
            Activation::Hold | Activation::March(..) => true,
            Activation::Reform(..) | Activation::Disengage(..) => {
                let needs = self.maneuver_needs(unit, &mut notes);
                let mut stream = self.unit_stream(unit, Purpose::Maneuver);
                let face = witness.roll(&mut stream, 20, self.side(unit), || {
                    format!("maneuver of {}, passing on {needs} or more", self.name(unit))
                });
                notes.note(|| format!("d20, passing on {needs} or more"), face.into());
                face as i32 >= needs
            }
        };
        self.carry_out(unit, activation, passes);
        let state = &self.units[unit];
        let place = || self.setup.map.place(state.hex);
        match activation {
            Activation::Hold => {}
            Activation::Reform(..) if !passes => {
                witness.tell_of(self, unit, "fumble", notes, || "fails to reform".into());
            }
            Activation::Disengage(..) if !passes => {
                witness.tell_of(self, unit, "fumble", notes, || "fails to disengage".into());
            }
            Activation::Reform(formation, facing) => {
                witness.tell_of(self, unit, "reform", notes, || {
                    format!("forms {formation}, facing {facing}")
                });
            }
            Activation::March([], facing) => {
                witness.tell_of(self, unit, "move", notes, || format!("turns to face {facing}"));
            }
            Activation::March(path, facing) | Activation::Disengage(path, facing) => {
                let (kind, verb) = match activation {
                    Activation::Disengage(..) => ("disengage", "disengages"),
                    _ if state.round.is_charging => ("charge", "charges"),
                    _ => ("move", "marches"),
                };
                witness.tell(self, Some(self.side(unit)), kind, notes, || {
                    let text =
                        format!("{} {verb} to {}, facing {facing}", self.name(unit), place());
                    (text, self.journey(unit, path))
                });
            }
        }
        self.find_next_mover();
    }

    fn journey(&self, unit: usize, path: &[Hex]) -> Event {
        Event {
            path: path.iter().map(|&hex| self.setup.map.place(hex)).collect(),
            ..Event::by(unit)
        }
    }

    /// Changes the unit as an activation does, given whether any maneuver roll `passes`.
    #[inline]
    pub fn carry_out(&mut self, unit: usize, activation: Activation, passes: bool) {
        let state = &mut self.units[unit];
        state.round.has_acted = true;
        if !matches!(activation, Activation::Hold) {
            state.round.has_moved = true;
            state.morale = state.morale.min(Morale::Normal);
        }
        match activation {
            Activation::Reform(formation, facing) if passes => {
                (state.formation, state.facing) = (formation, facing);
            }
            Activation::Disengage(path, facing) if passes => {
                state.formation = Formation::Retreat;
                self.walk(unit, path, facing);
            }
            Activation::March(path, facing) => {
                self.walk(unit, path, facing);
                self.units[unit].round.is_charging =
                    self.makes_charge(unit, path.len()) && self.is_engaged(unit);
            }
            _ => {}
        }
    }

    #[inline]
    fn walk(&mut self, unit: usize, path: &[Hex], facing: Direction) {
        self.units[unit].facing = facing;
        if let Some(&to) = path.last() {
            self.lift(unit);
            (self.units[unit].hex, self.units[unit].last_busy) = (to, self.round);
            self.seat(unit);
        }
    }

    /// The turn of a routed unit (L36). `path` is scratch space.
    pub fn flee<W: Witness>(&mut self, path: &mut Vec<Hex>, witness: &mut W) {
        let unit = self.mover();
        let (map, side) = (&self.setup.map, self.side(unit));
        let home = side as u32 * (map.rows - 1);
        let (mut hex, mut facing, mut spent) = (self.units[unit].hex, self.units[unit].facing, 0);
        path.clear();
        while map.place(hex).1 != home {
            let ways = [1, 2].map(|turn| Direction::East.turned(turn + 3 * side)).into_iter();
            let step = ways
                .filter(|&way| self.occupant(map.step(hex, way)).is_none())
                .filter_map(|way| {
                    Some((
                        self.pay(unit, path.len(), spent, map.cost(hex, way, Pace::Routed)?)?,
                        way,
                    ))
                })
                .min();
            let Some(step) = step else { break };
            (spent, facing) = step;
            hex = map.step(hex, facing);
            path.push(hex);
        }
        let leaves = map.place(hex).1 == home && spent < self.troops(unit).half_points;
        self.walk(unit, path, facing);
        let round = &mut self.units[unit].round;
        (round.has_acted, round.has_moved) = (true, true);
        if leaves {
            self.leave(unit, Status::Fled);
        }
        witness.tell(self, Some(side), "flee", W::Notes::default(), || {
            let deed = match path.last() {
                _ if leaves => "flees the field".into(),
                Some(&hex) => format!("flees to {}", self.setup.map.place(hex)),
                None => "has no way to flee".into(),
            };
            (format!("{} {deed}", self.name(unit)), self.journey(unit, path))
        });
        self.find_next_mover();
    }
}
