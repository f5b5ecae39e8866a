//! The towers and the waves that a request means.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use warmath_core::army::{self, Troop};
use warmath_core::defence::{Lane, Wave};
use warmath_core::roster::titles;
use warmath_core::{Model, Problem, Problems, Unsimulated};

use super::{Squad, Unused, UnusedTower, Waves};
use crate::choice::filtered;

pub(super) struct Candidate {
    pub id: String,
    pub name: String,
    pub price: f64,
    pub costs_lumber: bool,
    /// It has something that is not simulated, or that triggers may add to.
    pub has_gaps: bool,
}

/// A wave with nothing left open.
pub(super) struct Planned {
    pub wave: Wave,
    pub creeps: Vec<Squad>,
    pub is_count_assumed: bool,
}

impl Candidate {
    pub fn times(&self, count: u32) -> Troop {
        Troop { unit: self.id.clone(), count, ..Troop::default() }
    }
}

impl Waves {
    const USUAL_COUNT: u32 = 20;
    const MOST_TOWERS: usize = 2000;
    const MOST_WAVES: usize = 1000;

    /// A tower that is named is taken whether or not it seems to be one.
    pub(super) fn towers(
        &self,
        model: &Model,
        lane: &dyn Lane,
        lumber: f64,
    ) -> Result<(Vec<Candidate>, Vec<UnusedTower>), Problems> {
        let are_named = self.only.iter().any(|term| !term.contains('='));
        let built: BTreeMap<_, _> = lane.towers().into_iter().collect();
        let (mut units, mut seen) = (filtered(model, &self.only)?, BTreeSet::new());
        units.retain(|it| (are_named || built.contains_key(&it.id)) && seen.insert(it.id.clone()));
        let names = titles(units.iter().map(|it| (&*it.id, &*it.name)));
        // What most towers have, such as an ability that sells them, tells nothing about any one.
        let mut owners = BTreeMap::<_, usize>::new();
        for unit in model.units(&[])?.into_iter().filter(|it| built.contains_key(&it.id)) {
            unit.unsimulated.into_iter().for_each(|it| *owners.entry(it.id).or_default() += 1);
        }
        let is_telling = |gap: &Unsimulated| {
            !gap.is_trigger
                || owners.get(&gap.id).is_none_or(|&it| it == 1 || 2 * it <= built.len())
        };
        let (mut towers, mut left_out) = (Vec::new(), Vec::new());
        for unit in &units {
            let (id, name, price) = (unit.id.clone(), names[&unit.id].clone(), unit.traits.price);
            if !are_named && !built[&id] {
                left_out.push(UnusedTower { id, name, reason: Unused::Unbuilt });
            } else if price.total(lumber) <= 0.0 {
                left_out.push(UnusedTower { id, name, reason: Unused::Unpriced });
            } else {
                let (costs_lumber, has_gaps) =
                    (price.lumber > 0.0, unit.unsimulated.iter().any(is_telling));
                towers.push(Candidate {
                    id,
                    name,
                    price: price.total(lumber),
                    costs_lumber,
                    has_gaps,
                });
            }
        }
        let (problem, help) = match (towers.len(), left_out.len()) {
            (0, 0) => {
                ("there are no towers".into(), "give some units `speed = 0`, or name the towers")
            }
            (0, free) => (
                format!("none of the {free} towers both has a price and can be built"),
                "give each tower its `gold`, or name the towers",
            ),
            (1..=Self::MOST_TOWERS, _) => return Ok((towers, left_out)),
            _ => {
                (format!("there are more than {} towers", Self::MOST_TOWERS), "choose some of them")
            }
        };
        Err(Problem::new(problem).help(help).into())
    }

    pub(super) fn waves(&self, model: &Model, lane: &dyn Lane) -> Result<Vec<Planned>, Problems> {
        let own = lane.waves()?;
        let mut waves = if self.wave.is_empty() { own.clone() } else { Vec::new() };
        for term in &self.wave {
            let next = waves.last().map_or(1, |it: &Wave| it.number.saturating_add(1));
            waves.extend(chosen(model, &own, term, next)?);
        }
        if waves.is_empty() {
            let help = "list `[[waves]]` in a scenario, or give each `wave`, as in \"12 ghouls\"";
            return Err(Problem::new("no units look like the waves of a tower defence")
                .help(help)
                .into());
        } else if waves.len() > Self::MOST_WAVES {
            return Err(
                Problem::new(format!("there are more than {} waves", Self::MOST_WAVES)).into()
            );
        } else if self.gold.len() > 1 && self.gold.len() != waves.len() {
            let message = format!("`gold` has {} sums for {} waves", self.gold.len(), waves.len());
            return Err(Problem::new(message).help("give one sum, or one for each wave").into());
        }
        let mut gold = self.gold.iter().copied().cycle();
        waves.into_iter().map(|wave| self.plan(model, wave, gold.next())).collect()
    }

