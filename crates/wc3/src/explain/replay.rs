//! What a viewer needs to draw a battle. Between two keyframes of a path or of life, it interpolates.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use warmath_core::Deeds;

use crate::definition::Targets;
use crate::event::{Event, Flight, What};
use crate::geometry::{Point, Rect};
use crate::id::{Id, UnitId};
use crate::live::{Battle, UnitView};

/// The shape of [`Fight::replay`](warmath_core::Fight::replay) in real time.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RealTimeReplay")]
pub struct Replay {
    kind: &'static str,
    duration: f64,
    walls: Vec<Rect>,
    heights: Vec<Height>,
    /// One for each side.
    routes: Vec<Vec<Point>>,
    /// One for each side.
    leaks_allowed: Vec<u32>,
    units: Vec<Track>,
    deeds: Vec<Deeds>,
    missiles: Vec<Shot>,
    marks: Vec<Mark>,
}

/// Raised ground.
#[derive(Serialize, JsonSchema)]
struct Height {
    #[serde(flatten)]
    cell: Rect,
    level: u8,
}

#[derive(Default, Serialize, JsonSchema)]
struct Track {
    name: String,
    side: Option<usize>,
    /// Its place among the groups of the cast, when it came.
    group: Option<usize>,
    radius: f32,
    /// Half its width and depth, if it is a building or a tree.
    extent: Option<Point>,
    flies: bool,
    is_hero: bool,
    is_ranged: bool,
    max_life: f64,
    /// `None` if it never came.
    enters: Option<f64>,
    leaves: Option<f64>,
    died: bool,
    /// `[time, x, y]`.
    path: Vec<[f64; 3]>,
    /// `[time, life]`; a hit or a heal has two keyframes at one time.
    life: Vec<[f64; 2]>,
    /// `[name, from, until]`.
    buffs: Vec<(String, f64, Option<f64>)>,
    summoner: Option<UnitId>,
    /// `[time, name]` for each change of form.
    forms: Vec<(f64, String)>,
    /// `[time, side]` for each change of side. `side` is the first.
    sides: Vec<(f64, usize)>,
    /// `[from, until]` for each time that it lay dead and rose again.
    absences: Vec<[f64; 2]>,
    /// `[holder, from, until]` for each time that it was inside another unit.
    holds: Vec<(UnitId, f64, Option<f64>)>,
    #[serde(skip)]
    velocity: Point,
    #[serde(skip)]
    deeds: Deeds,
}

/// A missile's whole flight to one target.
#[derive(Serialize, JsonSchema)]
struct Shot {
    #[serde(flatten)]
    flight: Flight,
    /// The radius of its splash.
    splash: f32,
}

/// Something to show at a unit or a place. `line` is its position in the log.
#[derive(Serialize, JsonSchema)]
struct Mark {
    time: f64,
    line: Option<usize>,
    kind: &'static str,
    unit: UnitId,
    target: Option<UnitId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ability: Option<String>,
    /// The life that a hit took or a heal gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    amount: Option<f64>,
}

#[derive(Default)]
pub(super) struct Recorder {
    tracks: Vec<Track>,
    shots: Vec<Shot>,
    /// Each missile's latest shot.
    airborne: BTreeMap<u32, usize>,
    marks: Vec<Mark>,
}

fn tenths(figure: impl Into<f64>) -> f64 {
    (figure.into() * 10.0).round() / 10.0
}

impl Track {
    fn enter(&mut self, time: f64, at: Point, life: f64) {
        self.enters = Some(time);
        self.path.push([time, tenths(at.x), tenths(at.y)]);
        self.life.push([time, tenths(life)]);
    }

    /// Adds the point that its present course has brought it to.
    fn go_on(&mut self, time: f64) {
        if let Some(&[since, x, y]) = self.path.last().filter(|&&[since, ..]| since < time) {
            let moved = self.velocity * (time - since) as f32;
            self.path.push([time, tenths(x + f64::from(moved.x)), tenths(y + f64::from(moved.y))]);
        }
    }

