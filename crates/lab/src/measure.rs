//! The figure that a study follows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Clock, Participants, Problem};

use crate::estimate::{Z95, unseen};
use crate::goal::Goal;
use crate::means::Means;
use crate::moments::Moments;
use crate::sampling::Trial;
use crate::sim::exact_totals;
use crate::tally::Totals;
use crate::{Estimate, Tally};

/// Names a figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeasureName {
    /// By default `win_rate`.
    pub metric: Option<String>,
    /// A name, or a number counted from 0. By default the first side.
    pub side: Option<String>,
}

/// Says which figure a result is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Measured {
    pub metric: String,
    /// Missing if the figure belongs to the whole battle.
    pub side: Option<usize>,
    /// As in "Human win rate".
    pub label: String,
    /// Shown as a percentage.
    pub is_rate: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    WinRate,
    LossRate,
    DrawRate,
    Survivors,
    Health,
    Margin,
    GoldLost,
    Damage,
    Duration,
    /// One of the ruleset's own metrics.
    Own,
}

const KINDS: [(Kind, &str, &str); 9] = [
    (Kind::WinRate, "win_rate", "win rate"),
    (Kind::LossRate, "loss_rate", "loss rate"),
    (Kind::DrawRate, "draw_rate", "draw rate"),
    (Kind::Survivors, "survivors", "survivors"),
    (Kind::Health, "health", "health left"),
    (Kind::Margin, "margin", "lead in health"),
    (Kind::GoldLost, "gold_lost", "gold lost"),
    (Kind::Damage, "damage", "damage dealt"),
    (Kind::Duration, "duration", "duration"),
];

#[derive(Clone, Debug)]
pub(crate) struct Measure {
    pub kind: Kind,
    pub named: Measured,
}

impl MeasureName {
    pub(crate) fn find_side(&self, cast: &Participants) -> Result<usize, Problem> {
        let Some(name) = &self.side else { return Ok(0) };
        let names = || cast.sides.iter().map(|side| side.name.as_str());
        (names().position(|side| side.to_lowercase() == name.trim().to_lowercase()))
            .or(name.parse().ok().filter(|&index| index < cast.sides.len()))
            .ok_or_else(|| Problem::unknown("side", name, names()).at("side"))
    }

    pub(crate) fn find(&self, cast: &Participants) -> Result<Measure, Problem> {
        let side = self.find_side(cast)?;
        let key = self.metric.as_deref().unwrap_or("win_rate");
        let key = key.trim().to_lowercase().replace(['-', ' '], "_");
        if let Some(&(kind, ..)) = KINDS.iter().find(|(_, known, _)| *known == key) {
            return Ok(Measure::new(kind, side, cast));
        }
        let own = || cast.metrics.iter().filter(|metric| metric.key == key);
        let found = own().find(|metric| metric.side.is_none_or(|its| its == side));
        match (found, own().next()) {
            (Some(metric), _) => Ok(Measure::own(metric, cast)),
            (_, Some(metric)) if self.side.is_none() => Ok(Measure::own(metric, cast)),
            (_, Some(_)) => {
                Err(Problem::new(format!("`{}` has no `{key}`", cast.sides[side].name)).at("side"))
            }
            _ => {
                let own = cast.metrics.iter().map(|metric| metric.key.as_str());
                let known = KINDS.iter().map(|(_, key, _)| *key).chain(own);
                Err(Problem::unknown("metric", &key, known).at("metric"))
            }
        }
    }
}

impl Measure {
    pub fn new(kind: Kind, side: usize, cast: &Participants) -> Self {
        use Kind::*;
        let (_, key, label) = KINDS[kind as usize];
        let side = Some(side).filter(|_| !matches!(kind, DrawRate | Duration));
        let label = match side {
            Some(side) => format!("{} {label}", cast.sides[side].name),
            None if kind == Duration && cast.clock == Clock::Rounds => "rounds".into(),
            None => label.into(),
        };
        let is_rate = matches!(kind, WinRate | LossRate | DrawRate | Health | Margin);
        Self { kind, named: Measured { metric: key.into(), side, label, is_rate } }
    }

    pub fn own(metric: &warmath_core::Metric, cast: &Participants) -> Self {
        let (side, is_rate) = (metric.side, metric.is_rate);
        let label = match side.map(|side| &cast.sides[side].name) {
            Some(name) if !metric.label.contains(name) => format!("{name} {}", metric.label),
            _ => metric.label.clone(),
        };
        Self {
            kind: Kind::Own,
            named: Measured { metric: metric.key.clone(), side, label, is_rate },
        }
    }

    fn side(&self) -> usize {
        self.named.side.unwrap_or_default()
    }

    /// The battles in which it happened, if it counts battles.
    pub fn hits(&self, tally: &Tally) -> Option<u64> {
        let wins = tally.sides[self.side()].wins.battles;
        match self.kind {
            Kind::WinRate => Some(wins),
            Kind::LossRate => Some(tally.battles - wins - tally.drawn()),
            Kind::DrawRate => Some(tally.drawn()),
            _ => None,
        }
    }

