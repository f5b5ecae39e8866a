//! What a fighter can be told to do, and why it may not.

use serde::{Deserialize, Serialize};

use super::{Axis, CorpseId, RoomId, State, World};
use crate::book::{AbilityId, Word};
use crate::definition::Slot;
use crate::fighter::{FighterId, Life};
use crate::{Sink, Vital};

/// A thing is named by its position in the [`Goods`](crate::fighter::Goods) that hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    Attack(FighterId),
    /// Stops all its attacks. Its enemies carry on, but it regenerates.
    Stop,
    /// Leaves a fight by one of the room's escapes.
    Flee,
    /// With no target, on the enemy with the highest threat, or on the ally who needs it most.
    Use {
        ability: AbilityId,
        target: Option<FighterId>,
    },
    Walk {
        to: RoomId,
        axis: Axis,
    },
    /// Wears it, or wields it in the first free hand.
    Equip(usize),
    Unequip(usize),
    /// From a corpse, or else from the floor.
    Take {
        from: Option<CorpseId>,
        thing: usize,
    },
    /// As many as it can carry, from a corpse or else from the floor.
    TakeCoins {
        from: Option<CorpseId>,
    },
    Drop(usize),
    Give {
        thing: usize,
        to: FighterId,
    },
    GiveCoins {
        currency: Word,
        count: u64,
        to: FighterId,
    },
    Eat(usize),
    Revive,
}

/// Why a command changed nothing, in words for the player who gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandProblem {
    #[error("You are not in the world.")]
    Gone,
    #[error("You cannot do that while you are dead.")]
    Dead,
    #[error("You are alive already.")]
    Alive,
    #[error("That is not here.")]
    NotHere,
    #[error("You are not fighting anyone: name a target.")]
    NoTarget,
    #[error("You cannot attack yourself.")]
    Oneself,
    #[error("The dead are past fighting.")]
    TargetDead,
    #[error("You cannot bring yourself to harm one so peaceful.")]
    Peaceful,
    #[error("That one stands outside all fighting.")]
    NoCombat,
    #[error("No fight can be started here.")]
    SafeRoom,
    #[error("You are in that fight already.")]
    AlreadyFighting,
    #[error("You are not fighting.")]
    NotFighting,
    #[error("There is nowhere to flee to.")]
    Cornered,
    #[error("That cannot be aimed at someone else.")]
    TakesNoTarget,
    #[error("You are in the middle of something else.")]
    Busy,
    #[error("You cannot do that again so soon.")]
    CoolingDown,
    #[error("You have too little {}.", ["health", "spell energy", "stamina"][*.0 as usize])]
    TooLow(Vital),
    #[error("You can neither wield nor wear that.")]
    NotEquipment,
    #[error("You are using that already.")]
    InUse,
    #[error("You are not using that.")]
    NotInUse,
    #[error("You must first free your {}.", .0.name())]
    SlotTaken(Slot),
    #[error("You cannot carry that much.")]
    TooHeavy,
    #[error("There is nobody like that to take it.")]
    NoTaker,
    #[error("That is more than they can carry.")]
    TooHeavyForThem,
    #[error("You do not have that many.")]
    TooFewCoins,
    #[error("There is no room left on the floor.")]
    FloorFull,
    #[error("You cannot eat that.")]
    NotFood,
}

impl State {
    /// It is in combat, someone in its room is fighting it, or damage over time is running on it.
    pub fn is_in_a_fight(&self, id: FighterId) -> bool {
        let mut others = self.room(self[id].room).occupants.iter();
        self[id].is_in_combat()
            || self[id].is_afflicted()
            || others.any(|&other| self[other].enemies.holds(self[id].body))
    }

    /// The permission check (M36).
    pub fn may_attack(&self, attacker: FighterId, target: FighterId) -> Result<(), CommandProblem> {
        let attacker = self.fighter(attacker).ok_or(CommandProblem::Gone)?;
        let target = self.fighter(target).filter(|target| target.room == attacker.room);
        let target = target.ok_or(CommandProblem::NotHere)?;
        let refusals = [
            (attacker.id == target.id, CommandProblem::Oneself),
            (attacker.life != Life::Alive, CommandProblem::Dead),
            (target.life != Life::Alive, CommandProblem::TargetDead),
            (target.is_peaceful, CommandProblem::Peaceful),
            (target.is_no_combat, CommandProblem::NoCombat),
            (self.room(attacker.room).is_no_combat, CommandProblem::SafeRoom),
        ];
        refusals.into_iter().find(|&(applies, _)| applies).map_or(Ok(()), |(_, why)| Err(why))
    }
}

impl<S: Sink> World<S> {
    /// Carries out a command now, or changes nothing.
    pub fn command(&mut self, id: FighterId, command: Command) -> Result<(), CommandProblem> {
        let fighter = self.fighter(id).ok_or(CommandProblem::Gone)?;
        let is_ghost = fighter.life == Life::Ghost;
        match command {
            Command::Revive if is_ghost => self.revive(id),
            Command::Revive => return Err(CommandProblem::Alive),
            Command::Walk { to, axis } => self.walk(id, to, axis)?,
            _ if is_ghost => return Err(CommandProblem::Dead),
            Command::Attack(target) => {
                self.may_attack(id, target)?;
                if self[id].enemies.holds(self[target].body) {
                    return Err(CommandProblem::AlreadyFighting);
                }
                self.engage(id, target);
            }
            Command::Use { ability, target } => self.begin_ability(id, ability, target)?,
            Command::Stop if fighter.is_in_combat() => self.stop_all_attacks(id),
            Command::Flee if self.is_in_a_fight(id) => self.flee(id)?,
            Command::Stop | Command::Flee => return Err(CommandProblem::NotFighting),
            Command::Give { thing, to } => self.hand_over(id, thing, to)?,
            Command::GiveCoins { currency, count, to } => self.pay(id, currency, count, to)?,
            Command::Equip(thing) => self.equip(id, thing)?,
            Command::Unequip(thing) => self.unequip(id, thing)?,
            Command::Take { from, thing } => self.take(id, from, thing)?,
            Command::TakeCoins { from } => self.take_coins(id, from)?,
            Command::Drop(thing) => self.drop_thing(id, thing)?,
            Command::Eat(thing) => self.eat(id, thing)?,
        }
        Ok(())
    }
}
