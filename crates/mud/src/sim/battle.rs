//! Directs one battle: it spawns fighters, gives the idle an enemy, calls rests and declares the end.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use warmath_core::dice::{Dice, Stream};
use warmath_core::save::{self, SaveError, sound};
use warmath_core::{BattleId, Draw, Ending, Losses, Outcome, Real};

use super::Skirmish;
use super::document::Tactics;
use super::tally::{GroupTally, Tally};
use crate::book::{Book, HitFigures};
use crate::definition::{OverTime, Target};
use crate::fighter::Fighter;
use crate::world::Spawn;
use crate::{Axis, FighterId, Room, RoomId, Sink, State, Vital, World, formulas, stored};

/// Seconds between looks at whether anyone can still hit anyone.
const REVIEW: f64 = 120.0;

/// One battle of a [`Skirmish`], part-way through.
#[derive(Clone, Debug)]
pub struct Battle<'a, S = ()> {
    pub(super) plan: &'a Skirmish,
    pub(super) world: World<(Tally, S)>,
    pub(super) course: Progress,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    pub room: RoomId,
    pub ranks: Vec<SideState>,
    /// The sides, in the order in which they engage.
    pub order: Vec<usize>,
    /// When this fight or rest began.
    since: f64,
    /// When the director next looks, if nothing calls it sooner.
    pub next_look: f64,
    /// Seconds spent in fights that were won.
    pub fighting: f64,
    /// The fighting is over, and only damage over time has yet to run its course.
    #[serde(default)]
    is_aftermath: bool,
    pub ending: Option<Ending>,
}

/// The living fighters of one side.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SideState {
    /// Those in the room of the fight.
    pub standing: Vec<FighterId>,
    #[serde(default)]
    pub fled: Vec<FighterId>,
    pub spawned: u32,
    /// Enemies handed out so far.
    turns: u64,
}

impl SideState {
    pub fn survivors(&self) -> impl Iterator<Item = FighterId> {
        self.standing.iter().chain(&self.fled).copied()
    }
}

#[derive(Serialize, Deserialize)]
struct Saved {
    /// The [`Skirmish::signature`] of its scenario.
    owner: u64,
    state: State,
    tally: Tally,
    course: Progress,
}

impl Skirmish {
    /// Tells its battles from those of other scenarios. Saves hold it, so what goes into it is fixed.
    fn signature(&self) -> u64 {
        let squads = self.squads.iter().map(|it| (it.side, it.kind, it.count, it.level));
        let teams = self.teams.iter().map(|it| (it.tactics as u32, &it.squads, it.size));
        let series = self.series.map(|(side, it)| (side, it.rest, it.until, it.pack));
        save::hash(&(squads.collect::<Vec<_>>(), teams.collect::<Vec<_>>(), series))
    }
}

impl<'a> Battle<'a> {
    /// Undoes [`Battle::save`], given the scenario that the battle belongs to.
    pub fn restore(plan: &'a Skirmish, saved: &[u8]) -> Result<Self, SaveError> {
        let battle = stored::BATTLE.open(saved, |saved: Saved| {
            if saved.owner != plan.signature() {
                return Ok(None);
            }
            let is_sound = |it: &Saved| plan.could_reach(&it.state, &it.tally, &it.course);
            let Saved { state, tally, course, .. } = sound(saved, is_sound)?;
            Ok(Some(Self {
                plan,
                world: World { state: state.with_caches(), sink: (tally, ()) },
                course,
            }))
        })?;
        battle.ok_or(SaveError::WrongKind("battle of this scenario"))
    }

    /// Plays each battle to its end.
    pub(super) fn play_all(
        plan: &'a Skirmish,
        ids: impl Iterator<Item = BattleId>,
        record: &mut dyn FnMut(u64, &Outcome),
    ) {
        // A copy of its own, so that threads do not contend for the count of one `Arc`.
        let book = Arc::new(Book::clone(&plan.book));
        let mut battle = Self::not_started(plan, book, ());
        battle.world.state.is_outcome_only = true;
        let mut outcome = Outcome::blank(&plan.cast);
        for id in ids {
            battle.begin(id);
            while battle.step() {}
            battle.sum_up(&mut outcome);
            record(id.index, &outcome);
        }
    }
}

impl<'a, S: Sink> Battle<'a, S> {
    pub(super) fn new(plan: &'a Skirmish, book: Arc<Book>, id: BattleId, sink: S) -> Self {
        let mut battle = Self::not_started(plan, book, sink);
        battle.begin(id);
        battle
    }

