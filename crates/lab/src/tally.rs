//! What a run of battles adds up to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use warmath_core::dice::mix;
use warmath_core::save::Place::Field;
use warmath_core::save::{NamedFormat, SaveError, Step, all_numbers, sound};
use warmath_core::{Draw, Ending, Outcome, Participants};

use crate::moments::Moments;

/// Sums over battles of one scenario. Tallies merge to the same bits in any order and any split.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub(crate) battles: u64,
    digest: u64,
    pub(crate) draws: [Count; Draw::ALL.len()],
    pub(crate) duration: Moments,
    /// Battles by [`duration_bin`].
    durations: BTreeMap<u32, u64>,
    pub(crate) sides: Vec<SideSums>,
    pub(crate) groups: Vec<GroupSums>,
    pub(crate) metrics: Vec<Moments>,
    pub(crate) strata: Vec<StratumSums>,
}

/// How often something happened, and the first battle in which it did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    pub battles: u64,
    pub first: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SideSums {
    pub wins: Count,
    pub survivors: Moments,
    /// Battles by their number of survivors.
    pub by_survivors: Vec<u64>,
    pub health: Moments,
    pub margin: Moments,
    pub gold_lost: Moments,
    pub damage: Moments,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GroupSums {
    pub survivors: Moments,
    pub damage: Moments,
    pub kills: Moments,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StratumSums {
    pub wins: Vec<u64>,
    pub duration: Moments,
    pub metrics: Vec<Moments>,
}

/// One side's groups, added up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub count: f64,
    pub survivors: f64,
    health: f64,
    pub gold_lost: f64,
    pub damage: f64,
}

impl Totals {
    /// Fills `sides` from each group's `[survivors, health, damage]`.
    #[inline]
    pub fn gather(sides: &mut [Self], cast: &Participants, groups: impl Iterator<Item = [f64; 3]>) {
        sides.fill(Self::default());
        for (group, [survivors, health, damage]) in cast.groups.iter().zip(groups) {
            let side = &mut sides[group.side];
            side.damage += damage;
            if group.count > 0 {
                side.count += f64::from(group.count);
                side.survivors += survivors;
                side.health += health;
                side.gold_lost += (f64::from(group.count) - survivors) * group.gold;
            }
        }
    }

    /// The share of its life or strength that the side has left.
    #[inline]
    pub fn health(&self) -> f64 {
        if self.count > 0.0 { self.health / self.count } else { 0.0 }
    }

    /// The health of `side`, less the mean of its enemies'.
    #[inline]
    pub fn margin(sides: &[Self], side: usize) -> f64 {
        let own = sides[side].health();
        let enemies = sides.iter().map(Self::health).sum::<f64>() - own;
        own - enemies / (sides.len() - 1).max(1) as f64
    }
}

impl Count {
    fn merge(&mut self, other: Self) {
        self.battles += other.battles;
        self.first = self.first.into_iter().chain(other.first).min();
    }
}

/// Keeps eight bits of a duration's mantissa: whole rounds are exact up to 512.
const DROPPED_BITS: u32 = 44;

fn duration_bin(duration: f64) -> u32 {
    (duration.to_bits() >> DROPPED_BITS) as u32
}

impl Tally {
    /// To rename, remove or reshape a field, add a migration at the end.
    pub(crate) const FORMAT: NamedFormat = NamedFormat {
        kind: "tally",
        first_layout: include_str!("tally/format-1.json"),
        migrations: &[
            &[],
            // Format 3 counts two more kinds of draw.
            &[Step::Change("draws", |draws| {
                let none = serde_json::json!({ "battles": 0, "first": null });
                draws.as_array_mut()?.extend([none.clone(), none]);
                Some(())
            })],
        ],
    };

    /// No battles yet.
    pub fn new(cast: &Participants) -> Self {
        let metrics = vec![Moments::default(); cast.metrics.len()];
        let stratum = StratumSums {
            wins: vec![0; cast.sides.len()],
            duration: Moments::default(),
            metrics: metrics.clone(),
        };
        Self {
            battles: 0,
            digest: 0,
            draws: Default::default(),
            duration: Moments::default(),
            durations: BTreeMap::new(),
            sides: vec![SideSums::default(); cast.sides.len()],
            groups: vec![GroupSums::default(); cast.groups.len()],
            metrics,
            strata: vec![stratum; cast.strata.len()],
        }
    }

    pub fn battles(&self) -> u64 {
        self.battles
    }

    /// Changes if any figure of any battle does.
    pub fn digest(&self) -> String {
        format!("{:016x}", self.digest)
    }

    /// A function that counts battles of `cast`, given each one's index and outcome.
    pub fn recorder<'a>(&'a mut self, cast: &'a Participants) -> impl FnMut(u64, &Outcome) + 'a {
        let mut totals = vec![Totals::default(); cast.sides.len()];
        move |index, outcome| {
            let groups = outcome.groups.iter();
            let groups = groups.map(|of| [f64::from(of.survivors), of.health, of.damage_dealt]);
            Totals::gather(&mut totals, cast, groups);
            self.record(index, outcome, &totals);
        }
    }

    fn record(&mut self, index: u64, outcome: &Outcome, totals: &[Totals]) {
        self.battles += 1;
        self.digest = self.digest.wrapping_add(fingerprint(index, outcome));
        let ending = match outcome.ending {
            Ending::Victory(side) => &mut self.sides[side].wins,
            Ending::Draw(reason) => &mut self.draws[reason as usize],
        };
        ending.merge(Count { battles: 1, first: Some(index) });
        self.duration.add(outcome.duration);
        *self.durations.entry(duration_bin(outcome.duration)).or_default() += 1;

        for (side, (sums, total)) in self.sides.iter_mut().zip(totals).enumerate() {
            sums.survivors.add(total.survivors);
            sums.health.add(total.health());
            sums.margin.add(Totals::margin(totals, side));
            sums.gold_lost.add(total.gold_lost);
            sums.damage.add(total.damage);
            *slot(&mut sums.by_survivors, total.survivors as usize) += 1;
        }
        for (sums, losses) in self.groups.iter_mut().zip(&outcome.groups) {
            sums.survivors.add(losses.survivors.into());
            sums.damage.add(losses.damage_dealt);
            sums.kills.add(losses.kills.into());
        }
        add_defined(&mut self.metrics, &outcome.metrics);
        if let Some(stratum) = self.strata.get_mut(outcome.stratum) {
            if let Ending::Victory(side) = outcome.ending {
                stratum.wins[side] += 1;
            }
            stratum.duration.add(outcome.duration);
            add_defined(&mut stratum.metrics, &outcome.metrics);
        }
    }

    /// Adds other battles of the same scenario.
    pub fn merge(&mut self, other: &Self) {
        self.battles += other.battles;
        self.digest = self.digest.wrapping_add(other.digest);
        self.draws.iter_mut().zip(other.draws).for_each(|(ours, theirs)| ours.merge(theirs));
        self.duration.merge(&other.duration);
        for (bin, battles) in &other.durations {
            *self.durations.entry(*bin).or_default() += battles;
        }
        for (ours, theirs) in self.sides.iter_mut().zip(&other.sides) {
            ours.wins.merge(theirs.wins);
            ours.survivors.merge(&theirs.survivors);
            ours.health.merge(&theirs.health);
            ours.margin.merge(&theirs.margin);
            ours.gold_lost.merge(&theirs.gold_lost);
            ours.damage.merge(&theirs.damage);
            add_counts(&mut ours.by_survivors, &theirs.by_survivors);
        }
        for (ours, theirs) in self.groups.iter_mut().zip(&other.groups) {
            ours.survivors.merge(&theirs.survivors);
            ours.damage.merge(&theirs.damage);
            ours.kills.merge(&theirs.kills);
        }
        merge_each(&mut self.metrics, &other.metrics);
        for (ours, theirs) in self.strata.iter_mut().zip(&other.strata) {
            ours.wins.iter_mut().zip(&theirs.wins).for_each(|(ours, theirs)| *ours += theirs);
            ours.duration.merge(&theirs.duration);
            merge_each(&mut ours.metrics, &theirs.metrics);
        }
    }

    pub(crate) fn drawn(&self) -> u64 {
        self.draws.iter().map(|count| count.battles).sum()
    }

    /// The battles won by each side, then those drawn.
    pub(crate) fn endings(&self) -> impl Iterator<Item = u64> {
        self.sides.iter().map(|side| side.wins.battles).chain([self.drawn()])
    }

    /// `(duration, battles)` by rising duration, which is rounded down by at most 0.4%.
    pub(crate) fn durations(&self) -> impl Iterator<Item = (f64, u64)> {
        let bins = self.durations.iter();
        bins.map(|(&bin, &battles)| (f64::from_bits(u64::from(bin) << DROPPED_BITS), battles))
    }

    /// Bytes for [`Tally::open`], to send a shard's result home.
    pub fn save(&self) -> Vec<u8> {
        Self::FORMAT.save(self)
    }

    pub fn open(bytes: &[u8]) -> Result<Self, SaveError> {
        Self::FORMAT.open(bytes, |tally| sound(tally, Self::is_sound))
    }

    fn figures(&self) -> impl Iterator<Item = Moments> {
        let sides = self.sides.iter();
        let sides =
            sides.flat_map(|it| [it.survivors, it.health, it.margin, it.gold_lost, it.damage]);
        let groups = self.groups.iter().flat_map(|it| [it.survivors, it.damage, it.kills]);
        let strata = self.strata.iter().flat_map(|it| it.metrics.iter().chain([&it.duration]));
        let others = self.metrics.iter().chain([&self.duration]).chain(strata).copied();
        sides.chain(groups).chain(others)
    }

    /// Whether every battle ended in the same way, with the same figures.
    pub(crate) fn is_uniform(&self) -> bool {
        self.endings().any(|battles| battles == self.battles)
            && self.figures().all(|sums| sums.count == 0 || sums.only_value().is_some())
    }

    /// Whether battles could add up to this.
    pub(crate) fn is_sound(&self) -> bool {
        /// Far above any study's battles, and far enough below `u64::MAX` for tallies to be added.
        const MOST_BATTLES: u64 = 1 << 44;
        let is_allowed = |place, number: f64| match place {
            Field(_, "battles" | "count" | "wins" | "by_survivors") => {
                number <= self.battles as f64
            }
            _ => true,
        };
        let sum = |counts: &mut dyn Iterator<Item = u64>| counts.fold(0, u64::saturating_add);
        self.battles <= MOST_BATTLES
            && all_numbers(self, is_allowed)
            && sum(&mut self.endings()) == self.battles
            && sum(&mut self.durations.values().copied()) == self.battles
            && self.durations().all(|(duration, _)| duration.is_finite())
            && self.strata.iter().all(|it| it.wins.iter().all(|&won| won <= it.duration.count))
            && self.figures().all(|sums| sums.is_sound())
    }
}

/// Writes a sum in JSON as text, since a migration reads numbers of only 64 bits.
pub(crate) mod as_text {
    use serde::de::{Deserialize, Deserializer, Error};

    pub fn serialize<S: serde::Serializer>(sum: &i128, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(sum)
        } else {
            serializer.serialize_i128(*sum)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i128, D::Error> {
        match deserializer.is_human_readable() {
            true => String::deserialize(deserializer)?.parse().map_err(D::Error::custom),
            false => i128::deserialize(deserializer),
        }
    }
}

fn slot(counts: &mut Vec<u64>, index: usize) -> &mut u64 {
    if index >= counts.len() {
        counts.resize(index + 1, 0);
    }
    &mut counts[index]
}

fn add_counts(ours: &mut Vec<u64>, theirs: &[u64]) {
    theirs.iter().enumerate().for_each(|(index, count)| *slot(ours, index) += count);
}

fn merge_each(ours: &mut [Moments], theirs: &[Moments]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| ours.merge(theirs));
}

fn add_defined(sums: &mut [Moments], values: &[Option<f64>]) {
    for (sums, value) in sums.iter_mut().zip(values) {
        value.iter().for_each(|&value| sums.add(value));
    }
}

fn fingerprint(index: u64, outcome: &Outcome) -> u64 {
    let ending = match outcome.ending {
        Ending::Victory(side) => side as u64,
        Ending::Draw(reason) => !(reason as u64),
    };
    let mut hash = mix(index);
    let mut absorb = |word: u64| hash = mix(hash ^ word);
    absorb(ending ^ (outcome.stratum as u64) << 32);
    absorb(outcome.duration.to_bits());
    for group in &outcome.groups {
        absorb(u64::from(group.survivors) << 32 | u64::from(group.kills));
        absorb(group.health.to_bits());
        absorb(group.damage_dealt.to_bits());
    }
    outcome.metrics.iter().for_each(|metric| absorb(metric.map_or(u64::MAX, f64::to_bits)));
    hash
}
