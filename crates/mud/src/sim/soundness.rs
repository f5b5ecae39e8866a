//! What the director takes for granted of a scenario and a battle, checked when they come from a save.

use warmath_core::save::Place::{Field, Length};
use warmath_core::save::all_numbers;
use warmath_core::{Checker, Path};

use super::battle::{Progress, SideState};
use super::tally::Tally;
use super::{MOST_FIGHTERS, MOST_SIDES, Skirmish};
use crate::State;

impl Skirmish {
    pub(crate) fn is_sound(&self) -> bool {
        let (sides, groups) = (self.teams.len(), self.squads.len());
        let mut checker = Checker::default();
        self.series.iter().for_each(|(_, series)| series.check(&Path::default(), &mut checker));
        let is_allowed = |place, number: f64| match place {
            Field("Skirmish", "aggressor" | "series" | "measures") | Field("Squad", "side") => {
                number < sides as f64
            }
            Field("Split", "group") => number < groups as f64,
            Field("Split", _) => (1.0..=1e9).contains(&number),
            _ => self.book.allows(place, number),
        };
        let is_mustered = |(side, team): (usize, &super::Team)| {
            let own = (0..groups).filter(|&group| self.squads[group].side == side);
            own.clone().eq(team.squads.clone())
                && self.squads.get(team.squads.clone()).is_some()
                && own.map(|group| self.squads[group].count).sum::<u32>() == team.size
        };
        checker.verdict().is_ok()
            && (2..=MOST_SIDES).contains(&sides)
            && self.squads.iter().map(|it| u64::from(it.count)).sum::<u64>() <= MOST_FIGHTERS
            && self.book.is_sound()
            && self.cast.is_sound()
            && (self.cast.sides.len(), self.cast.groups.len()) == (sides, groups)
            && all_numbers(self, is_allowed)
            && self.teams.iter().enumerate().all(is_mustered)
    }

    /// Whether these could be the parts of one of its battles.
    pub(super) fn could_reach(&self, state: &State, tally: &Tally, course: &Progress) -> bool {
        let (sides, groups) = (self.teams.len(), self.squads.len());
        let is_allowed = |place, number: f64| match place {
            Length("Progress", "ranks") => number == sides as f64,
            Length("Tally", "groups") => number == groups as f64,
            Field("Ending", "victory") => number < sides as f64,
            Field("GroupTally", "kills" | "mobs_killed") => number <= MOST_FIGHTERS as f64,
            Field("Progress", "since") => number <= state.now(),
            Field("Progress", "next_look") => number >= state.now() && number.is_finite(),
            _ => state.allows(place, number),
        };
        let mut order = course.order.clone();
        order.sort_unstable();
        let mut living: Vec<_> = course.ranks.iter().flat_map(SideState::survivors).collect();
        living.sort_unstable();
        let is_of_a_group = |it: &crate::Fighter| {
            let mut tags = it.lingering.iter().map(|effect| effect.source_tag).chain([it.tag]);
            tags.all(|tag| (tag as usize) < groups)
        };
        state.is_sound()
            && ["KindId", "AbilityId", "SkillId"]
                .iter()
                .all(|id| state.book().count_of(id) == self.book.count_of(id))
            && all_numbers(&(tally, course), is_allowed)
            && state.escapes_lead_away(course.room)
            && order.into_iter().eq(0..sides)
            && state.fighters().all(is_of_a_group)
            && tally.groups.iter().zip(&self.squads).all(|(deeds, it)| deeds.spawned <= it.count)
            && tally.fallen.is_empty()
            && tally.fled.is_empty()
            && living.is_sorted_by(|a, b| a < b)
            && course.ranks.iter().enumerate().all(|(side, rank)| {
                let is_own = |it: &crate::Fighter| self.squads[it.tag as usize].side == side;
                rank.survivors().all(|id| state.fighter(id).is_some_and(is_own))
                    && rank.standing.iter().all(|&id| state[id].room == course.room)
                    && rank.fled.iter().all(|&id| state[id].room != course.room)
            })
    }
}
