//! One attack, explained by trying every way that its dice can fall.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use warmath_core::dice::Stream;
use warmath_core::ledger::Step;
use warmath_core::{BattleId, Distribution, Hit, HitQuery, Path, Problem, Problems, Real, read};
use warmath_formula::{Bank, Luck, Meaning, Run, Term, Typical, UNKNOWN, every_way};

use crate::Encounter;
use crate::rules::layout::{HP, SIDE, STATS};
use crate::rules::{Fault, Moment, Rules, checked, hp_after};
use crate::story::shown;

/// The ways that are tried for one attack, and again for all that it takes to kill.
const MOST_WAYS: usize = 2_000_000;
const SAMPLES: u32 = 200_000;

/// The attacker and the defender, and the steps that are given.
#[derive(Clone)]
struct Situation<'a> {
    rules: &'a Rules,
    rows: [Vec<f64>; 2],
    moment: Moment,
    given: Vec<f64>,
}

/// The damage, if the attack lands, and the steps that were worked out.
type Way = (Option<f64>, Vec<f64>);

/// A step, over the ways in which it is needed.
#[derive(Clone, Copy, Default)]
struct Spread {
    range: Option<[f64; 2]>,
    sum: f64,
    weight: f64,
}

struct Survey {
    /// By the bits of the damage, which is never below 0.
    landed: BTreeMap<u64, f64>,
    missed: f64,
    steps: Vec<Spread>,
}

pub(crate) fn explain(encounter: &Encounter, query: &HitQuery) -> Result<Hit, Problems> {
    let (rules, lineup, groups) =
        (&*encounter.rules, &encounter.lineup, [query.attacker, query.defender]);
    let situation = Situation::new(encounter, query)?;
    let (mut notes, mut budget) = (Vec::new(), MOST_WAYS);
    let survey = match situation.every_way(&mut budget).map_err(|fault| *fault)? {
        Some(survey) => survey,
        None => {
            notes.push(format!("The dice can fall in too many ways to try, so these figures come from {SAMPLES} attacks."));
            situation.sampled().map_err(|fault| *fault)?
        }
    };
    let landed: f64 = survey.landed.values().sum();
    let hit_chance = if landed == 0.0 { 0.0 } else { landed / (landed + survey.missed) };
    let damage: Distribution =
        survey.landed.iter().map(|(&bits, &chance)| (f64::from_bits(bits), chance)).collect();
    let ways = if budget == 0 { usize::MAX } else { MOST_WAYS - budget };
    let hits_to_kill = situation.attacks_to_kill(ways).filter(|_| damage.max > 0.0);

    if (0..rules.values.len()).any(|index| rules.values.is_random(index)) {
        notes.push(
            "What is rolled as a fight begins, such as hit points, is taken at its mean.".into(),
        );
    }
    let with_kits = groups.into_iter().filter(|&group| lineup.rows[group].len() > 1);
    notes.extend(
        with_kits
            .map(|group| format!("{} has the first of its kits.", lineup.cast.groups[group].name)),
    );
    if hits_to_kill.is_some() {
        notes.push("Attacks to kill leaves out healing, flight and whatever an attack does besides damage.".into());
    }
    let steps = situation.steps(&survey, &mut notes);
    let [attacker, defender] = groups.map(|group| lineup.cast.groups[group].name.clone());
    let damage_per_second = rules
        .seconds
        .zip(situation.attacks())
        .map(|(seconds, attacks)| attacks * hit_chance * damage.mean / seconds);
    Ok(Hit {
        attacker,
        defender,
        hit_chance,
        damage,
        steps,
        damage_per_second,
        hits_to_kill,
        notes,
        ..Hit::default()
    })
}

