//! What items, upgrades and heroes are worth: the gold in soldiers that evens a fight between like armies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Extra, ExtraKind, Problem, Problems};

use super::PriceFlag;
use super::appraisal::FEEDBACK;
use super::draw::{COUNTS, Drawing, TRIES, strength, weighted};
use super::fights::Fights;
use super::fit::{Fit, Prior, Row};
use super::market::{Army, Market};
use crate::Estimate;
use crate::estimate::{Z95, median};

/// The battles of a round, for each extra that is not yet known, and the most rounds.
const ROUND: (usize, usize) = (40, 16);
const KINDS: [(&str, ExtraKind); 3] =
    [("items", ExtraKind::Item), ("upgrades", ExtraKind::Upgrade), ("heroes", ExtraKind::Hero)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PricedExtra {
    pub kind: ExtraKind,
    pub id: String,
    pub name: String,
    pub level: Option<u32>,
    /// In gold and lumber. Missing for what is earned and not bought.
    pub price: Option<f64>,
    /// In one battle, to an army of the whole budget if it is an upgrade, and else to one of half of it.
    pub worth: Estimate,
    /// Beside the others of its kind, since what lasts for many battles may fairly cost more than it is worth in one.
    pub flag: Option<PriceFlag>,
}

/// Those that `words` ask for, by kind, name or id, and that some unit can use.
pub(super) fn chosen(market: &Market, words: &[String]) -> Result<Vec<Extra>, Problem> {
    let mut all = if words.is_empty() { Vec::new() } else { market.model.contents().extras() };
    all.retain(|it| !users(market, it).is_empty());
    let is_asked = |extra: &Extra, word: &str| {
        let kinds = KINDS.iter().filter(|it| it.1 == extra.kind).map(|it| it.0);
        kinds.chain([&*extra.name, &extra.id]).any(|it| it.eq_ignore_ascii_case(word.trim()))
    };
    if let Some(word) = words.iter().find(|word| !all.iter().any(|it| is_asked(it, word))) {
        if KINDS.iter().any(|it| it.0 == word) {
            return Err(Problem::new(format!("there are no {word} that these units can use")));
        }
        let known = KINDS.iter().map(|it| it.0).chain(all.iter().map(|it| &*it.name));
        return Err(Problem::unknown("item, upgrade or hero", word, known));
    }
    all.retain(|it| words.iter().any(|word| is_asked(it, word)));
    Ok(all)
}

fn users(market: &Market, extra: &Extra) -> Vec<usize> {
    let uses = |&unit: &usize| {
        extra.users.is_empty() || extra.users.contains(&market.units[unit].sheet.id)
    };
    (0..market.units.len()).filter(uses).collect()
}

/// Each has a coefficient, and then each has one for gold, since gold decides some fights more than others.
/// After a stop it gives none.
pub(super) fn price(
    market: &Market,
    strengths: &[f64],
    extras: &[Extra],
    fights: &mut Fights,
) -> Result<Vec<PricedExtra>, Problems> {
    let (goal, gold) = (fights.lab.goal(5.0), extras.len());
    let rounds = goal.battles.map_or(ROUND.1, |it| (it as usize).div_ceil(ROUND.0));
    // An item or a hero would be lost in a large army.
    let budget = |at: usize| market.budget / if extras[at].users.is_empty() { 2.0 } else { 1.0 };
    let prices: Vec<_> =
        extras.iter().map(|it| it.price.map(|it| it.total(market.lumber))).collect();
    let (mut rows, mut worths) = (Vec::new(), vec![Estimate::default(); gold]);
    let mut open: Vec<_> = (0..gold).collect();
    for round in 1..=rounds {
        let mut drawing = Drawing { market, strengths, dice: fights.dice(), counts: COUNTS };
        let first = fights.fresh(open.len() * ROUND.0);
        let (mut sides, mut terms) = (Vec::new(), Vec::new());
        for (&at, users) in open.iter().map(|at| (at, users(market, &extras[*at]))) {
            for [without, with] in extras[at].trials.iter().cycle().take(ROUND.0) {
                let offer = worths[at].mean.max(0.0);
                let pair = like_armies(&mut drawing, &users, budget(at), offer);
                let [ours, theirs] = pair.each_ref().map(|army| strength(army, strengths));
                let whole = (ours + offer + theirs) / 2.0;
                terms.push(vec![(at, market.budget / whole), (gold + at, (ours - theirs) / whole)]);
                let mut forces = pair.map(|army| market.force(&army));
                forces[0].join(with.clone());
                forces[1].join(without.clone());
                sides.push((forces, first + sides.len() as u64));
            }
        }
        let done = (1.0 - open.len() as f64 / gold as f64).max(round as f64 / rounds as f64);
        let scores = fights.play(&market.model, done, sides.into_iter())?;
        if fights.is_stopped() || gold == 0 {
            return Ok(Vec::new());
        }
        // The first rounds' offers were rough guesses, and lopsided fights say little of the even point.
        if round <= 4 {
            rows.iter_mut().for_each(|row: &mut Row| row.weight /= 3.0);
        }
        rows.extend(terms.into_iter().zip(scores).map(|(terms, it)| Row {
            terms,
            lead: it.lead,
            weight: 1.0,
        }));
        let mut priors = vec![Prior { value: 0.0, weight: 0.02 }; gold];
        priors.resize(2 * gold, Prior { value: 4.0, weight: 0.2 });
        let (fit, offers) = (Fit::of(&rows, &priors), worths.clone());
        for (at, worth) in worths.iter_mut().enumerate() {
            let (mean, error) = fit.ratio(&[(at, market.budget)], &[(gold + at, 1.0)]);
            *worth = Estimate::around(mean, Z95 * FEEDBACK * error);
        }
        let tolerance = |at: usize| goal.error * (2.0 * worths[at].mean).max(budget(at) / 2.0);
        open.retain(|&at| {
            let (moved, error) = (worths[at].mean - offers[at].mean, worths[at].error());
            goal.battles.is_some()
                || round < 3
                || error > tolerance(at)
                || moved.abs() > error / 2.0
        });
        if open.is_empty() {
            break;
        }
    }
    let priced = extras.iter().enumerate().map(|(at, extra)| {
        let kin = (0..gold).filter(|&other| extras[other].kind == extra.kind);
        let kin = kin.filter_map(|it| Some(worths[it].mean / prices[it].filter(|&it| it > 0.0)?));
        let kin: Vec<_> = kin.collect();
        let usual = median(kin.iter().copied()).filter(|&it| kin.len() >= 4 && it > 0.0);
        let due = prices[at].filter(|&it| it > 0.0).zip(usual).map(|(price, usual)| price * usual);
        PricedExtra {
            kind: extra.kind,
            id: extra.id.clone(),
            name: extra.name.clone(),
            level: extra.level,
            price: prices[at],
            worth: worths[at],
            flag: due.and_then(|due| PriceFlag::of(worths[at], due, market.tolerance)),
        }
    });
    Ok(priced.collect())
}

/// Two armies of one make-up with one of `users` in it, of which the second has about `offer` more gold.
fn like_armies(drawing: &mut Drawing, users: &[usize], budget: f64, offer: f64) -> [Army; 2] {
    let mut draw = || {
        let fit = |unit| if drawing.budget_for(unit, budget) == budget { 1.0 } else { 1e-6 };
        let fits: Vec<_> = users.iter().map(|&unit| (unit, fit(unit))).collect();
        let (unit, _) = weighted(&mut drawing.dice, &fits, |it| it.1);
        let shares = drawing.shares(unit, Some(u32::MAX), budget);
        let budgets = [budget, budget + offer].map(|budget| budget * drawing.unevenness());
        let pair = budgets.map(|budget| drawing.army(&shares, budget));
        (drawing.is_sensible(&pair), pair)
    };
    let sensible = (0..TRIES).map(|_| draw()).find(|it| it.0);
    sensible.unwrap_or_else(draw).1
}
