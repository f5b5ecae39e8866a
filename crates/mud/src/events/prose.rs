//! Events in words, fitted to each reader (M100).
//!
//! In a template, `A` is who acts and `D` who is acted on. `{A}` is a name or "you", `{A's}` its
//! possessive, and `{A their}` a pronoun. `{hit|hits}` agrees with A, and `{D reel|reels}` with D.
//! `{it}` is the weapon or whatever else the event is about.

use warmath_core::dice::mix;

use super::{Blow, Event, ItemAction, blows};
use crate::definition::Target;
use crate::fighter::Gender;
use crate::formulas::message_tier;
use crate::{Corpse, FighterId, RoomId, State};

/// The kind of a message, by which a host may colour or filter it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageKind {
    Hit,
    Miss,
    Engage,
    Cast,
    Death,
    Growth,
    Plain,
}

impl MessageKind {
    pub fn word(self) -> &'static str {
        ["hit", "miss", "engage", "cast", "death", "growth", "note"][self as usize]
    }
}

/// An event ready to be put to its readers.
#[derive(Clone, Debug, PartialEq)]
pub struct Narration {
    pub tone: MessageKind,
    pub room: RoomId,
    pub actor: Option<FighterId>,
    pub target: Option<FighterId>,
    /// It is for the actor alone, and not for the whole room.
    pub is_private: bool,
    template: &'static str,
    subject: String,
}

/// "corpse of Tess", but "wolf corpse".
fn corpse(name: &str) -> String {
    if name.starts_with(char::is_uppercase) {
        format!("corpse of {name}")
    } else {
        format!("{name} corpse")
    }
}