impl<'a> Situation<'a> {
    /// The first attack of the first round, but for what the query says.
    fn new(encounter: &'a Encounter, query: &HitQuery) -> Result<Self, Problems> {
        let (rules, lineup) = (&*encounter.rules, &encounter.lineup);
        let rows = [query.attacker, query.defender].map(|group| {
            let mut row = lineup.rows[group][0].clone();
            row[SIDE] = (lineup.cast.groups[group].side + 1) as f64;
            row
        });
        let count = |is_ally: bool| {
            let side = lineup.cast.groups[query.attacker].side;
            lineup
                .cast
                .groups
                .iter()
                .filter(|it| (it.side == side) == is_ally)
                .map(|it| f64::from(it.count))
                .sum()
        };
        let mut situation = Self {
            rules,
            rows,
            moment: [1.0, 1.0, count(true), count(false)],
            given: vec![UNKNOWN; rules.attack.steps.len()],
        };
        for (name, value) in &query.situation {
            let path = Path::from("situation").join(name);
            let value =
                if let Value::Bool(flag) = value { f64::from(*flag) } else { read(value, &path)? };
            *situation.place(name).map_err(|problem| problem.at(path))? = value;
        }
        let moments = [situation.moment, situation.defenders_moment()];
        for (row, moment) in situation.rows.iter_mut().zip(moments) {
            rules.is_defeated(row, &moment, &mut Typical).map_err(|fault| *fault)?;
        }
        Ok(situation)
    }

    fn defenders_moment(&self) -> Moment {
        let [round, _, allies, enemies] = self.moment;
        [round, 0.0, enemies, allies]
    }

    fn place(&mut self, name: &str) -> Result<&mut f64, Problem> {
        let rules = self.rules;
        let follows =
            |slot| rules.conditions.iter().any(|it| it.slot == slot && it.holds.is_some());
        match rules.attack.names.meaning(name)? {
            Meaning::Number(Term::Step(index)) => Ok(&mut self.given[index]),
            Meaning::Number(Term::Read(Bank::Shared, slot)) => Ok(&mut self.moment[slot]),
            Meaning::Number(Term::Read(_, slot)) if follows(slot) => {
                Err(Problem::new(format!("`{name}` follows from its `while`"))
                    .help("give what that names, as in `target.hp=0`"))
            }
            Meaning::Number(Term::Read(bank, slot))
                if !(STATS..rules.layout.values.start).contains(&slot) =>
            {
                Ok(&mut self.rows[bank as usize][slot])
            }
            _ => Err(Problem::new(format!("`{name}` does not change in a fight"))
                .help("change it with `--set`")),
        }
    }

    fn strike(&self, luck: &mut impl Luck) -> Result<Way, Fault> {
        let (attack, mut known) = (&self.rules.attack, self.given.clone());
        let run = Run::new([&self.rows[0], &self.rows[1], &self.moment], luck)
            .with_steps(&attack.steps, &mut known);
        Ok((checked(run, |run| attack.strike(run))?, known))
    }

    /// Missing if there are more ways than `budget`.
    fn every_way(&self, budget: &mut usize) -> Result<Option<Survey>, Fault> {
        let (mut survey, mut fault) = (Survey::new(self), None);
        let is_whole = every_way(
            budget,
            |luck| self.strike(luck),
            |way, chance| match way {
                Ok(way) => survey.add(way, chance),
                Err(it) => fault = fault.take().or(Some(it)),
            },
        );
        *budget *= usize::from(is_whole);
        fault.map_or(Ok(is_whole.then_some(survey)), Err)
    }

    fn sampled(&self) -> Result<Survey, Fault> {
        let (mut survey, mut luck) =
            (Survey::new(self), Stream::new(BattleId { seed: 0, index: 0 }, 0, 0));
        (0..SAMPLES)
            .try_for_each(|_| self.strike(&mut luck).map(|way| survey.add(way, 1.0)))
            .map(|()| survey)
    }

    /// The mean number in a turn, if each of them is like the first.
    fn attacks(&self) -> Option<f64> {
        let (steps, mut mean) = (&self.rules.attack.steps, Some(0.0));
        if (0..steps.len()).any(|index| steps.formula(index).names().any(|name| name == "swing")) {
            return None;
        }
        let attacks = |luck: &mut _| {
            crate::rules::value_for(&self.rules.attacks, &self.rows[0], &self.moment, luck).ok()
        };
        let add = |attacks: Option<f64>, chance| {
            mean = mean.zip(attacks).map(|(mean, attacks)| mean + attacks.greater(0.0) * chance)
        };
        every_way(&mut 100_000, attacks, add).then_some(()).and(mean)
    }