    fn change_life(&mut self, time: f64, from: f64, to: f64) {
        self.life.extend([[time, tenths(from)], [time, tenths(to)]]);
    }
}

impl Recorder {
    pub fn new(battle: &Battle) -> Self {
        let track = |unit: UnitView| {
            let mut track = Track { group: unit.group(), ..Track::default() };
            if unit.is_present() {
                track.enter(0.0, unit.position(), unit.life());
            }
            track
        };
        Self { tracks: battle.units().map(track).collect(), ..Self::default() }
    }

    /// `battle` has been played to the last event that is told.
    pub fn note(&mut self, event: &Event, line: Option<usize>, battle: &Battle) {
        let time = event.time;
        self.tracks.resize_with(battle.units().len(), Track::default);
        let amount = match event.what {
            What::Hit { lost: amount, .. } | What::Heal { amount, .. } => Some(tenths(amount)),
            _ => None,
        };
        self.count(&event.what, battle);
        let mut mark = |kind, unit, target, at, ability| {
            self.marks.push(Mark { time, line, kind, unit, target, at, ability, amount })
        };
        match event.what {
            What::Enter { unit, at, life } => {
                let track = &mut self.tracks[unit.index()];
                track.absences.extend(track.leaves.map(|left| [left, time]));
                (track.leaves, track.died, track.velocity) = (None, false, Point::ZERO);
                let first_entry = track.enters;
                track.enter(time, at, life);
                track.enters = first_entry.or(track.enters);
            }
            What::Walk { unit, from, velocity } => {
                let track = &mut self.tracks[unit.index()];
                track.go_on(time);
                // Unless it was put there, it arrived by itself and the last point was only a little off.
                track.path.pop_if(|&mut [_, x, y]| {
                    (Point::new(x as f32, y as f32) - from).length() < 8.0
                });
                track.path.push([time, tenths(from.x), tenths(from.y)]);
                track.velocity = velocity;
            }
            What::Hit { unit, target, lost, life_left, ref ability, .. } => {
                self.tracks[target.index()].change_life(time, life_left + lost, life_left);
                mark("hit", unit, Some(target), None, ability.clone());
            }
            What::Heal { unit, target, amount, life } => {
                self.tracks[target.index()].change_life(time, life - amount, life);
                mark("heal", unit, Some(target), None, None);
            }
            What::Miss { unit, target, .. } | What::Deflect { shooter: unit, unit: target } => {
                mark("miss", unit, Some(target), None, None)
            }
            What::Cast { unit, ref ability, target, at } => {
                mark("cast", unit, target, Some(at), Some(ability.clone()))
            }
            What::Buff { unit, ref name, is_gained: true, source, holds } => {
                let track = &mut self.tracks[unit.index()];
                track.buffs.push((name.clone(), time, None));
                track.holds.extend(holds.then_some((source, time, None)));
                mark("buff", source, Some(unit), None, Some(name.clone()));
            }
            What::Buff { unit, ref name, is_gained: false, source, holds } => {
                mark("fade", source, Some(unit), None, Some(name.clone()));
                let track = &mut self.tracks[unit.index()];
                track.holds.iter_mut().filter(|_| holds).for_each(|it| it.2 = it.2.or(Some(time)));
                let mut active = track.buffs.iter_mut();
                active
                    .find(|(known, _, until)| known == name && until.is_none())
                    .into_iter()
                    .for_each(|buff| buff.2 = Some(time));
            }
            What::Death { unit, .. } | What::Leak { unit } | What::Leave { unit } => {
                let track = &mut self.tracks[unit.index()];
                track.go_on(time);
                track.buffs.iter_mut().for_each(|buff| buff.2 = buff.2.or(Some(time)));
                track.holds.iter_mut().for_each(|hold| hold.2 = hold.2.or(Some(time)));
                (track.leaves, track.died) = (Some(time), matches!(event.what, What::Death { .. }));
                match event.what {
                    What::Death { killer, .. } => {
                        mark("death", killer.unwrap_or(unit), Some(unit), None, None)
                    }
                    What::Leak { .. } => mark("leak", unit, None, None, None),
                    _ => {}
                }
            }
            What::Launch(ref flight) => match self.airborne.get(&flight.missile) {
                Some(&shot) => self.shots[shot].flight = flight.clone(),
                None => {
                    self.airborne.insert(flight.missile, self.shots.len());
                    self.shots.push(Shot { flight: flight.clone(), splash: 0.0 });
                }
            },
            What::Impact { missile, at, radius, .. } => {
                if let Some(shot) = self.airborne.remove(&missile).map(|shot| &mut self.shots[shot])
                {
                    (shot.flight.to[0], shot.flight.to[1], shot.flight.arrives, shot.splash) =
                        (at.x, at.y, time, radius);
                }
            }
            What::Summon { unit, summoned } => {
                self.tracks[summoned.index()].summoner = Some(unit);
                mark("summon", unit, Some(summoned), None, None);
            }
            What::Morph { unit, ref name } => {
                self.tracks[unit.index()].forms.push((time, name.clone()))
            }
            What::ChangeSides { unit, side } => self.tracks[unit.index()].sides.push((time, side)),
            What::Swing { .. } | What::LevelUp { .. } | What::Refusal { .. } => {}
        }
    }

