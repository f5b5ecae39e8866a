//! The movement phase (L33 to L36).

use warmath_core::ledger::Ledger;

use super::{Battle, Event, Observer, Phase, Purpose, Status};
use crate::map::Hex;
use crate::sum::Sum;
use crate::{Direction, Formation, Morale, Pace};

/// A [`Move`](super::Move) that is known to be legal.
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

    /// Takes the turn of the unit whose turn it is.
    pub fn activate<W: Observer>(&mut self, activation: Activation, observer: &mut W) {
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
                let face = observer.roll(&mut stream, 20, self.side(unit), || {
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
                observer.tell_of(self, unit, "fumble", notes, || "fails to reform".into());
            }
            Activation::Disengage(..) if !passes => {
                observer.tell_of(self, unit, "fumble", notes, || "fails to disengage".into());
            }
            Activation::Reform(formation, facing) => {
                observer.tell_of(self, unit, "reform", notes, || {
                    format!("forms {formation}, facing {facing}")
                });
            }
            Activation::March([], facing) => {
                observer.tell_of(self, unit, "move", notes, || format!("turns to face {facing}"));
            }
            Activation::March(path, facing) | Activation::Disengage(path, facing) => {
                let (kind, verb) = match activation {
                    Activation::Disengage(..) => ("disengage", "disengages"),
                    _ if state.round.is_charging => ("charge", "charges"),
                    _ => ("move", "marches"),
                };
                observer.tell(self, Some(self.side(unit)), kind, notes, || {
                    let text =
                        format!("{} {verb} to {}, facing {facing}", self.name(unit), place());
                    (text, self.move_event(unit, path))
                });
            }
        }
        self.find_next_mover();
    }

    fn move_event(&self, unit: usize, path: &[Hex]) -> Event {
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
            self.take_off_board(unit);
            (self.units[unit].hex, self.units[unit].last_busy) = (to, self.round);
            self.put_on_board(unit);
        }
    }

    /// The turn of a routed unit (L36). `path` is scratch space.
    pub fn flee<W: Observer>(&mut self, path: &mut Vec<Hex>, observer: &mut W) {
        let unit = self.mover();
        let (map, side) = (&self.setup.map, self.side(unit));
        let costs = self.costs(unit, Pace::Routed);
        let home = side as u32 * (map.rows - 1);
        let (mut hex, mut facing, mut spent) = (self.units[unit].hex, self.units[unit].facing, 0);
        path.clear();
        while map.place(hex).1 != home {
            let ways = [1, 2].map(|turn| Direction::East.turned(turn + 3 * side)).into_iter();
            let step = ways
                .filter(|&way| self.occupant(map.step(hex, way)).is_none())
                .filter_map(|way| {
                    Some((self.pay(unit, path.len(), spent, costs.of(hex, way)?)?, way))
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
        observer.tell(self, Some(side), "flee", W::Notes::default(), || {
            let deed = match path.last() {
                _ if leaves => "flees the field".into(),
                Some(&hex) => format!("flees to {}", self.setup.map.place(hex)),
                None => "has no way to flee".into(),
            };
            (format!("{} {deed}", self.name(unit)), self.move_event(unit, path))
        });
        self.find_next_mover();
    }
}
