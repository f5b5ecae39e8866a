//! What players do with each other: groups, help in a fight, gifts and private words.

use std::collections::BTreeMap;

use warmath::mud::{Command, FighterId, Vital};

use super::Game;
use super::verbs::{VerbResult, first_word};
use super::views::plain;
use crate::outbox::Colour;

const LARGEST_GROUP: usize = 8;

/// A group is a party of the world's. It lasts while its members are logged in.
#[derive(Default)]
pub struct Groups {
    /// Who has last asked each player to join.
    invitations: BTreeMap<FighterId, FighterId>,
    /// How many there have been, which numbers the next.
    formed: u32,
}

impl Game {
    /// The player and the rest of their group, wherever they are.
    fn group_of(&self, player: FighterId) -> Vec<FighterId> {
        let party = self.world[player].party;
        let is_member =
            |&id: &FighterId| id == player || party != 0 && self.world[id].party == party;
        self.players.values().copied().filter(is_member).collect()
    }

    fn tell_group(&mut self, player: FighterId, text: &str) {
        for member in self.group_of(player).into_iter().filter(|&id| id != player) {
            self.world.sink.tell(member, Colour::CYAN, text);
        }
    }

    /// Another player, by their whole name.
    fn find_player(&self, player: FighterId, typed: &str) -> Result<FighterId, String> {
        let found = self.players.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
        match found {
            None if typed.is_empty() => Err("Whom?".into()),
            None => Err("No player of that name is in the arena.".into()),
            Some((_, &id)) if id == player => Err("That is you.".into()),
            Some((_, &id)) => Ok(id),
        }
    }

    pub(super) fn find_player_here(
        &self,
        player: FighterId,
        typed: &str,
    ) -> Result<FighterId, String> {
        let other = self.find_player(player, typed)?;
        let is_here = self.world[other].room == self.world[player].room;
        is_here.then_some(other).ok_or_else(|| format!("{} is not here.", self.world.name(other)))
    }

    /// Asks another to join, or accepts their invitation. Nobody is put in a group without asking for it.
    pub(super) fn group(&mut self, player: FighterId, typed: &str) -> VerbResult {
        if typed.is_empty() {
            return self.show_group(player);
        }
        let other = self.find_player(player, typed)?;
        let [name, others_name] = [player, other].map(|id| self.world.name(id).to_owned());
        let is_accepting = self.groups.invitations.get(&player) == Some(&other);
        let group = self.group_of(if is_accepting { other } else { player });
        if group.contains(&player) && group.contains(&other) {
            return Err(format!("{others_name} is in your group already."));
        }
        if group.len() >= LARGEST_GROUP {
            return Err(format!("A group has at most {LARGEST_GROUP} members."));
        }
        if !is_accepting {
            self.groups.invitations.insert(other, player);
            let invitation =
                format!("{name} asks you to join their group. Type `group {name}` to accept.");
            self.world.sink.tell(other, Colour::CYAN, &invitation);
            self.world.sink.tell(
                player,
                Colour::CYAN,
                &format!("You ask {others_name} to join your group."),
            );
            return Ok(());
        }
        self.groups.invitations.remove(&player);
        self.leave_group(player);
        if self.world[other].party == 0 {
            self.groups.formed += 1;
            self.world.set_party(other, self.groups.formed);
        }
        self.world.set_party(player, self.world[other].party);
        self.tell_group(player, &format!("{name} joins your group."));
        self.world.sink.tell(player, Colour::CYAN, &format!("You join {others_name}'s group."));
        Ok(())
    }

    /// The player's group, which is more than the player.
    fn real_group(&self, player: FighterId) -> Result<Vec<FighterId>, String> {
        let group = Some(self.group_of(player)).filter(|group| group.len() > 1);
        group.ok_or("You are in no group. `group NAME` asks someone to join you.".into())
    }