impl Narration {
    /// `None` for an event that has no words.
    pub fn of(state: &State, event: Event) -> Option<Self> {
        let book = state.book();
        let by = |actor: FighterId, tone, template| Self {
            tone,
            room: state[actor].room,
            actor: Some(actor),
            target: None,
            is_private: false,
            template,
            subject: String::new(),
        };
        let in_room = |room, template| Self {
            tone: MessageKind::Plain,
            room,
            actor: None,
            target: None,
            is_private: false,
            template,
            subject: String::new(),
        };
        Some(match event {
            Event::Struck(blow) | Event::Missed(blow) => {
                let tone = if matches!(event, Event::Struck(_)) {
                    MessageKind::Hit
                } else {
                    MessageKind::Miss
                };
                let attacker = &state[blow.attacker];
                let weapon = attacker.wielded(blow.attack).map(|item| &book[item].name);
                by(blow.attacker, tone, blow_template(state, blow))
                    .on(blow.defender)
                    .about(weapon.unwrap_or(&book[attacker.natural_name]))
            }
            Event::Engaged { attacker, defender } => {
                by(attacker, MessageKind::Engage, "{A} {attack|attacks} {D}!").on(defender)
            }
            Event::Angered { mob, enemy } => by(
                mob,
                MessageKind::Engage,
                "{A} {remember|remembers} {D}, and {fly|flies} into a rage!",
            )
            .on(enemy),
            Event::Exhausted { fighter } => {
                by(fighter, MessageKind::Plain, "{A} {are|is} too exhausted to swing.").private()
            }
            Event::CombatEnded { fighter } => {
                by(fighter, MessageKind::Plain, "{A} {are|is} no longer fighting.").private()
            }
            Event::ProcFired { attacker, defender, weapon, proc, hit } => {
                let (tone, template) = match hit {
                    true => (MessageKind::Hit, "The {it} catches {D}."),
                    false => (MessageKind::Miss, "{D} {D escape|escapes} the {it}."),
                };
                let subject = format!("{}'s {}", book[weapon].name, book[proc]);
                by(attacker, tone, template).on(defender).about(subject)
            }
            Event::MobProcFired { attacker, defender, proc, hit } => {
                let (tone, template) = match hit {
                    true => (MessageKind::Hit, "{A's} {it} catches {D}."),
                    false => (MessageKind::Miss, "{D} {D escape|escapes} {A's} {it}."),
                };
                by(attacker, tone, template).on(defender).about(&book[proc])
            }
            Event::AbilityBegun { user, target, ability } => {
                let template = match book[ability].target {
                    _ if target == user => "{A} {ready|readies} {A their} {it}.",
                    Target::Enemy => "{A} {ready|readies} {A their} {it} against {D}.",
                    _ => "{A} {ready|readies} {A their} {it} for {D}.",
                };
                by(user, MessageKind::Cast, template).on(target).about(&book[ability].name)
            }
            Event::AbilityEnded { user, target, ability, hit } => {
                let (tone, template) = match (hit, book[ability].effect.is_blow()) {
                    (true, true) => {
                        (MessageKind::Hit, "{A} {strike|strikes} {D} with {A their} {it}.")
                    }
                    (true, false) => (MessageKind::Hit, "{A's} {it} takes hold of {D}."),
                    (false, _) => (MessageKind::Miss, "{D} {D avoid|avoids} {A's} {it}."),
                };
                by(user, tone, template).on(target).about(&book[ability].name)
            }
            Event::Aided { user, target, ability, healed } => {
                let template = match (target == user, healed > 0.0) {
                    (true, true) => "{A} {recover|recovers} health with {A their} {it}.",
                    (true, false) => "{A} {draw|draws} on {A their} {it}.",
                    (false, true) => "{A} {heal|heals} {D} with {A their} {it}.",
                    (false, false) => "{A} {aid|aids} {D} with {A their} {it}.",
                };
                by(user, MessageKind::Growth, template).on(target).about(&book[ability].name)
            }
            Event::Ticked { fighter, name, change, .. } if change != 0.0 => {
                let (tone, template) = match change < 0.0 {
                    true => (MessageKind::Hit, "{D} {D suffer|suffers} from the {it}."),
                    false => {
                        (MessageKind::Growth, "{D} {D recover|recovers} health from the {it}.")
                    }
                };
                Self { tone, ..in_room(state[fighter].room, template) }
                    .on(fighter)
                    .about(&book[name])
            }
            Event::Fled { fighter } => by(fighter, MessageKind::Engage, "{A} {flee|flees}!"),
            Event::FailedToFlee { fighter } => {
                by(fighter, MessageKind::Miss, "{A} {try|tries} to flee, but cannot get away.")
            }
            Event::Gave { giver, taker, item } => {
                by(giver, MessageKind::Plain, "{A} {give|gives} {D} the {it}.")
                    .on(taker)
                    .about(&book[item].name)
            }
            Event::GaveCoins { giver, taker, currency, count } => {
                by(giver, MessageKind::Plain, "{A} {give|gives} {D} {it}.")
                    .on(taker)
                    .about(format!("{count} {}", book[currency]))
            }
            Event::AbilityLost { user, ability } => {
                by(user, MessageKind::Plain, "{A} {waste|wastes} {A their} {it}.")
                    .about(&book[ability].name)
                    .private()
            }
            Event::SkillLearned { fighter, skill } => {
                by(fighter, MessageKind::Growth, "{A} {learn|learns} the skill {it}.")
                    .about(&book[skill].path)
                    .private()
            }
            Event::SkillRose { fighter, skill } => {
                by(fighter, MessageKind::Growth, "{A} {get|gets} better at {it}.")
                    .about(&book[skill].path)
                    .private()
            }
            Event::CharmExpired { fighter, charm } => {
                by(fighter, MessageKind::Plain, "{A} {feel|feels} {it} wear off.")
                    .about(&book[charm.name])
                    .private()
            }
            Event::Released { staff, .. } => {
                by(staff, MessageKind::Plain, "{A} {are|is} back in {A their} own body.").private()
            }
            Event::Died { fighter, .. } => {
                by(fighter, MessageKind::Death, "{A} {fall|falls} dead.")
            }
            Event::BecameGhost { fighter } => {
                by(fighter, MessageKind::Plain, "{A} {rise|rises} as a ghost.")
            }
            Event::Revived { fighter } => {
                by(fighter, MessageKind::Growth, "{A} {draw|draws} breath again.")
            }
            Event::Earned { fighter, xp } => {
                let template = match xp < 0 {
                    true => "{A} {lose|loses} {it} experience.",
                    false => "{A} {gain|gains} {it} experience.",
                };
                by(fighter, MessageKind::Growth, template).about(xp.unsigned_abs()).private()
            }
            Event::Advanced { fighter, level } => {
                by(fighter, MessageKind::Growth, "{A} {advance|advances} to level {it}!")
                    .about(level)
            }
            Event::Handled { fighter, item, how } => {
                by(fighter, MessageKind::Plain, item_action_template(how)).about(&book[item].name)
            }
            Event::TookCoins { fighter, currency, count } => {
                by(fighter, MessageKind::Plain, "{A} {take|takes} {it}.")
                    .about(format!("{count} {}", book[currency]))
            }
            Event::CorpseDecayed { room, name, stage } => {
                let stage = Corpse::STAGES[usize::from(stage)];
                in_room(room, "The {it}.").about(format!("{} is now {stage}", corpse(&book[name])))
            }
            Event::CorpseVanished { room, name } => {
                in_room(room, "The {it} crumbles to dust.").about(corpse(&book[name]))
            }
            _ => return None,
        })
    }

