//! A battle as it is told.

use warmath_core::ledger::Step;
use warmath_core::{Line, Problem};

use crate::battle::{Battle, Fate};
use crate::rules::layout::HP;

pub(crate) enum Event<'a> {
    /// Before the fight, and after each round.
    Pause,
    Opens(usize),
    Attacks {
        who: usize,
        target: usize,
        damage: Option<f64>,
    },
    Heals {
        who: usize,
        amount: f64,
        cause: Option<&'a str>,
    },
    /// The fighter's conditions may no longer be these.
    Changes(usize, u64),
    Leaves(usize),
    Fault(&'a Problem),
}

/// Where events go. `()` compiles them away.
pub(crate) trait Listener: Sized {
    #[inline(always)]
    fn hear(_: &mut Battle<Self>, _: Event) {}

    /// A bit for each condition that a fighter has, for [`Event::Changes`].
    #[inline(always)]
    fn conditions(_: &Battle<Self>, _: usize) -> u64 {
        0
    }
}

impl Listener for () {}

#[derive(Default)]
pub(crate) struct Story {
    pub log: Vec<Line>,
    pub strength: Vec<(f64, Vec<f64>)>,
}

const MOST_LINES: usize = 20_000;

/// To at most two places.
pub(crate) fn shown(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

impl Listener for Story {
    fn hear(battle: &mut Battle<Self>, event: Event) {
        let left = |who| format!("{} left", shown(battle.row(who)[HP]));
        let (who, kind, text) = match event {
            Event::Pause => return battle.note_strength(),
            Event::Fault(fault) => {
                battle.listener.log.pop_if(|line| line.kind == "cut");
                let (time, text) = (
                    battle.round.into(),
                    format!("The fight stops at {}: {}", fault.path, fault.message),
                );
                return battle.listener.log.push(Line {
                    time,
                    side: None,
                    kind: "fault".into(),
                    text,
                    steps: Vec::new(),
                });
            }
            _ if battle.listener.log.len() > MOST_LINES => return,
            Event::Opens(who) => (who, "open", "opens the fight".into()),
            Event::Attacks { who, target, damage: None } => {
                (who, "miss", format!("misses {}", battle.name(target)))
            }
            Event::Attacks { who, target, damage: Some(damage) } => (
                who,
                "hit",
                format!("hits {} for {} ({})", battle.name(target), shown(damage), left(target)),
            ),
            Event::Heals { who, amount, cause } => {
                let (kind, verb) =
                    if amount > 0.0 { ("heal", "regains") } else { ("wound", "loses") };
                let cause = cause
                    .map(|it| format!(" for being {}", it.replace('_', " ")))
                    .unwrap_or_default();
                (who, kind, format!("{verb} {}{cause} ({})", shown(amount.abs()), left(who)))
            }
            Event::Leaves(who) if battle.fighters[who].fate == Fate::Fled => {
                (who, "flee", "flees".into())
            }
            Event::Leaves(who) => (who, "death", "falls".into()),
            Event::Changes(who, before) => {
                let (rules, now) = (battle.rules, Self::conditions(battle, who));
                for (bit, condition) in rules
                    .conditions
                    .iter()
                    .enumerate()
                    .filter(|(bit, _)| (before ^ now) >> bit & 1 == 1)
                {
                    battle.tell(
                        who,
                        "condition",
                        &format!(
                            "is {}{}",
                            if now >> bit & 1 == 1 { "" } else { "no longer " },
                            condition.name.replace('_', " ")
                        ),
                    );
                }
                return;
            }
        };
        battle.tell(who, kind, &text);
    }

    fn conditions(battle: &Battle<Self>, who: usize) -> u64 {
        let held =
            battle.rules.conditions.iter().map(|it| u64::from(battle.row(who)[it.slot] != 0.0));
        held.enumerate().map(|(bit, holds)| holds << bit).sum()
    }
}

impl Battle<'_, Story> {
    fn name(&self, who: usize) -> String {
        let (cast, fighter) = (&self.encounter.lineup.cast, &self.fighters[who]);
        let group = &cast.groups[fighter.group];
        let namesakes = cast.groups.iter().enumerate().filter(|(_, it)| it.name == group.name);
        let earlier: u32 = namesakes
            .clone()
            .filter(|(index, _)| *index < fighter.group)
            .map(|it| it.1.count)
            .sum();
        match namesakes.map(|it| it.1.count).sum::<u32>() {
            1 => group.name.clone(),
            _ => format!("{} {}", group.name, earlier + fighter.member + 1),
        }
    }

    fn tell(&mut self, who: usize, kind: &str, text: &str) {
        let attack = &self.rules.attack;
        let known = self
            .known
            .iter()
            .enumerate()
            .filter(|(_, value)| ["hit", "miss"].contains(&kind) && !value.is_nan());
        let numbers = known.filter(|(_, value)| attack.names.words.word(**value).is_none());
        let mut line = Line {
            time: self.round.into(),
            side: Some(self.fighters[who].side),
            kind: kind.into(),
            text: format!("{} {text}", self.name(who)),
            steps: numbers
                .map(|(index, &value)| Step { label: attack.steps.name(index).into(), value })
                .collect(),
        };
        match self.listener.log.len() {
            ..MOST_LINES => {}
            MOST_LINES => {
                line = Line {
                    side: None,
                    kind: "cut".into(),
                    text: "The rest is too long to tell".into(),
                    steps: Vec::new(),
                    ..line
                }
            }
            _ => return,
        }
        self.listener.log.push(line);
    }

    fn note_strength(&mut self) {
        let mut sums = vec![(0.0, 0.0); self.encounter.lineup.tactics.len()];
        for (who, fighter) in self.fighters.iter().enumerate() {
            let health = if matches!(fighter.fate, Fate::Fell(_)) {
                0.0
            } else {
                self.rules.health(self.row(who))
            };
            sums[fighter.side] = (sums[fighter.side].0 + health, sums[fighter.side].1 + 1.0);
        }
        self.listener
            .strength
            .push((self.round.into(), sums.iter().map(|(health, count)| health / count).collect()));
    }
}
