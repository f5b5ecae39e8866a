//! The values of each unit that `balance` may move, and moving them in round steps.

use std::collections::{BTreeMap, BTreeSet};

use warmath_core::{Change, Model, Parameter, Problem, Problems};

use super::stat::{self, Stat};
use super::{Balance, Obstacle, fair_price, heirs};
use crate::choice::ids;
use crate::prices::fights::Fights;
use crate::prices::market::Market;
use crate::prices::{PriceFlag, Priced, PricedUnit};
use crate::rounding::{round_step, tidy};

/// A unit that is worth less than this share of its price is not mended by a price.
const USELESS: f64 = 0.1;
/// A stat goes no further than this along its scale: to ten times or a tenth of what it was.
const FURTHEST: f64 = std::f64::consts::LN_10;
/// A change of stats that has less than this share of the effect expected of it is taken back.
const LEAST_EFFECT: f64 = 0.25;

pub(super) struct Levers {
    /// Before any change.
    first: Model,
    /// The stats that move, each with whether it is [signed](Stat::is_signed). Empty if prices do.
    fields: BTreeMap<String, bool>,
    /// Each for a field or a path.
    bounds: Vec<(String, [f64; 2])>,
    /// The units that must be left alone.
    pub held: BTreeMap<usize, Obstacle>,
    /// Those that could go no further.
    stuck: BTreeSet<usize>,
    /// Of a unit whose stats have been levelled: how far that should have moved the logarithm of its worth.
    expected: BTreeMap<usize, f64>,
    moved: BTreeSet<String>,
}

impl Levers {
    pub fn new(market: &Market, balance: &Balance) -> Result<Self, Problems> {
        let model = &market.model;
        let locked = ids(model, &balance.lock.join(","))?;
        let is_locked = |&unit: &usize| locked.contains(&market.units[unit].sheet.id);
        let all = market.units.iter().flat_map(|it| model.parameters_of("units", &it.sheet.id));
        let fields: BTreeSet<_> =
            all.filter(|it| it.number().is_some()).map(|it| it.field).collect();
        let field = |name: &str| {
            let known = fields.get(&name.trim().to_lowercase()).cloned();
            known.ok_or_else(|| Problem::unknown("field", name, fields.iter().map(String::as_str)))
        };
        let bound = |text: &String| {
            let refusal =
                Problem::new(format!("`{text}` is not a bound")).help("write it like gold=50..400");
            let end = |word: &str, open| {
                if word.trim().is_empty() { Some(open) } else { word.trim().parse().ok() }
            };
            let parts = text.split_once('=').and_then(|(name, range)| {
                let (low, high) = range.split_once("..")?;
                Some((name, [end(low, f64::MIN)?, end(high, f64::MAX)?]))
                    .filter(|(_, it)| it[0] <= it[1])
            });
            let (name, range) = parts.ok_or(refusal)?;
            let name = match name.trim().strip_prefix("units.") {
                Some(_) => {
                    model.parameter(name).and_then(|it| Ok(field(&it.field).map(|_| it.path)?))?
                }
                None => field(name)?,
            };
            Ok::<_, Problems>((name, range))
        };
        let varied =
            |name: &String| field(name).map(|it| (it.clone(), stat::is_signed(model, &it)));
        let (stuck, expected, moved) = Default::default();
        Ok(Self {
            first: model.clone(),
            fields: balance.vary.iter().map(varied).collect::<Result<_, _>>()?,
            bounds: balance.bound.iter().map(bound).collect::<Result<_, _>>()?,
            held: (0..market.units.len())
                .filter(is_locked)
                .map(|it| (it, Obstacle::Locked))
                .collect(),
            stuck,
            expected,
            moved,
        })
    }

    pub fn moves_prices(&self) -> bool {
        self.fields.is_empty()
    }

