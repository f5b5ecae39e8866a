//! What a MUD builder wants to know of a fight, beyond who won.

use serde::{Deserialize, Serialize};
use warmath_core::{Ending, Metric};

use super::tally::GroupTally;
use super::{Battle, Skirmish};
use crate::{Sink, Vital};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MetricKind {
    DeathChance,
    TimeToKill,
    HpLeft,
    StaminaLeft,
    XpPerKill,
    ItemsPerKill,
    LootPerKill,
    KillsBeforeDeath,
    XpPerHour,
    AnyDeathChance,
    WipeChance,
    FlightChance,
}

const MEASURES: [(MetricKind, &str, &str, bool); 12] = [
    (MetricKind::DeathChance, "death_chance", "Death chance", true),
    (MetricKind::AnyDeathChance, "any_death_chance", "Chance that anyone dies", true),
    (MetricKind::WipeChance, "wipe_chance", "Chance that all die", true),
    (MetricKind::FlightChance, "flight_chance", "Chance that anyone flees", true),
    (MetricKind::TimeToKill, "time_to_kill", "Time to kill (s)", false),
    (MetricKind::HpLeft, "hp_left", "HP left after a win", true),
    (MetricKind::StaminaLeft, "stamina_left", "Stamina left after a win", true),
    (MetricKind::XpPerKill, "xp_per_kill", "Experience per kill", false),
    (MetricKind::ItemsPerKill, "items_per_kill", "Items per kill", false),
    (MetricKind::LootPerKill, "loot_per_kill", "Loot per kill (copper)", false),
    (MetricKind::KillsBeforeDeath, "kills_before_death", "Kills before death", false),
    (MetricKind::XpPerHour, "xp_per_hour", "Experience per hour", false),
];

impl MetricKind {
    /// Those that mean something in this scenario, each with its side.
    pub fn list(plan: &Skirmish) -> Vec<((usize, Self), Metric)> {
        let mut list = Vec::new();
        for side in (0..plan.teams.len()).filter(|&side| !plan.is_series(side)) {
            let enemies = plan.squads.iter().filter(|squad| squad.side != side);
            let mobs = enemies.map(|squad| &plan.book[squad.kind]).filter(|it| !it.model.is_player);
            let has_mobs = mobs.clone().next().is_some();
            let has_loot = mobs.into_iter().any(|mob| {
                !(mob.loot.is_empty() && mob.coins.is_empty() && mob.model.goods.is_empty())
            });
            let is_party = plan.teams[side].size > 1;
            let may_flee =
                plan.squads_of(side).any(|(_, it)| plan.book[it.kind].model.flee_below > 0.0);
            for (measure, key, label, is_rate) in MEASURES {
                let is_share = is_party && measure == Self::DeathChance;
                let label = if is_share { "Death chance of the average member" } else { label };
                let applies = match measure {
                    Self::AnyDeathChance | Self::WipeChance => is_party,
                    Self::FlightChance => may_flee,
                    Self::XpPerKill => has_mobs,
                    Self::ItemsPerKill | Self::LootPerKill => has_loot,
                    Self::KillsBeforeDeath => plan.series.is_some(),
                    Self::XpPerHour => plan.series.is_some() && has_mobs,
                    _ => true,
                };
                if applies {
                    let metric =
                        Metric { key: key.into(), label: label.into(), side: Some(side), is_rate };
                    list.push(((side, measure), metric));
                }
            }
        }
        list
    }

    /// `None` where this battle does not define it.
    pub fn take<S: Sink>(self, battle: &Battle<S>, side: usize) -> Option<f64> {
        let (team, rank) = (&battle.plan.teams[side], &battle.course.ranks[side]);
        let living = (rank.standing.len() + rank.fled.len()) as f64;
        let deeds = &battle.world.sink.0.groups[team.squads.clone()];
        let sum = |figure: fn(&GroupTally) -> f64| deeds.iter().map(figure).sum::<f64>();
        let per = |amount: f64, count: f64| (count > 0.0).then(|| amount / count);
        let per_mob = |figure| per(sum(figure), sum(|deeds| deeds.mobs_killed.into()));
        let has_won = battle.course.ending == Some(Ending::Victory(side));
        let left = |vital: Vital| {
            let pools = rank.survivors().map(|id| battle.world[id].vitals[vital as usize]);
            let shares = pools.filter_map(|pool| per(pool.current, pool.base));
            per(shares.sum(), living).filter(|_| has_won)
        };
        match self {
            Self::DeathChance => Some(1.0 - living / f64::from(team.size)),
            Self::AnyDeathChance => Some((living < f64::from(team.size)).into()),
            Self::WipeChance => Some((living == 0.0).into()),
            Self::FlightChance => Some(deeds.iter().any(|deeds| deeds.has_fled).into()),
            Self::TimeToKill => per(battle.course.fighting, sum(|deeds| deeds.kills.into()))
                .filter(|&time| has_won || battle.plan.series.is_some() && time > 0.0),
            Self::HpLeft => left(Vital::Hp),
            Self::StaminaLeft => left(Vital::Mp),
            Self::XpPerKill => per_mob(|deeds| deeds.xp),
            Self::ItemsPerKill => per_mob(|deeds| deeds.items),
            Self::LootPerKill => per_mob(|deeds| deeds.loot_value),
            Self::KillsBeforeDeath => Some(sum(|deeds| deeds.kills.into())),
            Self::XpPerHour => per(sum(|deeds| deeds.xp) * 3600.0, battle.world.now()),
        }
    }
}