    /// Its sums, if it is a mean and some battle defined it.
    fn sums<'t>(&self, cast: &Participants, tally: &'t Tally) -> Option<&'t Moments> {
        let side = &tally.sides[self.side()];
        let sums = match self.kind {
            Kind::WinRate | Kind::LossRate | Kind::DrawRate => return None,
            Kind::Survivors => &side.survivors,
            Kind::Health => &side.health,
            Kind::Margin => &side.margin,
            Kind::GoldLost => &side.gold_lost,
            Kind::Damage => &side.damage,
            Kind::Duration => &tally.duration,
            Kind::Own => &tally.metrics[self.own_index(cast)?],
        };
        (sums.count > 0).then_some(sums)
    }

    fn own_index(&self, cast: &Participants) -> Option<usize> {
        let Measured { metric: key, side, .. } = &self.named;
        cast.metrics.iter().position(|it| it.key == *key && it.side == *side)
    }

    /// The battles that defined it, if it is a mean on which they all agree. A ruleset's own rates do not count.
    pub fn agreeing(&self, trial: &Trial) -> Option<u64> {
        let sums = self.sums(trial.scenario.cast(), &trial.tally)?;
        let is_own_rate = self.kind == Kind::Own && self.named.is_rate && sums.hits().is_some();
        sums.only_value().filter(|_| !is_own_rate).map(|_| sums.count)
    }

    /// With an interval `z` standard errors wide. Missing if no battle defined it.
    pub fn in_tally(&self, cast: &Participants, tally: &Tally, z: f64) -> Option<Estimate> {
        if let Some(hits) = self.hits(tally) {
            return (tally.battles > 0).then(|| Estimate::rate(hits, tally.battles, z));
        }
        let (means, sums) = (Means { cast, tally, z }, self.sums(cast, tally)?);
        let total = |part| means.total(|side| side == self.side(), part);
        Some(match self.kind {
            Kind::Survivors => means.within(sums, [0.0, total(|_| 1.0)]),
            Kind::GoldLost => means.within(sums, [0.0, total(|group| group.gold)]),
            Kind::Margin => means.within(sums, [-1.0, 1.0]),
            Kind::Damage => means.damage(sums),
            Kind::Duration => means.duration(sums),
            Kind::Own => means.metric(&cast.metrics[self.own_index(cast)?], sums),
            Kind::Health | Kind::WinRate | Kind::LossRate | Kind::DrawRate => {
                means.within(sums, [0.0, 1.0])
            }
        })
    }

    pub fn estimate(&self, trial: &Trial, z: f64) -> Option<Estimate> {
        let cast = trial.scenario.cast();
        let Some(exact) = &trial.exact else { return self.in_tally(cast, &trial.tally, z) };
        let (side, totals) = (self.side(), exact_totals(cast, exact));
        Some(Estimate::exactly(match self.kind {
            Kind::WinRate => exact.win_rates[side],
            Kind::LossRate => exact.win_rates.iter().sum::<f64>() - exact.win_rates[side],
            Kind::DrawRate => exact.draws.iter().fold(0.0, |sum, (_, rate)| sum + rate),
            Kind::Survivors => totals[side].survivors,
            Kind::Health => totals[side].health(),
            Kind::Margin => Totals::margin(&totals, side),
            Kind::GoldLost => totals[side].gold_lost,
            Kind::Damage => totals[side].damage,
            Kind::Duration => exact.mean_duration,
            Kind::Own => return None,
        }))
    }

    /// The total of battles to reach next. The error of a figure that is no rate is a share of its size.
    pub fn next(&self, goal: Goal, trial: &Trial) -> u64 {
        let played = trial.tally.battles;
        if let Some(hits) = self.hits(&trial.tally) {
            return goal.next_for_rate(hits, played);
        }
        let estimate = self.estimate(trial, Z95).unwrap_or_default();
        let (error, tolerance) = match self.agreeing(trial).filter(|_| estimate.error() > 0.0) {
            // A share of 0 could never be reached, so it is enough that any other outcome is rare.
            Some(battles) => (unseen(battles, Z95), goal.error),
            None if self.named.is_rate => (estimate.error(), goal.error),
            None => (estimate.error(), goal.error * estimate.mean.abs()),
        };
        goal.next_for_mean(error, tolerance, played).min(goal.most())
    }

    /// Refuses a rate that was written as a percentage.
    pub fn check_value(&self, key: &str, value: f64) -> Result<(), Problem> {
        if !value.is_finite() {
            return Err(Problem::new(format!("`{key}` cannot be {value}")).at(key));
        }
        if self.named.is_rate && value.abs() > 1.0 {
            let help = format!("rates are fractions: write {} for {value}%", value / 100.0);
            return Err(Problem::new(format!("`{key}` cannot be {value}")).at(key).help(help));
        }
        Ok(())
    }
}