    fn not_started(plan: &'a Skirmish, book: Arc<Book>, sink: S) -> Self {
        let tally =
            Tally { groups: vec![GroupTally::default(); plan.squads.len()], ..Tally::default() };
        let mut world = World::new(book, 0, (tally, sink));
        let [room, refuge] = [(); 2].map(|()| world.add_room(Room::simulated()));
        world.set_escapes(room, vec![(refuge, Axis::NorthSouth)]);
        let ranks = vec![SideState::default(); plan.teams.len()];
        let course = Progress { room, ranks, ..Progress::default() };
        Self { plan, world, course }
    }

    /// Starts afresh, in the memory of the battle before.
    fn begin(&mut self, id: BattleId) {
        let (plan, course) = (self.plan, &mut self.course);
        self.world.state.reset(id);
        self.world.sink.0.clear();
        for rank in &mut course.ranks {
            rank.standing.clear();
            rank.fled.clear();
            (rank.spawned, rank.turns) = (0, 0);
        }
        course.order.clear();
        course.order.extend(0..plan.teams.len());
        Stream::new(id, u64::MAX, 0).shuffle(&mut course.order);
        course.order.sort_by_key(|&side| Some(side) != plan.aggressor);
        (course.fighting, course.is_aftermath, course.ending) = (0.0, false, None);
        self.begin_fight();
    }

    pub fn state(&self) -> &State {
        &self.world
    }

    /// Hits and misses so far.
    pub fn swings(&self) -> u64 {
        self.world.sink.0.swings
    }

    pub fn save(&self) -> Vec<u8> {
        let (state, tally) = (self.state().clone(), self.world.sink.0.clone());
        let (owner, course) = (self.plan.signature(), self.course.clone());
        stored::BATTLE.save(&Saved { owner, state, tally, course })
    }

    /// Equal for equal battles, on every target.
    pub fn hash(&self) -> u64 {
        save::hash(&(self.state(), &self.world.sink.0, &self.course))
    }

    /// Plays the next thing that is due. False once the battle is over.
    #[inline]
    pub fn step(&mut self) -> bool {
        if self.course.ending.is_some() {
            return false;
        }
        if self.world.next_due().is_some_and(|due| due <= self.course.next_look) {
            self.world.step();
            if self.world.sink.0.needs_attention {
                self.attend();
            }
        } else {
            self.look();
        }
        true
    }

    /// `None` until the battle is over.
    pub fn outcome(&self) -> Option<Outcome> {
        let mut outcome = self.course.ending.map(|_| Outcome::blank(&self.plan.cast))?;
        self.sum_up(&mut outcome);
        Some(outcome)
    }

    fn begin_fight(&mut self) {
        let (plan, now) = (self.plan, self.world.now());
        self.world.sink.0.is_resting = false;
        self.course.since = now;
        self.course.next_look = now + REVIEW.lesser(plan.book.settings.time_limit);
        for side in 0..plan.teams.len() {
            let pack = plan.series.filter(|_| plan.is_series(side)).map(|(_, series)| series.pack);
            self.reinforce(side, pack.unwrap_or(u32::MAX));
        }
        for turn in 0..plan.teams.len() {
            let side = self.course.order[turn];
            for index in 0..self.course.ranks[side].standing.len() {
                self.find_enemy(self.course.ranks[side].standing[index]);
            }
        }
        self.end_if_exhausted();
    }

    /// Brings in up to `most` more of a side's fighters.
    fn reinforce(&mut self, side: usize, most: u32) {
        let (plan, room, rank) = (self.plan, self.course.room, &mut self.course.ranks[side]);
        let wanted = rank.spawned.saturating_add(most);
        for (position, (group, squad)) in plan.squads_of(side).enumerate() {
            while rank.spawned < wanted && self.world.sink.0.groups[group].spawned < squad.count {
                let member = self.world.sink.0.groups[group].spawned;
                let owner = Stream::owner(side, position, member as usize);
                let (kind, level, tag) = (squad.kind, squad.level, group as u32);
                let id = self.world.admit(Spawn { kind, room, owner, level, tag });
                let fighter = &mut self.world.state[id];
                fighter.has_habits = !plan.book[kind].abilities.is_empty();
                fighter.party = side as u32 + 1;
                if self.world.is_outcome_only {
                    self.world.state[id].defer_training();
                }
                self.world.start_heart(id);
                self.world.announce(id);
                let level = self.world[id].level;
                let deeds = &mut self.world.sink.0.groups[group];
                deeds.spawned += 1;
                deeds.highest_level = deeds.highest_level.greater(level);
                rank.standing.push(id);
                rank.spawned += 1;
            }
        }
    }

