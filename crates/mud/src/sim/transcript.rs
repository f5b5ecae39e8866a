//! One battle in words, with its arithmetic and each fighter's vitals over time.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use warmath_core::ledger::Step;
use warmath_core::{BattleId, Deeds, Fight, Line, Outcome};

use super::{Battle, Skirmish};
use crate::book::KindId;
use crate::events::prose::{Narration, capitalized};
use crate::{Event, FighterId, Sink, State, Vital};

pub fn tell(plan: &Skirmish, id: BattleId) -> Fight {
    let full = |side| -> f64 {
        let health = |kind: KindId| plan.book[kind].model.vital(Vital::Hp);
        plan.squads_of(side).map(|(_, squad)| f64::from(squad.count) * health(squad.kind)).sum()
    };
    let full: Vec<_> = (0..plan.teams.len()).map(full).collect();
    let transcript = Transcript {
        plan,
        lines: Vec::new(),
        steps: Vec::new(),
        last_blow: 0,
        tracks: Vec::new(),
        deeds: Vec::new(),
        healer: None,
        places: BTreeMap::new(),
        namesakes: BTreeMap::new(),
        strength: vec![(0.0, vec![1.0; full.len()])],
        full,
    };
    let mut battle = Battle::new(plan, Arc::clone(&plan.book), id, transcript);
    while battle.step() {}
    let mut outcome = Outcome::blank(&plan.cast);
    battle.sum_up(&mut outcome);
    let mut transcript = battle.world.sink.1;
    transcript.strength.push((outcome.duration, transcript.shares()));
    let (fighters, deeds) = (transcript.tracks, transcript.deeds);
    let replay = json!(Replay { rules: "mud", duration: outcome.duration, fighters, deeds });
    Fight { outcome, log: transcript.lines, strength: transcript.strength, replay }
}

struct Transcript<'a> {
    plan: &'a Skirmish,
    lines: Vec<Line>,
    /// Arithmetic that waits for its line.
    steps: Vec<Step>,
    /// The line of the blow whose damage is about to be delivered.
    last_blow: usize,
    tracks: Vec<Track>,
    /// One for each track.
    deeds: Vec<Deeds>,
    /// Who last used an ability or a proc, and when. What it gains at that moment is healing, not regeneration.
    healer: Option<(FighterId, f64)>,
    /// Each fighter's position among the tracks.
    places: BTreeMap<FighterId, usize>,
    /// How many have arrived under each name.
    namesakes: BTreeMap<String, u32>,
    strength: Vec<(f64, Vec<f64>)>,
    /// Each side's health at the start.
    full: Vec<f64>,
}

/// The shape of [`Fight::replay`] in the MUD.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MudReplay")]
pub struct Replay {
    rules: &'static str,
    duration: f64,
    fighters: Vec<Track>,
    deeds: Vec<Deeds>,
}

/// One fighter, as the replay holds it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MudTrack")]
struct Track {
    name: String,
    side: usize,
    group: usize,
    level: f64,
    max_hp: f64,
    max_sp: f64,
    max_mp: f64,
    /// `[time, hp, sp, mp]` from its arrival, each holding until the next.
    vitals: Vec<[f64; 4]>,
    /// When it fell.
    fell: Option<f64>,
    /// When it fled, when it came back, and so on.
    flights: Vec<f64>,
}

fn sample(state: &State, id: FighterId) -> [f64; 4] {
    let [hp, sp, mp] = Vital::ALL.map(|vital| state[id].vital(vital));
    [state.now(), hp, sp, mp]
}