    fn plan(&self, model: &Model, mut wave: Wave, gold: Option<f64>) -> Result<Planned, Problems> {
        let (is_count_assumed, mut creeps) =
            (self.count.is_none() && wave.army.iter().any(|it| it.count == 0), Vec::new());
        for troop in &mut wave.army {
            let unit = model.unit(&troop.unit)?;
            if !unit.traits.mobile {
                let message = format!("{} cannot move, so it cannot be in a wave", unit.name);
                return Err(Problem::new(message).help("give it a `speed`").into());
            }
            if troop.count == 0 {
                troop.count = self.count.unwrap_or(Self::USUAL_COUNT);
            }
            if self.every.is_some() {
                troop.options.remove("every");
            }
            creeps.push(Squad { id: unit.id, name: unit.name, count: troop.count });
        }
        wave.every = self.every.or(wave.every).or(Some(1.0));
        wave.leaks_allowed = self.leaks.or(wave.leaks_allowed);
        wave.gold = gold.or(wave.gold);
        let (count, allowed) =
            (creeps.iter().map(|it| u64::from(it.count)).sum::<u64>(), wave.leaks_allowed);
        if let Some(allowed) = allowed.filter(|&it| u64::from(it) >= count) {
            let message = format!("wave {} may leak {allowed}, and has only {count}", wave.number);
            return Err(Problem::new(message)
                .help("allow fewer leaks than there are creeps")
                .into());
        }
        Ok(Planned { wave, creeps, is_count_assumed })
    }
}

/// The waves that one term means. Those that are not among the document's `own` are numbered from `next`.
fn chosen(model: &Model, own: &[Wave], term: &str, next: u32) -> Result<Vec<Wave>, Problems> {
    if let Some(numbers) = numbers(term) {
        let waves: Vec<_> = own.iter().filter(|it| numbers.contains(&it.number)).cloned().collect();
        if waves.is_empty() {
            let help = match (own.first(), own.last()) {
                (Some(first), Some(last)) => {
                    format!("they go from {} to {}", first.number, last.number)
                }
                _ => "name its creeps, as in \"12 ghouls\"".into(),
            };
            return Err(Problem::new(format!("there is no wave {term}")).help(help).into());
        }
        return Ok(waves);
    }
    let wave = |(army, name): (Vec<Troop>, String), number| {
        let ids = |army: &[Troop]| army.iter().map(|it| it.unit.clone()).collect::<Vec<_>>();
        match own.iter().find(|it| ids(&it.army) == ids(&army)) {
            Some(known) if army.iter().all(|it| it.count == 0 && it.options.is_empty()) => {
                known.clone()
            }
            Some(known) => Wave { army, ..known.clone() },
            None => Wave { number, name, army, ..Wave::default() },
        }
    };
    if term.contains('=') {
        let mut units = filtered(model, &[term.to_owned()])?;
        units.retain(|it| it.traits.mobile);
        if units.is_empty() {
            return Err(Problem::new(format!("no unit that can move has `{term}`")).into());
        }
        let armies =
            units.into_iter().map(|it| (vec![Troop { unit: it.id, ..Troop::default() }], it.name));
        let mut waves: Vec<_> =
            armies.zip(next..).map(|(army, number)| wave(army, number)).collect();
        waves.sort_by_key(|it| it.number);
        return Ok(waves);
    }
    let (mut army, mut names) = (Vec::new(), Vec::new());
    for part in army::parse(term)? {
        let (unit, is_counted) = (
            model.unit(&part.unit)?,
            term[part.span.clone()].starts_with(|it: char| it.is_ascii_digit()),
        );
        if is_counted && part.count == 0 {
            return Err(Problem::new(format!("a wave cannot have 0 of {}", unit.name)).into());
        }
        let mut options = warmath_core::table::written(&part.to_value());
        options.retain(|key, _| key != "unit" && key != "count");
        army.push(Troop { unit: unit.id, count: if is_counted { part.count } else { 0 }, options });
        names.push(unit.name);
    }
    Ok(vec![wave((army, names.join(" and ")), next)])
}

/// Reads `7`, `1..10`, `..10` or `30..`.
fn numbers(term: &str) -> Option<RangeInclusive<u32>> {
    let end = |word: &str, open| {
        if word.trim().is_empty() { Some(open) } else { word.trim().parse().ok() }
    };
    match term.split_once("..") {
        Some((low, high)) => Some(end(low, 0)?..=end(high, u32::MAX)?),
        None => term.trim().parse().ok().map(|number| number..=number),
    }
}
