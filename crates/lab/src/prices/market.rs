//! What is for sale, at what price, and what one player can field together.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::army::{self, Force};
use warmath_core::roster::titles;
use warmath_core::{Budget, Checker, Model, Path, Price, Problem, Problems, Sheet};

use crate::budget::{lumber_rate, usual_budget};
use crate::choice::{self, LeftOut, Reason};
use crate::estimate::median;

const MOST_UNITS: usize = 1000;
/// The usual budget buys this many of the middle unit.
const USUAL_ARMY: f64 = 12.0;
/// However cheap its units are, an army has about this many at the most.
const LARGEST_ARMY: u32 = 150;

/// The options that `prices` and `balance` share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::Args), group(skip))]
#[serde(default)]
pub struct Terms {
    /// The units to price: names, or filters on any field, as in race=orc, level=1..3 or changed=true.
    #[cfg_attr(feature = "clap", arg(long, value_name = "UNIT|FIELD=VALUE"))]
    pub only: Vec<String>,
    /// The gold that one lumber counts as [default: 1].
    #[cfg_attr(feature = "clap", arg(long, value_name = "RATE"))]
    pub lumber: Option<f64>,
    /// The units of one tier, as names or filters between commas. Give it once for each, the lowest first
    /// [default: from the map's requirements].
    #[cfg_attr(feature = "clap", arg(long, value_name = "UNITS"))]
    pub tier: Vec<String>,
    /// Compare across tiers: each should give this many percent more for its price than the one before.
    #[cfg_attr(feature = "clap", arg(long, value_name = "PERCENT", allow_negative_numbers = true))]
    pub tier_gap: Option<f64>,
    /// Units that one player can field together, as in "North: footman, archer". Give it once for each
    /// [default: those of one builder, or else of one race].
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME: UNITS", conflicts_with = "mixed"))]
    pub faction: Vec<String>,
    /// Any units can be fielded together.
    #[cfg_attr(feature = "clap", arg(long))]
    pub mixed: bool,
    /// Flag a unit whose worth and price surely differ by more than this [default: 20].
    #[cfg_attr(feature = "clap", arg(long, value_name = "PERCENT"))]
    pub tolerance: Option<f64>,
    /// Do not search for the best armies.
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_search: bool,
}

/// How many of each unit, in the market's order.
pub(crate) type Army = Vec<(usize, u32)>;

#[derive(Clone)]
pub(crate) struct Market<'a> {
    pub model: Model,
    pub terms: &'a Terms,
    pub units: Vec<MarketUnit>,
    pub factions: Vec<Faction>,
    pub left_out: Vec<LeftOut>,
    /// What an army costs, in gold and lumber.
    pub budget: f64,
    /// The gold that one lumber counts as.
    pub lumber: f64,
    /// The gold that an army of the middle unit has left, for each food, when its food runs out.
    pub food: f64,
    pub tolerance: f64,
    /// Empty where the rules have none.
    pub tactics: &'static str,
}

/// A unit that is for sale.
#[derive(Clone)]
pub(crate) struct MarketUnit {
    pub sheet: Sheet,
    pub name: String,
    /// In gold and lumber.
    pub price: f64,
    pub tier: Option<u32>,
    force: Force,
}

#[derive(Clone)]
pub(crate) struct Faction {
    /// Empty if it is the only one.
    pub name: String,
    pub units: Vec<usize>,
}

impl<'a> Market<'a> {
    pub fn open(model: &Model, terms: &'a Terms, tactics: &[String]) -> Result<Self, Problems> {
        let (mut checker, path) = (Checker::default(), Path::default());
        let (lumber, tolerance) =
            (lumber_rate(terms.lumber, &mut checker), terms.tolerance.unwrap_or(20.0));
        checker.within(&path, "tolerance", tolerance, 1.0..=1000.0);
        checker.within(&path, "tier_gap", terms.tier_gap.unwrap_or_default(), -90.0..=1000.0);
        checker.verdict()?;

        let (sheets, left_out) = priced_units(model, terms, lumber)?;
        let (names, tiers) = (titles(sheets.iter().map(|it| (&*it.id, &*it.name))), &terms.tier);
        let tiers = tiers.iter().map(|units| ids(model, units)).collect::<Result<Vec<_>, _>>()?;
        let for_sale = |sheet: Sheet| {
            // A unit that the user's tiers leave out stands above them.
            let own = tiers.iter().position(|it| it.contains(&sheet.id)).unwrap_or(tiers.len());
            MarketUnit {
                name: names[&sheet.id].clone(),
                price: sheet.traits.price.total(lumber),
                tier: if tiers.is_empty() { sheet.traits.tier } else { Some(own as u32 + 1) },
                force: model.contents().force(&sheet.id, ""),
                sheet,
            }
        };
        let units: Vec<_> = sheets.into_iter().map(for_sale).collect();
        let (budget, food) = budget(&units, model.budget().unwrap_or_default(), lumber);
        Ok(Self {
            factions: factions(model, terms, &units)?,
            tactics: one_tactic(model, tactics)?,
            tolerance: tolerance / 100.0,
            model: model.clone(),
            terms,
            units,
            left_out,
            budget,
            lumber,
            food,
        })
    }

