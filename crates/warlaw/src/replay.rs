//! One battle told in full, with what a viewer needs to draw it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use warmath_core::{Deeds, Fight, Outcome};

use crate::battle::{Battle, BattleLog};
use crate::tactics::Planner;
use crate::{CasualtyState, Direction, Event, Formation, MapView, Morale, Phase, Place, Status};

/// The shape of [`Fight::replay`] in War Law.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "HexReplay")]
pub struct Replay {
    pub map: MapView,
    pub objective: Option<ObjectiveView>,
    /// Everything else names a unit by its index here.
    pub units: Vec<UnitLabel>,
    /// The start, then the end of each phase that changed something.
    pub frames: Vec<Frame>,
    /// One for each line of [`Fight::log`].
    pub events: Vec<Event>,
    /// One for each unit.
    #[serde(default)]
    pub deeds: Vec<Deeds>,
}

/// The place that a side must hold (L52).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ObjectiveView {
    pub side: usize,
    pub hexes: Vec<Place>,
    /// The side wins at the end of this round.
    pub until: u32,
}

/// What never changes about a unit's counter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnitLabel {
    pub name: String,
    pub side: usize,
    /// The id of its definition.
    pub id: String,
    pub size: u32,
    pub mounted: bool,
    pub flies: bool,
    /// The round in which it comes on, if it does not start on the map.
    pub arrives: Option<u32>,
    /// How far it shoots or casts, or 0.
    pub range: u32,
}

/// The field at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Frame {
    /// 0 at the start.
    pub round: u32,
    /// `start`, `movement`, `combat` or `morale`.
    pub after: String,
    /// How many lines of the log have been told.
    pub lines: usize,
    pub units: Vec<Marker>,
}

/// Where a unit is and what state it is in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Marker {
    /// Its last hex, if it has left the field.
    pub at: Place,
    pub facing: Direction,
    pub formation: Formation,
    pub strength: u32,
    pub casualty_state: CasualtyState,
    pub morale_state: Morale,
    pub status: Status,
}

impl Battle {
    pub fn label(&self, unit: usize) -> UnitLabel {
        let muster = &self.setup.musters[unit];
        let (troops, group) = (self.troops(unit), &self.setup.cast.groups[muster.group]);
        UnitLabel {
            name: self.name(unit).into(),
            side: group.side,
            id: group.id.clone(),
            size: troops.size,
            mounted: troops.unit.mounted,
            flies: troops.unit.flies,
            arrives: Some(muster.arrives).filter(|&round| round > 0),
            range: troops.reach(1),
        }
    }

    pub fn objective_view(&self) -> Option<ObjectiveView> {
        let (map, objective) = (&self.setup.map, self.setup.objective?);
        let hexes = map.hexes().filter(|&hex| objective.distance(map, hex) == 0);
        let hexes = hexes.map(|hex| map.place(hex)).collect();
        Some(ObjectiveView { side: objective.side, hexes, until: objective.until })
    }

    pub fn marker(&self, unit: usize) -> Marker {
        let unit = &self.units[unit];
        Marker {
            at: self.setup.map.place(unit.hex),
            facing: unit.facing,
            formation: unit.formation,
            strength: unit.strength,
            casualty_state: unit.casualty_state,
            morale_state: unit.morale,
            status: unit.status,
        }
    }

    /// The strength of each side's units that are still in the fight.
    fn standing_strength(&self) -> [f64; 2] {
        [0, 1].map(|side| {
            let fighting = self.units[self.army(side)].iter().filter(|unit| unit.is_in_the_fight());
            fighting.map(|unit| f64::from(unit.strength)).sum()
        })
    }
}

pub fn fight(mut battle: Battle) -> Fight {
    let (mut planner, mut log) = (Planner::default(), BattleLog::default());
    let frame = |battle: &Battle, after: &str, lines| Frame {
        round: battle.round,
        after: after.into(),
        lines,
        units: (0..battle.units.len()).map(|unit| battle.marker(unit)).collect(),
    };
    let at_start = battle.standing_strength();
    let shares = |battle: &Battle| {
        let now = battle.standing_strength().into_iter().zip(at_start);
        let shares = now.map(|(now, at_start)| if at_start > 0.0 { now / at_start } else { 0.0 });
        (f64::from(battle.round), shares.collect())
    };
    let mut frames = vec![frame(&battle, "start", 0)];
    let mut strength = vec![shares(&battle)];
    while !matches!(battle.phase, Phase::Over(_)) {
        let before = battle.phase;
        planner.play_step(&mut battle, &mut log);
        let after = match (before, battle.phase) {
            (Phase::Movement, Phase::Orders) => "movement",
            (Phase::Combat, Phase::Morale) => "combat",
            (Phase::Morale, _) => "morale",
            _ => continue,
        };
        if frames.last().is_some_and(|last| last.lines < log.lines.len()) || before == Phase::Morale
        {
            frames.push(frame(&battle, after, log.lines.len()));
        }
        if before == Phase::Morale {
            strength.push(shares(&battle));
        }
    }
    let mut outcome = Outcome::blank(&battle.setup.cast);
    battle.tally(&mut outcome);
    let units = (0..battle.units.len()).map(|unit| battle.label(unit)).collect();
    let deeds = battle.units.iter().enumerate().map(|(index, unit)| Deeds {
        name: battle.name(index).into(),
        group: battle.setup.musters[index].group,
        damage_dealt: unit.dealt.into(),
        damage_taken: frames[0].units[index].strength.saturating_sub(unit.strength).into(),
        healing: 0.0,
        kills: unit.kills,
    });
    let deeds = deeds.collect();
    let (map, objective) = (battle.setup.map.view(), battle.objective_view());
    let replay = Replay { map, objective, units, frames, events: log.events, deeds };
    Fight { outcome, log: log.lines, strength, replay: json!(replay) }
}