impl Transcript<'_> {
    fn track(&self, id: FighterId) -> &Track {
        &self.tracks[self.places[&id]]
    }

    fn shares(&self) -> Vec<f64> {
        self.strength.last().map(|(_, shares)| shares.clone()).unwrap_or_default()
    }

    fn add_track(&mut self, state: &State, id: FighterId) {
        let (fighter, name, groups) = (&state[id], state.name(id), &self.plan.cast.groups);
        let count: u32 = groups.iter().filter(|it| it.name == name).map(|it| it.count).sum();
        let number = self.namesakes.entry(name.into()).or_default();
        *number += 1;
        let name = if count > 1 { format!("{name} {number}") } else { name.into() };
        let (group, level) = (fighter.tag as usize, fighter.level);
        let (side, [max_hp, max_sp, max_mp]) =
            (groups[group].side, fighter.vitals.map(|it| it.base));
        let text = format!("{name} arrives: level {level}, {} HP.", fighter.vital(Vital::Hp));
        self.add_line(state, Some(side), "arrive", capitalized(&text));
        self.places.insert(id, self.tracks.len());
        let vitals = vec![sample(state, id)];
        self.deeds.push(Deeds { name: name.clone(), group, ..Deeds::default() });
        self.tracks.push(Track {
            name,
            side,
            group,
            level,
            max_hp,
            max_sp,
            max_mp,
            vitals,
            fell: None,
            flights: Vec::new(),
        });
    }

    fn add_sample(&mut self, state: &State, id: FighterId) {
        let (track, new) = (&mut self.tracks[self.places[&id]], sample(state, id));
        if track.fell.is_some() {
            return;
        }
        let (side, gain) = (track.side, new[1] - track.vitals[track.vitals.len() - 1][1]);
        let is_first = track.vitals.len() == 1;
        track.vitals.pop_if(|last| last[0] == new[0] && !is_first);
        track.vitals.push(new);
        if gain > 0.0 && self.healer == Some((id, new[0])) {
            self.deeds[self.places[&id]].healing += gain;
        }
        if gain != 0.0 {
            let mut shares = self.shares();
            let share = shares[side] + gain / self.full[side];
            // Rounding must not leave a fallen side a sliver, or a debt.
            shares[side] = if share < 1e-9 { 0.0 } else { share };
            self.strength.push((new[0], shares));
        }
    }

    fn count(&mut self, state: &State, event: Event) {
        match event {
            Event::ProcFired { attacker: user, .. } | Event::AbilityEnded { user, .. } => {
                self.healer = Some((user, state.now()));
            }
            Event::Damaged { source, victim, lost, .. } => {
                self.deeds[self.places[&source]].damage_dealt += lost;
                self.deeds[self.places[&victim]].damage_taken += lost;
            }
            Event::Died { killer: Some(killer), .. } => self.deeds[self.places[&killer]].kills += 1,
            _ => {}
        }
    }

    fn add_line(&mut self, state: &State, side: Option<usize>, kind: &str, text: String) {
        self.lines.push(Line {
            time: state.now(),
            side,
            kind: kind.into(),
            text,
            steps: Vec::new(),
        });
    }

    fn add_narration(&mut self, state: &State, event: Event) {
        let Some(narration) = Narration::of(state, event) else { return };
        let text = narration.render_with(state, None, |id| self.track(id).name.clone());
        let side = narration.actor.or(narration.target).map(|id| self.track(id).side);
        self.add_line(state, side, narration.tone.word(), text);
    }

    fn add_loot(&mut self, state: &State, victim: FighterId) {
        let (book, corpses) = (state.book(), &state.room(state[victim].room).corpses);
        let Some(goods) = corpses.last().filter(|it| !it.was_player).map(|it| &it.goods) else {
            return;
        };
        let things = goods.things.iter().map(|thing| book[thing.item].name.clone());
        let coins = goods.coins.iter().map(|&(coin, count)| format!("{count} {}", book[coin]));
        if !goods.is_empty() {
            let text = format!(
                "The corpse holds: {}.",
                things.chain(coins).collect::<Vec<_>>().join(", ")
            );
            self.add_line(state, Some(self.track(victim).side), "loot", text);
        }
    }
}

impl Sink for Transcript<'_> {
    fn hear(&mut self, state: &State, event: Event) {
        self.count(state, event);
        match event {
            Event::Arrived { fighter } if self.places.contains_key(&fighter) => {
                let track = &mut self.tracks[self.places[&fighter]];
                track.flights.push(state.now());
                if track.flights.len().is_multiple_of(2) {
                    let (side, text) = (track.side, format!("{} comes back.", track.name));
                    self.add_line(state, Some(side), "arrive", capitalized(&text));
                }
            }
            Event::Arrived { fighter } => self.add_track(state, fighter),
            Event::VitalChanged { fighter, .. } => self.add_sample(state, fighter),
            Event::CorpseLeft { fighter, .. } => self.add_loot(state, fighter),
            Event::BecameGhost { .. } => {}
            Event::Died { fighter, .. } => {
                self.tracks[self.places[&fighter]].fell = Some(state.now());
                self.add_narration(state, event);
            }
            Event::Struck(_)
            | Event::Missed(_)
            | Event::ProcFired { .. }
            | Event::MobProcFired { .. }
            | Event::AbilityEnded { .. } => {
                self.last_blow = self.lines.len();
                self.add_narration(state, event);
                self.lines[self.last_blow].steps = std::mem::take(&mut self.steps);
            }
            Event::Damaged { victim, taken, .. } => {
                let (line, left) =
                    (&mut self.lines[self.last_blow], state[victim].vital(Vital::Hp));
                line.text += &format!(" ({taken:.1} damage, {left:.1} HP left)");
                line.steps.append(&mut self.steps);
            }
            Event::Aided { target: fighter, healed: change, .. }
            | Event::Ticked { fighter, change, .. }
                if change != 0.0 =>
            {
                self.add_narration(state, event);
                let hp = state[fighter].vital(Vital::Hp);
                self.lines.last_mut().expect("both have words").text += &match change < 0.0 {
                    true => format!(" ({:.1} damage, {hp:.1} HP left)", -change),
                    false => format!(" ({change:.1} healed, now {hp:.1} HP)"),
                };
            }
            _ => self.add_narration(state, event),
        }
    }

    fn steps(&mut self) -> Option<&mut Vec<Step>> {
        Some(&mut self.steps)
    }
}