    /// Follows the defender's hit points, since an attack may depend on them. One attack has about `ways` ways.
    fn attacks_to_kill(&self, ways: usize) -> Option<Distribution> {
        const MOST_MOVES: usize = 50_000_000;
        let (mut now, mut budget, start) = (self.clone(), MOST_WAYS, self.rows[1][HP]);
        if ways.saturating_mul(start as usize) > MOST_WAYS {
            return None;
        }
        // Rounding joins the sums of fractions that differ only in their order.
        let key = |hp: f64| (hp * 1e6).round().to_bits();
        // Each number of hit points that can be reached, and where an attack leads from it: nowhere, if it is out.
        let (mut states, mut places, mut moves) =
            (vec![start], BTreeMap::from([(key(start), 0)]), Vec::new());
        while let Some(&hp) = states.get(moves.len()) {
            now.rows[1][HP] = hp;
            let mut from_here = Vec::new();
            if !self
                .rules
                .is_defeated(&mut now.rows[1], &self.defenders_moment(), &mut Typical)
                .ok()?
            {
                let Survey { landed, missed, .. } = now.every_way(&mut budget).ok()??;
                for (damage, chance) in landed.into_iter().chain([(0, missed)]) {
                    let left = hp_after(hp, -f64::from_bits(damage));
                    let place = *places.entry(key(left)).or_insert(states.len());
                    states.extend((place == states.len()).then_some(left));
                    from_here.push((place, chance));
                }
            }
            moves.push(from_here);
        }
        let (mut chances, mut kills) = (vec![0.0; states.len()], Vec::new());
        chances[0] = 1.0;
        for attacks in
            0..(MOST_MOVES / (1 + moves.iter().map(Vec::len).sum::<usize>())).min(100_000)
        {
            let (mut next, mut killed) = (vec![0.0; states.len()], 0.0);
            for (chance, moves) in chances.iter().zip(&moves).filter(|(chance, _)| **chance > 0.0) {
                killed += if moves.is_empty() { *chance } else { 0.0 };
                moves.iter().for_each(|&(place, step)| next[place] += chance * step);
            }
            kills.push((attacks as f64, killed));
            if next.iter().sum::<f64>() < 1e-12 {
                return Some(kills.into_iter().collect());
            }
            chances = next;
        }
        None
    }

    /// The figures that the steps read, and then the steps. Words go in `notes`, since they have no number.
    fn steps(&self, survey: &Survey, notes: &mut Vec<String>) -> Vec<Step> {
        let (attack, mut steps, mut seen) = (&self.rules.attack, Vec::new(), BTreeSet::new());
        let needed = || {
            survey
                .steps
                .iter()
                .enumerate()
                .filter_map(|(index, it)| Some((index, it.range?, it.sum / it.weight)))
        };
        let mut add = |label: String, value| match attack.names.words.word(value) {
            Some(word) => notes.push(format!("`{label}` is {word}.")),
            None => steps.push(Step { label, value }),
        };
        for name in needed()
            .flat_map(|(index, ..)| attack.steps.formula(index).names())
            .filter(|name| seen.insert(*name))
        {
            if let Ok(Meaning::Number(Term::Read(bank @ (Bank::Own | Bank::Other), slot))) =
                attack.names.meaning(name)
            {
                add(name.into(), self.rows[bank as usize][slot]);
            }
        }
        for (index, [least, most], mean) in needed() {
            let (name, formula) = (attack.steps.name(index), attack.steps.formula(index));
            let text = formula.text().split_whitespace().collect::<Vec<_>>().join(" ");
            match () {
                _ if !self.given[index].is_nan() => add(format!("{name}, as given"), least),
                _ if least == most => add(format!("{name} = {text}"), least),
                _ if formula.is_condition() => add(format!("{name} = {text} (its chance)"), mean),
                _ if attack.names.words.word(least).is_some() => {}
                _ => add(
                    format!("{name} = {text} (mean of {} to {})", shown(least), shown(most)),
                    mean,
                ),
            }
        }
        steps
    }
}

impl Survey {
    fn new(situation: &Situation) -> Self {
        Self {
            landed: BTreeMap::new(),
            missed: 0.0,
            steps: vec![Spread::default(); situation.given.len()],
        }
    }

    fn add(&mut self, (damage, known): Way, weight: f64) {
        match damage {
            Some(damage) => *self.landed.entry((damage + 0.0).to_bits()).or_default() += weight,
            None => self.missed += weight,
        }
        for (spread, value) in self.steps.iter_mut().zip(known).filter(|(_, value)| !value.is_nan())
        {
            let [least, most] = spread.range.unwrap_or([value; 2]);
            *spread = Spread {
                range: Some([least.lesser(value), most.greater(value)]),
                sum: spread.sum + value * weight,
                weight: spread.weight + weight,
            };
        }
    }
}