    fn side_of(&self, id: FighterId) -> usize {
        self.plan.squads[self.world[id].tag as usize].side
    }

    /// Sets a fighter on an enemy, by its side's tactics, unless it has one.
    fn find_enemy(&mut self, id: FighterId) {
        if self.world.fighter(id).is_none_or(|it| it.is_in_combat() || it.room != self.course.room)
        {
            return;
        }
        let (side, Progress { order, ranks, .. }) = (self.side_of(id), &self.course);
        let after_own = order.iter().cycle().skip_while(|&&other| other != side).skip(1);
        let rivals = after_own.take(order.len() - 1).map(|&other| &ranks[other].standing);
        let count = rivals.clone().map(Vec::len).sum::<usize>().max(1);
        let turn = match self.plan.teams[side].tactics {
            Tactics::Spread => (ranks[side].turns % count as u64) as usize,
            Tactics::FocusFire => 0,
        };
        if let Some(&enemy) = rivals.flatten().nth(turn) {
            self.course.ranks[side].turns += 1;
            self.world.engage(id, enemy);
        }
    }

    #[cold]
    pub(super) fn attend(&mut self) {
        while let Some(id) = self.world.sink.0.fled.pop() {
            let side = self.side_of(id);
            id.strike_from(&mut self.course.ranks[side].standing);
            self.course.ranks[side].fled.push(id);
            self.world.stop_all_attacks(id);
        }
        while let Some(id) = self.world.sink.0.fallen.pop() {
            let (side, room) = (self.side_of(id), self.world[id].room);
            let rank = &mut self.course.ranks[side];
            id.strike_from(if room == self.course.room {
                &mut rank.standing
            } else {
                &mut rank.fled
            });
            self.world.remove(id);
            self.world.clear_corpses(room);
        }
        self.end_if_won();
        while let Some(id) = self.world.sink.0.idle.pop() {
            self.find_enemy(id);
        }
        self.world.sink.0.needs_attention = false;
        if self.world.sink.0.is_resting {
            if self.is_rested() {
                self.begin_fight();
            }
        } else {
            self.end_if_exhausted();
        }
    }

    fn end_if_won(&mut self) {
        let (plan, course, now) = (self.plan, &mut self.course, self.world.now());
        let is_left = |&side: &usize| !course.ranks[side].standing.is_empty();
        let mut left = (0..plan.teams.len()).filter(is_left);
        let (winner, None) = (left.next(), left.next()) else { return };
        let is_resting = std::mem::take(&mut self.world.sink.0.is_resting);
        if !(is_resting || course.is_aftermath) && winner.is_some_and(|side| !plan.is_series(side))
        {
            course.fighting += now - course.since;
        }
        let to_come =
            plan.series.filter(|&(side, _)| course.ranks[side].spawned < plan.teams[side].size);
        match (winner, to_come) {
            (Some(side), Some((serial, series))) if side != serial => {
                self.world.sink.0.is_resting = true;
                if !is_resting {
                    (course.since, course.next_look) = (now, now + series.rest);
                    self.rally(side);
                }
            }
            _ if self.world.fighters().any(Fighter::is_afflicted) => {
                (course.is_aftermath, course.next_look) = (true, now + 2.0 * OverTime::LONGEST);
            }
            (Some(side), _) | (None, Some((side, _))) => {
                course.ending = Some(Ending::Victory(side))
            }
            (None, None) => course.ending = Some(Ending::Draw(Draw::AllFell)),
        }
    }

    /// Those of a side who fled come back, to rest with the others.
    fn rally(&mut self, side: usize) {
        while let Some(id) = self.course.ranks[side].fled.pop() {
            self.world.teleport(id, self.course.room);
            self.course.ranks[side].standing.push(id);
        }
    }

    fn standing(&self) -> impl Iterator<Item = &Fighter> {
        self.course.ranks.iter().flat_map(|rank| &rank.standing).map(|&id| &self.world[id])
    }

