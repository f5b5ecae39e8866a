//! A small stage on which to try one rule at a time.

use serde_json::{Value, json};
use warmath_core::table::merge;
use warmath_wc3::{Battle, Command, Event, Profile, UnitId, UnitView, What};

use crate::{FIRST, prepare};

/// A unit with these fields. Unless they say otherwise it has plenty of life, no weapon and no size.
pub fn dummy(fields: Value) -> Value {
    let mut unit = json!({ "hp": 100_000, "collision": 0, "acquire": 2000, "launch": [0, 0, 60] });
    merge(&mut unit, fields);
    unit
}

/// A dummy whose weapon has these fields, and else deals 100 melee damage once a second, 0.3 s into its swing.
pub fn armed(weapon: Value, fields: Value) -> Value {
    let mut unit = dummy(
        json!({ "weapon": { "damage": 100, "cooldown": 1, "damage_point": 0.3, "backswing": 0.3 } }),
    );
    merge(&mut unit, json!({ "weapon": weapon }));
    merge(&mut unit, fields);
    unit
}

/// Builds a battle in which ids count up in the order that units are put down, side 0 first.
pub struct Lab {
    pub document: Value,
    profile: Profile,
}

impl Lab {
    /// Both sides hold, side 0 looking along the x axis, and nobody is slow to react.
    pub fn new(profile: Profile) -> Self {
        let side = |facing| json!({ "army": [], "tactics": "hold", "facing": facing });
        let settings =
            json!({ "reaction_delay": 0, "ends_stalemates": false, "min_unit_speed": 1 });
        Self {
            profile,
            document: json!({ "settings": settings, "units": {}, "sides": [side(0), side(180)] }),
        }
    }

    /// `unit` is a definition, or the name of a built-in one.
    pub fn put(self, side: usize, unit: Value, at: [f64; 2]) -> Self {
        self.enter(side, unit, json!({ "at": [at] }))
    }

    pub fn enter(mut self, side: usize, unit: Value, mut entry: Value) -> Self {
        let name = format!("unit{}", self.document["units"].as_object().unwrap().len());
        entry["unit"] = if unit.is_string() {
            unit
        } else {
            self.document["units"][&name] = unit;
            name.into()
        };
        self.document["sides"][side]["army"].as_array_mut().unwrap().push(entry);
        self
    }

    pub fn with(mut self, changes: Value) -> Self {
        merge(&mut self.document, changes);
        self
    }

    pub fn side(mut self, side: usize, changes: Value) -> Self {
        merge(&mut self.document["sides"][side], changes);
        self
    }

    pub fn start(&self) -> Run {
        let mut battle = prepare(self.profile, &self.document).battle(FIRST);
        battle.record_events(true);
        Run { battle, events: Vec::new() }
    }
}

pub struct Run {
    pub battle: Battle,
    pub events: Vec<Event>,
}

#[derive(Debug)]
pub struct Hit {
    pub time: f64,
    pub target: u16,
    pub damage: f64,
}

impl Run {
    pub fn order(&mut self, unit: u16, command: Command) -> &mut Self {
        self.battle.command(UnitId(unit), &command).unwrap();
        self.advance(0.0)
    }

    pub fn refuses(&mut self, unit: u16, command: Command) -> bool {
        self.battle.command(UnitId(unit), &command).is_err()
    }

    pub fn advance(&mut self, seconds: f64) -> &mut Self {
        self.battle.advance(seconds);
        self.events.extend(self.battle.take_events());
        self
    }

    pub fn unit(&self, id: u16) -> UnitView<'_> {
        self.battle.unit(UnitId(id)).unwrap()
    }

    pub fn hits_by(&self, id: u16) -> Vec<Hit> {
        let hit = |event: &Event| match event.what {
            What::Hit { unit, target, damage, .. } if unit.0 == id => {
                Some(Hit { time: event.time, target: target.0, damage })
            }
            _ => None,
        };
        self.events.iter().filter_map(hit).collect()
    }

    /// `(target, damage)` for each of its hits.
    pub fn harm_by(&self, id: u16) -> Vec<(u16, f64)> {
        self.hits_by(id).iter().map(|hit| (hit.target, hit.damage)).collect()
    }

    pub fn swings_of(&self, id: u16) -> Vec<f64> {
        self.times(|what| matches!(what, What::Swing { unit, .. } if unit.0 == id))
    }

    pub fn times(&self, is_wanted: impl Fn(&What) -> bool) -> Vec<f64> {
        self.events.iter().filter(|event| is_wanted(&event.what)).map(|event| event.time).collect()
    }
}

pub fn attack(target: u16) -> Command {
    Command::Attack(UnitId(target))
}

pub fn point(x: f32, y: f32) -> warmath_wc3::Point {
    warmath_wc3::Point::new(x, y)
}

/// Within a millisecond, or a thousandth of a point.
#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-3, "found {found}, expected {expected}");
}