    fn show_group(&mut self, player: FighterId) -> VerbResult {
        let row = |id: FighterId| {
            let (member, name) = (&self.world[id], self.world.name(id));
            let place = &self.atlas.places[member.room.index()].name;
            plain(format!(
                "  {name} (level {}), {}: {place}",
                member.level,
                member.condition(Vital::Hp)
            ))
        };
        let rows = self.real_group(player)?.into_iter().map(row);
        let view = [(Colour::TITLE, "Your group".into())].into_iter().chain(rows).collect();
        self.show(player, view);
        Ok(())
    }

    pub(super) fn ungroup(&mut self, player: FighterId) -> VerbResult {
        self.real_group(player)?;
        self.leave_group(player);
        self.world.sink.tell(player, Colour::CYAN, "You leave your group.");
        Ok(())
    }

    /// Their invitations lapse too.
    pub(super) fn leave_group(&mut self, player: FighterId) {
        self.tell_group(player, &format!("{} leaves your group.", self.world.name(player)));
        self.world.set_party(player, 0);
        self.groups.invitations.retain(|&asked, &mut asker| asked != player && asker != player);
    }

    /// Attacks the foe of the player named, or of any member of the group.
    pub(super) fn assist(&self, player: FighterId, typed: &str) -> Result<Command, String> {
        let friends = match typed {
            "" => self.world.allies(player).map(|it| it.id).filter(|&id| id != player).collect(),
            _ => vec![self.find_player_here(player, typed)?],
        };
        let mut foes = friends.into_iter().filter_map(|friend| self.world.target_of(friend));
        let nobody = match typed {
            "" => "Nobody of your group is fighting here. `assist NAME` helps anyone.",
            _ => "They are not fighting.",
        };
        Ok(Command::Attack(foes.next().ok_or(nobody)?))
    }

    /// `THING to NAME` or `3 copper to NAME`. The `to` may be left out.
    pub(super) fn gift(&self, player: FighterId, typed: &str) -> Result<Command, String> {
        let typed = typed.to_lowercase();
        let (what, name) = typed.rsplit_once(' ').ok_or("Give what to whom?")?;
        let what = what.trim_end().strip_suffix(" to").unwrap_or(what);
        let to = self.find_player_here(player, name)?;
        let (count, coin) = first_word(what);
        let (coin, _) = first_word(coin);
        let mut piles = self.world[player].goods.coins.iter().map(|&(currency, _)| currency);
        match (count.parse(), piles.find(|&it| self.world.book()[it].eq_ignore_ascii_case(coin))) {
            (Ok(count), Some(currency)) => Ok(Command::GiveCoins { currency, count, to }),
            _ => {
                Ok(Command::Give { thing: self.carried(player, what, |it| it.slot.is_none())?, to })
            }
        }
    }

    pub(super) fn tell(&mut self, player: FighterId, typed: &str) -> VerbResult {
        let (name, text) = first_word(typed);
        let other = self.find_player(player, name)?;
        if text.is_empty() {
            return Err("Tell them what?".into());
        }
        let [name, others_name] = [player, other].map(|id| self.world.name(id).to_owned());
        if self.world.sink.sessions.get(&other).is_none_or(|it| it.outbox.is_closed()) {
            return Err(format!("{others_name} has lost their connection, and cannot hear you."));
        }
        self.world.sink.tell(other, Colour::CYAN, &format!("{name} tells you: {text}"));
        self.world.sink.tell(player, Colour::CYAN, &format!("You tell {others_name}: {text}"));
        Ok(())
    }

    pub(super) fn group_tell(&mut self, player: FighterId, text: &str) -> VerbResult {
        self.real_group(player)?;
        if text.is_empty() {
            return Err("Tell them what?".into());
        }
        self.tell_group(player, &format!("{} tells the group: {text}", self.world.name(player)));
        self.world.sink.tell(player, Colour::CYAN, &format!("You tell the group: {text}"));
        Ok(())
    }
}