    fn is_rested(&self) -> bool {
        let has = |fighter: &Fighter, percent: f64| {
            [Vital::Hp, Vital::Mp]
                .map(|vital| fighter.vitals[vital as usize])
                .iter()
                .all(|pool| pool.current * 100.0 >= pool.base * percent)
        };
        let until = self.plan.series.and_then(|(_, series)| series.until);
        until.is_some_and(|percent| self.standing().all(|fighter| has(fighter, percent)))
    }

    /// It can still lose or take health other than by a swing: over time, or by an ability that it can pay for.
    fn has_other_harm(&self, fighter: &Fighter) -> bool {
        let book = &self.plan.book;
        let mut harmful =
            book[fighter.kind].abilities.iter().filter(|&&it| book[it].target == Target::Enemy);
        fighter.is_afflicted()
            || fighter.wind_up.is_some_and(|it| book[it.ability].target == Target::Enemy)
            || harmful.any(|&it| self.world.can_pay(fighter.id, it).is_ok())
    }

    fn end_if_exhausted(&mut self) {
        if self.course.is_aftermath {
            return;
        }
        let is_spent =
            |it: &Fighter| it.is_exhausted(&self.plan.book.settings) && !self.has_other_harm(it);
        if self.course.ending.is_none() && self.standing().all(is_spent) {
            self.course.ending = Some(Ending::Draw(Draw::Exhaustion));
        }
    }

    /// It will never land a blow on an enemy that it has, and no boon is about to change that.
    fn is_harmless(&self, fighter: &Fighter) -> bool {
        let (book, settings) = (&self.plan.book, &self.plan.book.settings);
        // A mob that never tires would otherwise swing until the time limit at a foe whom it cannot hurt.
        let is_tireless = settings.is_later() && !fighter.is_player;
        let has_procs = fighter.gear.main.weapon.is_some() || !book[fighter.kind].procs.is_empty();
        let can_hit = |enemy| {
            [Some(fighter.gear.main), fighter.gear.off_hand].into_iter().flatten().any(|attack| {
                let route = HitFigures::melee(attack.skill);
                let taken =
                    formulas::taken(book, (fighter, enemy), 1.0, attack.damage_type, &mut ());
                formulas::hit_chance(book, fighter, enemy, route, &mut ()) > 0.0
                    && (taken > 0.0 || has_procs || !is_tireless)
            })
        };
        let mut enemies = fighter.enemies.iter().map(|foe| self.world.fighter(foe.id));
        let is_stuck = fighter.is_exhausted(settings)
            || enemies.all(|enemy| enemy.is_some_and(|enemy| !can_hit(enemy)));
        is_stuck
            && !self.has_other_harm(fighter)
            && fighter.boons.held.iter().all(|held| held.expiry().is_none())
    }

    #[cold]
    fn look(&mut self) {
        let now = self.course.next_look;
        self.world.run_until(now);
        let limit = self.course.since + self.plan.book.settings.time_limit;
        if self.world.sink.0.is_resting {
            self.begin_fight();
        } else if now >= limit {
            self.course.ending = Some(Ending::Draw(Draw::TimeLimit));
        } else if self.standing().all(|fighter| self.is_harmless(fighter)) {
            self.course.ending = Some(Ending::Draw(Draw::CannotHurt));
        } else {
            self.course.next_look = limit.lesser(now + REVIEW);
        }
    }

    /// Fills in an outcome of the right shape.
    pub(super) fn sum_up(&self, outcome: &mut Outcome) {
        let (plan, deeds) = (self.plan, &self.world.sink.0.groups);
        let share = |fighter: &Fighter| fighter.vital(Vital::Hp) / fighter.vitals[0].base;
        outcome.ending = self.course.ending.unwrap_or(Ending::Draw(Draw::TimeLimit));
        outcome.duration = self.world.now();
        for ((losses, squad), deeds) in outcome.groups.iter_mut().zip(&plan.squads).zip(deeds) {
            let GroupTally { damage_dealt, kills, spawned, .. } = *deeds;
            let survivors = squad.count - spawned;
            let health = f64::from(survivors) * share(&plan.book[squad.kind].model);
            *losses = Losses { survivors, health, damage_dealt, kills };
        }
        for fighter in
            self.course.ranks.iter().flat_map(SideState::survivors).map(|id| &self.world[id])
        {
            let losses = &mut outcome.groups[fighter.tag as usize];
            losses.survivors += 1;
            losses.health += share(fighter);
        }
        for (metric, &(side, measure)) in outcome.metrics.iter_mut().zip(&plan.measures) {
            *metric = measure.take(self, side);
        }
        outcome.stratum = plan.strata.index(deeds);
    }
}
