//! One battle of a scenario that a host steps and gives commands.

mod hosted;

use std::sync::Arc;

pub use hosted::RESTORE;
use serde::{Deserialize, Serialize};
use warmath_core::save::{self, SaveError, sound};
use warmath_core::{BattleId, Line, Outcome, Participants};

use super::battle::Progress;
use super::tally::Tally;
use super::{Battle, Skirmish};
use crate::events::prose::Narration;
use crate::stored::LIVE_BATTLE;
use crate::{Command, CommandProblem, Event, FighterId, Sink, State, World};

#[derive(Serialize, Deserialize)]
struct Saved {
    scenario: Arc<Skirmish>,
    state: State,
    tally: Tally,
    observer: Observer,
    course: Progress,
}

/// A [`Battle`] that owns its scenario. Left alone, it is the battle that `sim` counts.
#[derive(Clone, Debug)]
pub struct LiveBattle {
    plan: Arc<Skirmish>,
    /// Missing only while they are lent to a [`Battle`].
    parts: Option<(World<(Tally, Observer)>, Progress)>,
    outcome: Option<Outcome>,
}

/// A fighter who has come, and may since have fallen and left the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrival {
    pub id: FighterId,
    /// Its group in the cast.
    pub group: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Observer {
    /// The side of each group.
    sides: Vec<usize>,
    arrivals: Vec<Arrival>,
    #[serde(skip)]
    lines: Vec<Line>,
}

impl Sink for Observer {
    fn hear(&mut self, state: &State, event: Event) {
        if let Event::Arrived { fighter } = event {
            let arrival = Arrival { id: fighter, group: state[fighter].tag as usize };
            self.arrivals.extend((!self.arrivals.contains(&arrival)).then_some(arrival));
        } else if let Some(narration) = Narration::of(state, event) {
            self.lines.push(Line {
                time: state.now(),
                side: narration
                    .actor
                    .or(narration.target)
                    .map(|id| self.sides[state[id].tag as usize]),
                kind: narration.tone.word().into(),
                text: narration.render(state, None),
                steps: Vec::new(),
            });
        }
    }
}

impl Skirmish {
    /// One battle, to be driven live.
    pub fn live(&self, id: BattleId) -> LiveBattle {
        let sides = self.cast.groups.iter().map(|group| group.side).collect();
        let observer = Observer { sides, arrivals: Vec::new(), lines: Vec::new() };
        let Battle { world, course, .. } = Battle::new(self, Arc::clone(&self.book), id, observer);
        LiveBattle::new(Arc::new(self.clone()), world, course)
    }
}

impl LiveBattle {
    fn new(plan: Arc<Skirmish>, world: World<(Tally, Observer)>, course: Progress) -> Self {
        let mut live = Self { plan, parts: Some((world, course)), outcome: None };
        live.drive(|_| ());
        live
    }

    fn drive<T>(&mut self, call: impl FnOnce(&mut Battle<Observer>) -> T) -> T {
        let (world, course) = self.parts.take().expect("they are not lent");
        let mut battle = Battle { plan: &self.plan, world, course };
        let result = call(&mut battle);
        self.outcome = battle.outcome();
        self.parts = Some((battle.world, battle.course));
        result
    }

    fn parts(&self) -> &(World<(Tally, Observer)>, Progress) {
        self.parts.as_ref().expect("they are not lent")
    }

    /// A command that is refused changes nothing. The only way out is to flee, and once the
    /// battle is over everyone has left it.
    pub fn command(&mut self, fighter: FighterId, command: Command) -> Result<(), CommandProblem> {
        match command {
            _ if self.outcome.is_some() => Err(CommandProblem::Gone),
            Command::Walk { .. } => Err(CommandProblem::NotHere),
            _ => self.drive(|battle| {
                battle.world.command(fighter, command)?;
                if battle.world.sink.0.needs_attention {
                    battle.attend();
                }
                Ok(())
            }),
        }
    }

    /// Plays on for some seconds, or until the battle ends. Steps of any size give the same battle.
    pub fn advance(&mut self, seconds: f64) {
        self.drive(|battle| {
            let until = battle.world.now() + seconds;
            let is_due = |battle: &Battle<_>| {
                battle.course.next_look <= until
                    || battle.world.next_due().is_some_and(|due| due <= until)
            };
            while is_due(battle) && battle.step() {}
            if battle.course.ending.is_none() {
                battle.world.run_until(until);
            }
        });
    }

    pub fn state(&self) -> &State {
        &self.parts().0
    }

    pub fn cast(&self) -> &Participants {
        &self.plan.cast
    }

    /// Every fighter so far, in order of arrival.
    pub fn arrivals(&self) -> &[Arrival] {
        &self.parts().0.sink.1.arrivals
    }

    /// `None` until the battle is over.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// What an observer has read since the last call. A save leaves it out.
    pub fn take_log(&mut self) -> Vec<Line> {
        let lines = self.parts.as_mut().map(|(world, _)| &mut world.sink.1.lines);
        lines.map(std::mem::take).unwrap_or_default()
    }

    /// Equal for equal battles, on every target.
    pub fn hash(&self) -> u64 {
        let (world, course) = self.parts();
        save::hash(&(&world.state, &world.sink.0, course))
    }

    /// The whole battle with its scenario.
    pub fn save(&self) -> Vec<u8> {
        let (World { state, sink: (tally, observer) }, course) = self.parts().clone();
        LIVE_BATTLE.save(&Saved { scenario: self.plan.clone(), state, tally, observer, course })
    }

    pub fn restore(saved: &[u8]) -> Result<Self, SaveError> {
        let is_sound = |Saved { scenario: plan, state, tally, observer, course }: &Saved| {
            let groups = &plan.cast.groups;
            plan.is_sound()
                && plan.could_reach(state, tally, course)
                && observer.sides.iter().eq(groups.iter().map(|group| &group.side))
                && observer.arrivals.iter().all(|arrival| arrival.group < groups.len())
        };
        LIVE_BATTLE.open(saved, |saved| {
            let Saved { scenario, state, tally, observer, course } = sound(saved, is_sound)?;
            Ok(Self::new(
                scenario,
                World { state: state.with_caches(), sink: (tally, observer) },
                course,
            ))
        })
    }
}
