//! Win rates that the user wants of particular fights.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Problem, Problems, army};

use super::Obstacle;
use super::levers::Levers;
use crate::Estimate;
use crate::prices::fights::{Fights, Score};
use crate::prices::market::{Army, Market};

/// An aim is met within this of its win rate, or within the error of the measure.
const LEEWAY: f64 = 0.05;
/// The battles behind each step of the search, and behind a figure that is reported.
const BATTLES: (usize, usize) = (640, 1000);

pub(super) struct Aim {
    text: String,
    armies: [Army; 2],
    wanted: f64,
    /// Whether the armies are bought with the budget, so that prices bear on the fight.
    is_bought: bool,
    /// The unit that moves, and its side.
    lever: (usize, usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AimResult {
    /// The two armies, as the user wrote them.
    pub fight: String,
    pub wanted: f64,
    /// The first army's, with a draw as half a win.
    pub before: Estimate,
    pub after: Estimate,
    pub is_met: bool,
}

impl Aim {
    /// Holds the unit that it will move.
    pub fn parse(market: &Market, text: &str, levers: &mut Levers) -> Result<Self, Problems> {
        let refuse = |why: &str| {
            Problem::new(format!("cannot aim for `{text}`: {why}"))
                .help("write it like \"footman vs grunt = 50\"")
        };
        let (fight, rate) = text.rsplit_once('=').unwrap_or((text, "50"));
        let rate = rate
            .trim()
            .trim_end_matches('%')
            .trim()
            .parse()
            .ok()
            .filter(|it| (1.0..=99.0).contains(it));
        let wanted: f64 =
            rate.ok_or_else(|| refuse("the win rate must be from 1 to 99 percent"))?;
        let sides =
            [" vs ", " vs. ", " against "].into_iter().find_map(|word| fight.split_once(word));
        let (ours, theirs) = sides.ok_or_else(|| refuse("it does not name two armies"))?;
        let entry = |term: army::Term| {
            let id = market.model.unit(&term.unit)?.id;
            let unit = market.units.iter().position(|it| it.sheet.id == id);
            let unit = unit.ok_or_else(|| {
                refuse(&format!("`{}` is not among the units to balance", term.unit))
            })?;
            match term.level.is_none() && term.items.is_empty() && term.count > 0 {
                true => Ok::<_, Problems>((unit, term.count)),
                false => Err(refuse("its armies can only have counts and units").into()),
            }
        };
        let army =
            |text| army::parse(text)?.into_iter().map(entry).collect::<Result<Army, Problems>>();
        let armies = [army(ours)?, army(theirs)?];
        let mut units = (0..2).flat_map(|side| armies[side].iter().map(move |it| (it.0, side)));
        let is_free = |&(unit, side): &(usize, usize)| {
            !levers.held.contains_key(&unit) && armies[1 - side].iter().all(|it| it.0 != unit)
        };
        let why = "each of its units is locked, serves an earlier aim, or is on both sides";
        let lever = units.find(is_free).ok_or_else(|| refuse(why))?;
        levers.held.insert(lever.0, Obstacle::Aim);
        let has_counts = armies.iter().flatten().any(|it| it.1 > 1);
        let is_bought = levers.moves_prices() || !has_counts;
        Ok(Self { text: fight.trim().into(), armies, wanted: wanted / 100.0, is_bought, lever })
    }

    /// In the battles from `first` on. Each has a slightly different budget, or else the one count that a price
    /// happens to round to would decide the fight.
    fn win_rate(
        &self,
        market: &Market,
        first: u64,
        battles: usize,
        fights: &mut Fights,
    ) -> Result<Estimate, Problems> {
        let sides = (0..battles).map(|battle| {
            let budgets = 0.8 + 0.4 * battle as f64 / battles as f64;
            let force = |army: &Army| {
                let shares: Vec<_> =
                    army.iter().map(|&it| (it.0, market.price(&vec![it]))).collect();
                let bought = self.is_bought.then(|| market.buy(&shares, budgets)).flatten();
                market.force(bought.as_ref().unwrap_or(army))
            };
            (self.armies.each_ref().map(force), first + battle as u64)
        });
        Ok(Score::win_rate(&fights.play(&market.model, 0.0, sides)?))
    }

    /// As it stands in this version, from new battles.
    pub fn result(&self, market: &Market, fights: &mut Fights) -> Result<AimResult, Problems> {
        let rate = self.win_rate(market, fights.fresh(BATTLES.1), BATTLES.1, fights)?;
        let is_met =
            (rate.mean - self.wanted).abs() <= LEEWAY.max(rate.error()) && !fights.is_stopped();
        Ok(AimResult {
            fight: self.text.clone(),
            wanted: self.wanted,
            before: rate,
            after: rate,
            is_met,
        })
    }

    /// Halves a range of factors on its unit, in paired battles, and takes the one that came nearest if that helps.
    fn pursue(
        &self,
        market: &mut Market,
        levers: &mut Levers,
        strengths: &[f64],
        fights: &mut Fights,
    ) -> Result<bool, Problems> {
        const STEPS: usize = 8;
        let (first, (unit, side)) = (fights.fresh(BATTLES.0), self.lever);
        let stats = levers.stats(market, unit, strengths, fights)?;
        let mut miss_in = |version: &Market| {
            self.win_rate(version, first, BATTLES.0, fights).map(|it| it.mean - self.wanted)
        };
        let (miss_now, mut range) = (miss_in(market)?, [-2.0, 2.0]);
        // One that neither meets the aim nor comes clearly nearer may owe its gain to luck.
        let (mut least, mut best) =
            (LEEWAY.max(miss_now.abs() - 2.0 * LEEWAY).min(miss_now.abs()), None);
        for _ in 0..STEPS {
            let middle = (range[0] + range[1]) / 2.0;
            let version = levers.improved(market, unit, &stats, libm::exp2(middle))?;
            let mut miss = miss_now;
            if let Some((model, _)) = version.filter(|_| middle != 0.0) {
                let mut version = Market { model, ..market.clone() };
                version.reread_all()?;
                miss = miss_in(&version)?;
                if miss.abs() < least {
                    (least, best) = (miss.abs(), Some(version));
                }
            }
            range[usize::from((miss > 0.0) == (side == 0))] = middle;
        }
        let Some(version) = best.filter(|_| !fights.is_stopped()) else { return Ok(false) };
        *market = version;
        Ok(true)
    }
}

impl AimResult {
    pub(super) fn conclude(&mut self, last: Self) {
        (self.after, self.is_met) = (last.after, last.is_met);
    }
}

/// Moves a unit for each aim that is not met, and says whether any did move.
pub(super) fn pursue(
    aims: &[Aim],
    market: &mut Market,
    levers: &mut Levers,
    strengths: &[f64],
    fights: &mut Fights,
) -> Result<bool, Problems> {
    let mut has_moved = false;
    for aim in aims {
        has_moved |=
            !aim.result(market, fights)?.is_met && aim.pursue(market, levers, strengths, fights)?;
    }
    Ok(has_moved)
}
