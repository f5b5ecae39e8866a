//! Moves as a user writes them, and which are legal (L33 to L35).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::Problem;

use super::{Activation, Battle, Reach};
use crate::map::Hex;
use crate::{Direction, Formation, Place};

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

impl Battle {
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
        let costs = self.costs(unit, self.march_pace(unit, is_disengaging));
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
            let cost = costs.of(from, direction).ok_or_else(|| {
                refuse(match self.troops(unit).unit.mounted && map.is_parted(from, direction) {
                    true => "horses cannot climb a wall (L46)",
                    false => "it cannot go there as it is (L17)",
                })
            })?;
            spent = self
                .pay(unit, steps, spent, cost)
                .ok_or_else(|| refuse("too few movement points (L34)"))?;
            from = hex;
        }
        Ok(())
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
}
