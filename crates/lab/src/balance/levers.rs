//! The values of each unit that `balance` may move, and moving them in round steps.

use std::collections::{BTreeMap, BTreeSet};

use warmath_core::{Change, Model, Parameter, Path, Problem, Problems};

use super::{Balance, Obstacle, fair_price};
use crate::knob::{round_step, tidy};
use crate::prices::market::{Market, ids};
use crate::prices::{PriceFlag, Priced, PricedUnit};

/// A unit that is worth less than this share of its price is not mended by a price.
const USELESS: f64 = 0.1;

pub(super) struct Levers {
    /// The stats that move. Empty if prices do.
    stats: Vec<String>,
    /// Each for a field or a path.
    bounds: Vec<(String, [f64; 2])>,
    /// The wares that must be left alone.
    pub held: BTreeMap<usize, Obstacle>,
    /// Those that could go no further.
    stuck: BTreeSet<usize>,
    /// Of a ware whose stats have moved: its worth before the last move, and the factor of that move.
    last_moves: BTreeMap<usize, (f64, f64)>,
    moved: BTreeSet<String>,
}

impl Levers {
    pub fn new(market: &Market, balance: &Balance) -> Result<Self, Problems> {
        let model = &market.model;
        let locked = ids(model, &balance.lock.join(","))?;
        let is_locked = |&ware: &usize| locked.contains(&market.wares[ware].sheet.id);
        let all = market.wares.iter().flat_map(|it| model.parameters_of("units", &it.sheet.id));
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
        let (stuck, last_moves, moved) = Default::default();
        Ok(Self {
            stats: balance.vary.iter().map(|name| field(name)).collect::<Result<_, _>>()?,
            bounds: balance.bound.iter().map(bound).collect::<Result<_, _>>()?,
            held: (0..market.wares.len())
                .filter(is_locked)
                .map(|it| (it, Obstacle::Locked))
                .collect(),
            stuck,
            last_moves,
            moved,
        })
    }

    pub fn moves_prices(&self) -> bool {
        self.stats.is_empty()
    }

    /// Moves every ware that `priced` finds out of line, and says whether any did move.
    pub fn level(
        &mut self,
        market: &mut Market,
        priced: &Priced,
        moves_borderline: bool,
        strengths: &mut [f64],
    ) -> Result<bool, Problems> {
        // The cheapest first, since an upgrade's price may include that of the unit before it.
        let mut wares: Vec<_> =
            (0..market.wares.len()).filter(|it| !self.held.contains_key(it)).collect();
        wares.sort_by(|&a, &b| market.wares[a].price.total_cmp(&market.wares[b].price));
        let mut has_moved = false;
        for ware in wares.into_iter().filter(|&it| priced.units[it].value() >= USELESS) {
            market.reread(ware)?;
            let price = market.wares[ware].price;
            let Some(fair) = fair_price(priced, ware, price, moves_borderline) else { continue };
            let factor = match self.moves_prices() {
                true => fair / price,
                false => {
                    strengths[ware] *= price / fair;
                    self.stat_factor(ware, priced.units[ware].worth.mean, price / fair)
                }
            };
            match self.scaled(market, ware, factor)? {
                Some(model) => (market.model, has_moved) = (model, true),
                None => _ = self.stuck.insert(ware),
            }
        }
        (0..market.wares.len()).try_for_each(|ware| market.reread(ware))?;
        Ok(has_moved)
    }

    /// The factor on a ware's stats that should multiply its worth by `wanted`. Worth goes about as the square root
    /// of life times damage, until a move has shown how it goes for this ware.
    fn stat_factor(&mut self, ware: usize, worth: f64, wanted: f64) -> f64 {
        let seen = self
            .last_moves
            .get(&ware)
            .map(|(before, factor)| libm::log(worth / before) / libm::log(*factor));
        let power =
            seen.filter(|it| it.abs() > 0.1).unwrap_or((0.5 * self.stats.len() as f64).min(1.0));
        let factor = libm::pow(wanted, 1.0 / power).clamp(0.2, 5.0);
        self.last_moves.insert(ware, (worth, factor));
        factor
    }

    /// The market's model with a ware's price or stats times about `factor`. Missing if no value can move.
    pub fn scaled(
        &mut self,
        market: &Market,
        ware: usize,
        factor: f64,
    ) -> Result<Option<Model>, Problems> {
        let mut moves = match self.moves_prices() {
            true => price_moves(market, ware, factor),
            false => {
                let parameters = market.model.parameters_of("units", &market.wares[ware].sheet.id);
                let stats = parameters.into_iter().filter(|it| self.stats.contains(&it.field));
                stats.filter_map(|it| Some((it.number()? * factor, it))).collect()
            }
        };
        // A win rate turns on a smaller change than a worth does.
        let steps = if self.held.get(&ware) == Some(&Obstacle::Aim) { 80.0 } else { 16.0 };
        moves
            .iter_mut()
            .for_each(|(wanted, parameter)| *wanted = self.allowed(parameter, *wanted, steps));
        moves.retain(|(number, parameter)| Some(*number) != parameter.number());
        self.moved.extend(moves.iter().map(|(_, it)| it.path.clone()));
        let changes = moves.iter().map(|(number, it)| (Path::parse(&it.path), it.at(*number)));
        (!moves.is_empty()).then(|| market.model.with(changes)).transpose()
    }

    /// The nearest round number within the bounds, of at least so many `steps`. One that is already beyond them is not moved further out.
    fn allowed(&self, parameter: &Parameter, wanted: f64, steps: f64) -> f64 {
        let now = parameter.number().unwrap_or_default();
        let mut step = if wanted == 0.0 { 1.0 } else { round_step(wanted.abs() / steps) };
        // Steps of 2 and 20 do not read as round.
        if format!("{step:e}").starts_with('2') {
            step /= 2.0;
        }
        if parameter.is_whole() || parameter.is_price && now.fract() == 0.0 && now >= 10.0 {
            step = step.max(1.0);
        }
        let mut number = tidy((wanted / step).round() * step);
        if number == 0.0 && wanted > 0.0 {
            number = step;
        }
        let own = self
            .bounds
            .iter()
            .filter(|(name, _)| [&parameter.field, &parameter.path].contains(&name));
        for [low, high] in own.map(|it| it.1).chain(parameter.range) {
            number = number.clamp(low.min(now), high.max(now));
        }
        number
    }

    pub fn obstacle(&self, ware: usize, unit: &PricedUnit) -> Obstacle {
        match self.held.get(&ware) {
            Some(&obstacle) => obstacle,
            None if unit.flag == Some(PriceFlag::Unjudged) => Obstacle::Unjudged,
            None if unit.value() < USELESS => Obstacle::Useless,
            None if self.stuck.contains(&ware) => Obstacle::Bound,
            None => Obstacle::Unsettled,
        }
    }

    /// Those that were made, without the ones that merely follow from them in a unit's heirs.
    pub fn changes(&self, before: &Model, after: &Model) -> Vec<Change> {
        let mut changes = before.changes_to(after);
        changes.retain(|change| self.moved.contains(&change.path));
        changes
    }
}

/// The prices that would multiply a ware's by `factor`: that in its main currency alone, unless too little of that
/// would be left.
fn price_moves(market: &Market, ware: usize, factor: f64) -> Vec<(f64, Parameter)> {
    let (sheet, price) = (&market.wares[ware].sheet, market.wares[ware].price);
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