    /// Moves every unit that `priced` finds out of line, and says whether any did move.
    pub fn level(
        &mut self,
        market: &mut Market,
        priced: &Priced,
        moves_borderline: bool,
        strengths: &mut [f64],
        fights: &mut Fights,
    ) -> Result<bool, Problems> {
        // The cheapest first, since an upgrade's price may include that of the unit before it.
        let mut units: Vec<_> =
            (0..market.units.len()).filter(|it| !self.held.contains_key(it)).collect();
        units.sort_by(|&a, &b| market.units[a].price.total_cmp(&market.units[b].price));
        let mut has_moved = false;
        for unit in units.into_iter().filter(|&it| priced.units[it].value() >= USELESS) {
            market.reread(unit)?;
            let price = market.units[unit].price;
            let Some(fair) = fair_price(priced, unit, price, moves_borderline) else { continue };
            let stats = self.stats(market, unit, strengths, fights)?;
            if fights.is_stopped() {
                break;
            } else if !stats.is_empty() && stats.iter().all(|it| it.power == 0.0) {
                // A stat that did help has gone as far as it can.
                let has_helped = self.expected.contains_key(&unit);
                self.held
                    .insert(unit, if has_helped { Obstacle::Bound } else { Obstacle::Ineffective });
            } else if let Some((model, effect)) =
                self.improved(market, unit, &stats, price / fair)?
            {
                (market.model, has_moved) = (model, true);
                if !self.moves_prices() {
                    strengths[unit] *= libm::exp(effect);
                    *self.expected.entry(unit).or_default() += effect;
                }
            } else {
                self.stuck.insert(unit);
            }
        }
        market.reread_all()?;
        Ok(has_moved)
    }

    /// Takes back the changes of stats that have not done what was expected, and says whether there were any.
    pub fn withdraw(
        &mut self,
        market: &mut Market,
        [before, after]: [&Priced; 2],
    ) -> Result<bool, Problems> {
        let has_failed = |&unit: &usize, expected: &mut f64| {
            let [before, after] = [before, after].map(|it| &it.units[unit]);
            let [first, last] = [before, after].map(|it| libm::log(it.value().max(USELESS)));
            let may_be_chance = (after.worth.mean - before.worth.mean).abs()
                < after.worth.error().hypot(before.worth.error());
            let is_as_far_out = after.flag == before.flag && (first - last) / first < LEAST_EFFECT;
            (last - first) / *expected < LEAST_EFFECT
                || may_be_chance && is_as_far_out && after.flag.is_some()
        };
        let failed: Vec<_> = self.expected.extract_if(.., has_failed).map(|it| it.0).collect();
        for &unit in &failed {
            let first = self.first.parameters_of("units", &market.units[unit].sheet.id);
            let moved = first.into_iter().filter(|it| self.moved.contains(&it.path));
            let moves: Vec<_> = moved.filter_map(|it| Some((it.clone(), it.number()?))).collect();
            market.model = heirs::apart(market, &moves)?;
            self.held.insert(unit, Obstacle::Ineffective);
        }
        Ok(!failed.is_empty())
    }

    /// Those of a unit that may move, each with its power as the unit now is.
    pub fn stats(
        &self,
        market: &Market,
        unit: usize,
        strengths: &[f64],
        fights: &mut Fights,
    ) -> Result<Vec<Stat>, Problems> {
        let parameters = market.model.parameters_of("units", &market.units[unit].sheet.id);
        let stat =
            |it: Parameter| self.fields.get(&it.field).and_then(|&signed| Stat::new(it, signed));
        let mut stats: Vec<_> = parameters.into_iter().filter_map(stat).collect();
        stats.iter_mut().try_for_each(|it| it.measure(market, unit, strengths, fights))?;
        Ok(stats)
    }

    /// The market's model in which a unit gives about `factor` times as much for its price, and how far its `stats`
    /// should move the logarithm of its worth. Missing if no value can move.
    pub fn improved(
        &mut self,
        market: &Market,
        unit: usize,
        stats: &[Stat],
        factor: f64,
    ) -> Result<Option<(Model, f64)>, Problems> {
        // A win rate turns on a smaller change than a worth does.
        let steps = if self.held.get(&unit) == Some(&Obstacle::Aim) { 80.0 } else { 16.0 };
        let (mut moves, mut effect) = (Vec::new(), 0.0);
        if self.moves_prices() {
            for (wanted, parameter) in price_moves(market, unit, 1.0 / factor) {
                let number = self.bounded(&parameter, rounded(&parameter, wanted, steps, false));
                moves.push((parameter, number));
            }
        }
        let distance = libm::log(factor) / stats.iter().map(|it| it.power.abs()).sum::<f64>();
        for stat @ Stat { parameter, power, .. } in stats.iter().filter(|it| it.power != 0.0) {
            let first = self.first.parameter(&parameter.path)?.number().unwrap_or_default();
            let now = parameter.number().unwrap_or_default();
            let wanted = (stat.shifted(now, distance * power.signum()))
                .clamp(stat.shifted(first, -FURTHEST), stat.shifted(first, FURTHEST));
            let number = self.bounded(parameter, rounded(parameter, wanted, steps, stat.is_signed));
            effect += power * stat.distance(number);
            moves.push((parameter.clone(), number));
        }
        moves.retain(|(parameter, number)| Some(*number) != parameter.number());
        self.moved.extend(moves.iter().map(|(it, _)| it.path.clone()));
        (!moves.is_empty()).then(|| Ok((heirs::apart(market, &moves)?, effect))).transpose()
    }