    fn on(self, target: FighterId) -> Self {
        Self { target: Some(target).filter(|&target| Some(target) != self.actor), ..self }
    }

    fn about(self, subject: impl ToString) -> Self {
        Self { subject: subject.to_string(), ..self }
    }

    fn private(self) -> Self {
        Self { is_private: true, ..self }
    }

    /// As `reader` is told it; as the room is, if that is `None` or a bystander.
    pub fn render(&self, state: &State, reader: Option<FighterId>) -> String {
        self.render_with(state, reader, |id| title(state, id))
    }

    /// The same, with the caller's own names for the fighters.
    pub fn render_with(
        &self,
        state: &State,
        reader: Option<FighterId>,
        name: impl Fn(FighterId) -> String,
    ) -> String {
        let mut parts = self.template.split('{');
        let mut text = String::from(parts.next().unwrap_or_default());
        for (mark, rest) in parts.filter_map(|part| part.split_once('}')) {
            let (who, form) = match mark.strip_prefix('D') {
                Some(form) => (self.target, form),
                None => (self.actor, mark.strip_prefix('A').unwrap_or(mark)),
            };
            match (who, who == reader, form.trim_start()) {
                (_, _, "it") | (None, ..) => text += &self.subject,
                (_, true, "") => text += "you",
                (_, true, "'s" | "their") => text += "your",
                (Some(who), _, form @ ("" | "'s")) => text.extend([&name(who), form]),
                (Some(who), _, "their") => text += possessive(state[who].gender),
                (_, is_reader, verbs) => text.extend(verbs.split('|').nth(usize::from(!is_reader))),
            }
            text += rest;
        }
        capitalized(&text)
    }
}

/// A player's name, or a mob's with "the" unless it is a proper name.
pub fn title(state: &State, id: FighterId) -> String {
    let name = state.name(id);
    let is_proper = state[id].is_player || name.starts_with(char::is_uppercase);
    if is_proper { name.into() } else { format!("the {name}") }
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    let mut first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    first.push_str(letters.as_str());
    first
}

fn possessive(gender: Gender) -> &'static str {
    ["his", "her", "its", "their"][gender as usize]
}

/// The pick comes from the moment and not from a fighter's dice, so telling a battle cannot change it.
fn blow_template(state: &State, blow: Blow) -> &'static str {
    let choices = blows::templates(&state.book[blow.attack.damage_type], message_tier(blow.raw));
    let pick = mix(state.now().to_bits() ^ blow.raw.to_bits() ^ u64::from(blow.attacker.slot));
    choices[(pick % choices.len() as u64) as usize]
}

fn item_action_template(how: ItemAction) -> &'static str {
    match how {
        ItemAction::Wield => "{A} {wield|wields} the {it}.",
        ItemAction::Wear => "{A} {put|puts} on the {it}.",
        ItemAction::Remove => "{A} {put|puts} away the {it}.",
        ItemAction::Take => "{A} {take|takes} the {it}.",
        ItemAction::Drop => "{A} {drop|drops} the {it}.",
        ItemAction::Eat => "{A} {take|takes} a bite of the {it}.",
    }
}