    /// Takes a unit's price and figures from the model, which has been changed.
    pub fn reread(&mut self, unit: usize) -> Result<(), Problems> {
        let unit = &mut self.units[unit];
        unit.sheet = self.model.unit(&unit.sheet.id)?;
        unit.price = unit.sheet.traits.price.total(self.lumber);
        Ok(())
    }

    pub fn reread_all(&mut self) -> Result<(), Problems> {
        (0..self.units.len()).try_for_each(|unit| self.reread(unit))
    }

    /// The skilled player's, or else the default ones if it is a skilled player who plays.
    pub fn other_tactics(&self) -> Option<&'static str> {
        let ruleset = self.model.ruleset();
        let skilled = ruleset.skilled_tactics()?;
        Some(if self.tactics == skilled { ruleset.tactics()[0] } else { skilled })
    }

    /// Each unit's price, with that of its food.
    pub fn prices(&self) -> Vec<f64> {
        self.units.iter().map(|it| it.price + self.food * it.sheet.traits.price.food).collect()
    }

    pub fn price(&self, army: &Army) -> f64 {
        army.iter().map(|&(unit, count)| self.units[unit].price * f64::from(count)).sum()
    }

    pub fn force(&self, army: &Army) -> Force {
        let mut force = Force::default();
        army.iter().for_each(|&(unit, count)| force.join(self.units[unit].force.times(count)));
        if !self.tactics.is_empty() {
            force.options.insert("tactics".into(), self.tactics.into());
        }
        force
    }

    /// As a user would type it. A unit goes by its id where its name would not find it.
    pub fn typed(&self, army: &Army) -> String {
        self.written(army, |MarketUnit { sheet: Sheet { id, name, .. }, .. }| {
            let is_found = self.model.section("units").is_some_and(|it| it.id(name) == Ok(id));
            let is_read = |terms: Vec<army::Term>| matches!(&terms[..], [it] if it.unit == *name);
            if is_found && army::parse(&format!("1 {name}")).is_ok_and(is_read) { name } else { id }
        })
    }

    pub fn named(&self, army: &Army) -> String {
        self.written(army, |unit| &unit.name)
    }

    /// The dearest part first.
    fn written(&self, army: &Army, word: impl Fn(&MarketUnit) -> &String) -> String {
        let mut army = army.clone();
        army.sort_by(|&a, &b| self.price(&vec![b]).total_cmp(&self.price(&vec![a])));
        let terms =
            army.iter().map(|&(unit, count)| format!("{count} {}", word(&self.units[unit])));
        terms.collect::<Vec<_>>().join(", ")
    }

    /// The army that `budgets` times the budget buys, spent in about these shares. Missing if it will not buy one of each.
    pub fn buy(&self, shares: &[(usize, f64)], budgets: f64) -> Option<Army> {
        let mut limits = self.model.budget().unwrap_or_default();
        if limits == Budget::default() {
            limits.gold = Some(self.budget);
        }
        for limit in [&mut limits.gold, &mut limits.lumber, &mut limits.food].into_iter().flatten()
        {
            *limit *= budgets;
        }
        let total: f64 = shares.iter().map(|it| it.1).sum();
        let wanted = |&(unit, share): &(usize, f64)| {
            let MarketUnit { sheet, price, .. } = &self.units[unit];
            // Lumber that has no limit of its own comes out of the gold.
            let gold = if limits.lumber.is_some() { sheet.traits.price.gold } else { *price };
            let count = (share / total * self.budget * budgets / price).round().clamp(1.0, 1e4);
            (Price { gold, ..sheet.traits.price }, count as u32)
        };
        let counts = limits.buy(&shares.iter().map(wanted).collect::<Vec<_>>()).ok()?;
        let crowding = (f64::from(counts.iter().sum::<u32>()) / f64::from(LARGEST_ARMY)).max(1.0);
        let counts = counts.into_iter().map(|count| (f64::from(count) / crowding).ceil() as u32);
        let mut army: Army = shares.iter().map(|it| it.0).zip(counts).collect();
        army.sort_unstable();
        Some(army)
    }
}