    /// The nearest number within the bounds. One that is already beyond them is not moved further out.
    ///
    /// Games cap a negative figure or treat it oddly, so it takes a bound to go below 0.
    fn bounded(&self, parameter: &Parameter, mut number: f64) -> f64 {
        let now = parameter.number().unwrap_or_default();
        let own = self
            .bounds
            .iter()
            .filter(|(name, _)| [&parameter.field, &parameter.path].contains(&name));
        let usual = own.clone().next().is_none().then_some([0.0, f64::MAX]);
        for [low, high] in own.map(|it| it.1).chain(usual).chain(parameter.range) {
            number = number.clamp(low.min(now), high.max(now));
        }
        number
    }

    pub fn obstacle(&self, unit: usize, priced: &PricedUnit) -> Obstacle {
        match self.held.get(&unit) {
            Some(&obstacle) => obstacle,
            None if priced.flag == Some(PriceFlag::Unjudged) => Obstacle::Unjudged,
            None if priced.value() < USELESS => Obstacle::Useless,
            None if self.stuck.contains(&unit) => Obstacle::Bound,
            None => Obstacle::Unsettled,
        }
    }

    /// Those that were made, without the ones that merely follow from them in a unit's heirs.
    pub fn changes(&self, after: &Model) -> Vec<Change> {
        let mut changes = self.first.changes_to(after);
        changes.retain(|change| self.moved.contains(&change.path));
        changes
    }
}

/// The nearest round number of at least so many `steps`. Only a signed one may come to 0.
fn rounded(parameter: &Parameter, wanted: f64, steps: f64, is_signed: bool) -> f64 {
    /// Near 0, a signed number has the steps of one this large, which are whole points unless an aim needs finer.
    const SIGNED_SIZE: f64 = 16.0;
    let now = parameter.number().unwrap_or_default();
    let size = wanted.abs().max(if is_signed { SIGNED_SIZE } else { 0.0 });
    let mut step = if size == 0.0 { 1.0 } else { round_step(size / steps) };
    // Steps of 2 and 20 do not read as round.
    if format!("{step:e}").starts_with('2') {
        step /= 2.0;
    }
    if parameter.is_whole() || parameter.is_price && now.fract() == 0.0 && now >= 10.0 {
        step = step.max(1.0);
    }
    let number = tidy((wanted / step).round() * step) + 0.0;
    if number == 0.0 && wanted > 0.0 && !is_signed { step } else { number }
}

/// The prices that would multiply a unit's by `factor`: that in its main currency alone, unless too little of that
/// would be left.
fn price_moves(market: &Market, unit: usize, factor: f64) -> Vec<(f64, Parameter)> {
    let (sheet, price) = (&market.units[unit].sheet, market.units[unit].price);
    let parameters =
        market.model.parameters_of("units", sheet.traits.bought_as.as_ref().unwrap_or(&sheet.id));
    let rate = |parameter: &Parameter| match &*parameter.field {
        "food" => 0.0,
        "lumber" => market.lumber,
        _ => 1.0,
    };
    let parts = parameters.into_iter().filter(|it| it.is_price);
    let mut parts: Vec<_> = parts
        .filter_map(|it| Some((it.number()? * rate(&it), it)))
        .filter(|it| it.0 > 0.0)
        .collect();
    parts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let rise = price * (factor - 1.0);
    if parts.first().is_some_and(|(main, _)| main + rise >= main * factor / 2.0) {
        parts.truncate(1);
    }
    let own: f64 = parts.iter().map(|it| it.0).sum();
    // What it is upgraded from may cost more than it is worth, and an upgrade is still not free.
    let scale = (1.0 + rise / own).max(0.05);
    parts.into_iter().map(|(amount, it)| (amount * scale / rate(&it), it)).collect()
}