    /// Adds an event to the deeds of those in it.
    fn count(&mut self, what: &What, battle: &Battle) {
        let side = |id: UnitId| {
            let latest = self.tracks[id.index()].sides.last().map(|&(_, side)| side);
            latest.or_else(|| super::story::origin(battle, id).1)
        };
        let are_enemies = |one, other| side(one).zip(side(other)).is_some_and(|(a, b)| a != b);
        match *what {
            What::Hit { unit, target, lost, .. } => {
                if are_enemies(unit, target) {
                    self.tracks[unit.index()].deeds.damage_dealt += lost;
                }
                self.tracks[target.index()].deeds.damage_taken += lost;
            }
            What::Heal { unit, amount, .. } => self.tracks[unit.index()].deeds.healing += amount,
            What::Death { unit, killer: Some(killer) } if are_enemies(killer, unit) => {
                self.tracks[killer.index()].deeds.kills += 1;
            }
            _ => {}
        }
    }

    pub fn finish(mut self, battle: &Battle, names: &[String]) -> Value {
        for (track, unit) in self.tracks.iter_mut().zip(battle.units()) {
            if unit.is_present() {
                track.go_on(battle.time());
                track.life.push([battle.time(), tenths(unit.life())]);
            }
            let (stats, state) = (unit.stats, &battle.world.units[unit.id()]);
            (track.name, track.side, track.radius) = (
                names[unit.id().index()].clone(),
                super::story::origin(battle, unit.id()).1,
                unit.radius(),
            );
            (track.extent, track.flies, track.max_life) =
                (state.footprint().map(|_| state.extent()), stats.flies, stats.max_life);
            track.group = track.group.or(unit.group());
            (track.is_hero, track.is_ranged) =
                (stats.is(Targets::HERO), stats.is_armed() && stats.is(Targets::RANGED));
        }
        let setup = &battle.scenario.setup;
        let deeds = |track: &Track| {
            let group = track.group.filter(|_| track.enters.is_some())?;
            Some(Deeds { name: track.name.clone(), group, ..track.deeds })
        };
        json!(Replay {
            kind: "real-time",
            duration: battle.time(),
            walls: setup.terrain.walls.clone(),
            heights: setup.terrain.heights().map(|(cell, level)| Height { cell, level }).collect(),
            routes: setup.sides.iter().map(|side| side.route.clone()).collect(),
            leaks_allowed: setup.sides.iter().map(|side| side.leaks_allowed).collect(),
            deeds: self.tracks.iter().filter_map(deeds).collect(),
            units: self.tracks,
            missiles: self.shots,
            marks: self.marks,
        })
    }
}