fn priced_units(
    model: &Model,
    terms: &Terms,
    lumber: f64,
) -> Result<(Vec<Sheet>, Vec<LeftOut>), Problems> {
    let (mut sheets, mut left_out) = choice::for_sale(model, &terms.only)?;
    let mut leave_out = |sheets: &mut Vec<Sheet>, reason, holds: &dyn Fn(&Sheet) -> bool| {
        let units = sheets.extract_if(.., |unit| holds(unit));
        left_out.extend(units.map(|Sheet { id, name, .. }| LeftOut { id, name, reason }));
    };
    leave_out(&mut sheets, Reason::Unpriced, &|unit| unit.traits.price.total(lumber) <= 0.0);
    let [has_air, has_ground] =
        [true, false].map(|it| sheets.iter().any(|unit| unit.traits.flies == it));
    leave_out(&mut sheets, Reason::NoTarget, &|Sheet { traits, .. }| {
        traits.armed && !(traits.hits_air && has_air || traits.hits_ground && has_ground)
    });
    if sheets.len() > MOST_UNITS {
        let problem = Problem::new(format!("at most {MOST_UNITS} units can be priced together"));
        return Err(problem.help("choose some with `--only`").into());
    }
    if sheets.len() < 2 {
        let free = left_out.iter().filter(|it| it.reason == Reason::Unpriced).count();
        let help = match (free, left_out.len()) {
            (0, 0) => "`warmath units` lists the units and their fields".into(),
            (0, others) => format!(
                "{others} of those chosen are heroes, towers, workers or the like: name them, or add a filter such as `--only hero=true`"
            ),
            _ => format!(
                "{free} of those chosen have no price: give them one, or compare them with `matrix`"
            ),
        };
        return Err(Problem::new("there are no two units to price against each other")
            .help(help)
            .into());
    }
    Ok((sheets, left_out))
}

/// The units that any of these names and filters, between commas, chooses.
pub(crate) fn ids(model: &Model, list: &str) -> Result<BTreeSet<String>, Problems> {
    let mut ids = BTreeSet::new();
    for term in list.split([',', ';']).map(str::trim).filter(|term| !term.is_empty()) {
        ids.extend(choice::filtered(model, &[term.into()])?.into_iter().map(|unit| unit.id));
    }
    Ok(ids)
}

/// A unit that belongs to none can join any.
fn factions(model: &Model, terms: &Terms, units: &[MarketUnit]) -> Result<Vec<Faction>, Problems> {
    let mut members = BTreeMap::<String, BTreeSet<String>>::new();
    for (text, number) in terms.faction.iter().zip(1..) {
        let unnamed = format!("Faction {number}");
        let (name, units) = text.split_once(':').unwrap_or((&unnamed, text));
        members.entry(name.trim().into()).or_default().extend(ids(model, units)?);
    }
    for MarketUnit { sheet, .. } in
        units.iter().filter(|_| terms.faction.is_empty() && !terms.mixed)
    {
        for name in &sheet.traits.factions {
            members.entry(name.clone()).or_default().insert(sheet.id.clone());
        }
    }
    let is_free = |id: &String| members.values().all(|ids| !ids.contains(id));
    let mut factions: Vec<Faction> = Vec::new();
    for (name, ids) in &members {
        let can_join =
            |&at: &usize| ids.contains(&units[at].sheet.id) || is_free(&units[at].sheet.id);
        let units: Vec<_> = (0..units.len()).filter(can_join).collect();
        if !units.is_empty() && factions.iter().all(|known| known.units != units) {
            factions.push(Faction { name: name.clone(), units });
        }
    }
    if factions.len() < 2 {
        factions = vec![Faction { name: String::new(), units: (0..units.len()).collect() }];
    }
    Ok(factions)
}

/// What an army costs, and the gold that one food counts as.
fn budget(units: &[MarketUnit], limits: Budget, lumber: f64) -> (f64, f64) {
    let per_food = units.iter().map(|it| it.price / it.sheet.traits.price.food);
    let per_food = median(per_food.filter(|it| it.is_finite()));
    let of_food = limits.food.zip(per_food).map(|(food, rate)| food * rate).filter(|&it| it > 0.0);
    let money = limits.gold.map(|gold| gold + limits.lumber.unwrap_or_default() * lumber);
    match (money.filter(|&it| it > 0.0), of_food.zip(limits.food)) {
        (Some(money), Some((fed, food))) if fed < money => (fed, (money - fed) / food),
        (Some(budget), _) | (None, Some((budget, _))) => (budget, 0.0),
        (None, None) => {
            (usual_budget(units.iter().map(|it| it.price), USUAL_ARMY).unwrap_or_default(), 0.0)
        }
    }
}

fn one_tactic(model: &Model, given: &[String]) -> Result<&'static str, Problem> {
    let known = model.ruleset().tactics();
    match given {
        [] => Ok(known.first().copied().unwrap_or_default()),
        [word] => (known.iter().copied())
            .find(|it| it.eq_ignore_ascii_case(word.trim()))
            .ok_or_else(|| Problem::unknown("tactics", word, known.iter().copied())),
        _ => Err(Problem::new("all armies play alike here, so give one value of `tactics`")),
    }
}
