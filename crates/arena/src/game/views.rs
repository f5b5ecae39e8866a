//! What players see when they look.

use warmath::mud::book::Book;
use warmath::mud::events::prose::{capitalized, title};
use warmath::mud::fighter::{CAPACITY, Fighter, Goods, Life, Thing};
use warmath::mud::{Corpse, FighterId, State, Vital};

use crate::atlas::{Atlas, Place};
use crate::outbox::Colour;

pub type View = Vec<(Colour, String)>;

/// A crowd, or a heap, is cut short after this many lines.
const MOST_LISTED: usize = 30;

pub fn plain(text: impl Into<String>) -> (Colour, String) {
    (Colour::PLAIN, text.into())
}

fn paragraphs(text: &str) -> impl Iterator<Item = (Colour, String)> {
    text.lines().map(plain)
}

fn cut_short(mut lines: impl ExactSizeIterator<Item = (Colour, String)>) -> View {
    let mut view: View = lines.by_ref().take(MOST_LISTED).collect();
    view.extend((lines.len() > 0).then(|| (Colour::DIM, format!("...and {} more.", lines.len()))));
    view
}

pub fn room(state: &State, atlas: &Atlas, viewer: FighterId) -> View {
    let (room, book) = (state.room(state[viewer].room), state.book());
    let place = &atlas.places[state[viewer].room.index()];
    let mut view = vec![(Colour::TITLE, place.name.clone())];
    view.extend(paragraphs(&place.description));
    view.push((Colour::GREEN, exits(place)));
    let mut others: Vec<_> = room.occupants.iter().filter(|&&id| id != viewer).collect();
    others.sort_by_key(|&&id| state[id].is_player);
    view.extend(cut_short(others.into_iter().map(|&id| (Colour::YELLOW, presence(state, id)))));
    view.extend(cut_short(room.corpses.iter().rev().map(|it| plain(corpse_title(book, it) + "."))));
    if !room.floor.is_empty() {
        view.push(plain(format!("On the floor: {}.", list(book, &room.floor))));
    }
    view
}

pub fn exits(place: &Place) -> String {
    let exits: Vec<_> = place.exits.iter().map(|(direction, _)| direction.as_str()).collect();
    format!("Exits: {}.", if exits.is_empty() { "none".into() } else { exits.join(", ") })
}

fn presence(state: &State, id: FighterId) -> String {
    let fighter = &state[id];
    let short = state.book()[fighter.kind].short.as_deref().filter(|_| !fighter.is_player);
    let name = capitalized(short.unwrap_or(state.name(id)));
    let is_here = |other: &Fighter| other.life == Life::Alive && other.room == fighter.room;
    let enemy = fighter.enemies.highest().filter(|foe| state.fighter(foe.id).is_some_and(is_here));
    match (fighter.life, enemy) {
        (Life::Ghost, _) => format!("The ghost of {name} drifts here."),
        (_, Some(foe)) => {
            format!("{name} (level {}), fighting {}.", fighter.level, title(state, foe.id))
        }
        _ => format!("{name} (level {}).", fighter.level),
    }
}

fn corpse_title(book: &Book, corpse: &Corpse) -> String {
    let stage = Corpse::STAGES[usize::from(corpse.stage)];
    let stage = if corpse.stage == 0 { "fresh" } else { stage };
    let article = if corpse.was_player { "" } else { "a slain " };
    format!("The {stage} corpse of {article}{}", book[corpse.name])
}

/// Like things are counted together.
fn list(book: &Book, goods: &Goods) -> String {
    let mut names: Vec<_> = goods.things.iter().map(|thing| &book[thing.item].name).collect();
    names.sort();
    let things = names.chunk_by(|a, b| a == b).map(|same| match same.len() {
        1 => same[0].clone(),
        count => format!("{} ({count})", same[0]),
    });
    let coins = goods.coins.iter().map(|&(coin, count)| format!("{count} {}", book[coin]));
    let all: Vec<_> = things.chain(coins).collect();
    if all.is_empty() { "nothing".into() } else { all.join(", ") }
}

pub fn corpse(book: &Book, corpse: &Corpse) -> View {
    let killer = corpse.killer.map_or("unknown", |name| &book[name]);
    vec![
        plain(format!("{}. Its killer: {killer}.", corpse_title(book, corpse))),
        plain(format!("It holds: {}.", list(book, &corpse.goods))),
    ]
}

pub fn fighter(state: &State, id: FighterId) -> View {
    let (fighter, book) = (&state[id], state.book());
    let mut view = vec![(Colour::YELLOW, presence(state, id))];
    view.extend(paragraphs(book[fighter.kind].long.as_deref().unwrap_or_default()));
    view.push(plain(format!(
        "Condition: {}, {}.",
        fighter.condition(Vital::Hp),
        fighter.condition(Vital::Mp)
    )));
    view.extend(
        fighter.goods.things.iter().filter(|it| it.slot.is_some()).map(|it| carried(book, it)),
    );
    view
}

pub fn thing(book: &Book, thing: &Thing) -> View {
    let item = &book[thing.item];
    let mut facts = vec![format!("mass {}", item.mass), format!("worth {} copper", thing.price)];
    if let Some(weapon) = &item.weapon {
        let grip = if weapon.hands == 2 { "two-handed" } else { "one-handed" };
        facts.push(format!("a {grip} {} weapon of dc {}", book[weapon.damage_type], weapon.dc));
    }
    if let Some(armor) = &item.armor {
        facts.push(format!("worn on the {} for AC {}", armor.slot.name(), armor.ac));
        facts.extend(
            armor.defense.iter().map(|&(kind, value)| format!("{} defense {value}", book[kind])),
        );
    }
    facts.extend((thing.uses > 0).then(|| format!("bites left: {}", thing.uses)));
    let mut view =
        vec![(Colour::YELLOW, format!("{}: {}.", capitalized(&item.name), facts.join(", ")))];
    view.extend(paragraphs(item.long.as_deref().unwrap_or_default()));
    view
}

fn carried(book: &Book, thing: &Thing) -> (Colour, String) {
    let name = &book[thing.item].name;
    plain(thing.slot.map_or(format!("  {name}"), |slot| format!("  {name} ({})", slot.name())))
}

pub fn inventory(state: &State, id: FighterId) -> View {
    let (goods, book) = (&state[id].goods, state.book());
    let (in_use, things): (Vec<_>, _) =
        goods.things.iter().cloned().partition(|it| it.slot.is_some());
    let mut view = vec![(Colour::TITLE, format!("You carry {} of {CAPACITY}.", goods.mass(book)))];
    view.extend(in_use.iter().map(|thing| carried(book, thing)));
    view.push(plain(format!(
        "In your pack: {}.",
        list(book, &Goods { things, coins: goods.coins.clone() })
    )));
    view
}

pub fn score(state: &State, id: FighterId) -> View {
    let (fighter, book) = (&state[id], state.book());
    let needed = book.settings.to_next_level(fighter.level);
    let mut view = vec![
        (Colour::TITLE, format!("{}, level {}", state.name(id), fighter.level)),
        plain(format!("Experience    {} of {needed}", fighter.xp)),
    ];
    for (vital, name) in Vital::ALL.into_iter().zip(["Health", "Spell energy", "Stamina"]) {
        let (current, maximum) = (fighter.vital(vital), fighter.maximum(vital));
        view.push(plain(format!(
            "{name:<13} {current:.1} of {maximum:.0}: {}",
            fighter.condition(vital)
        )));
    }
    view.push(plain(format!("Armour class  {}", fighter.gear.ac)));
    for held in &fighter.boons.held {
        let kind = if held.charm.is_curse { "Curse" } else { "Boon" };
        view.push((Colour::MAGENTA, format!("{kind:<13} {}", book[held.charm.name])));
    }
    for effect in &fighter.lingering {
        let kind = if effect.change < 0.0 { "Affliction" } else { "Healing" };
        view.push((Colour::MAGENTA, format!("{kind:<13} {}", book[effect.name])));
    }
    view
}

pub fn skills(state: &State, id: FighterId) -> View {
    let (fighter, book) = (&state[id], state.book());
    let row = |(skill, _)| {
        let (level, progress) = (fighter.skill_level(skill), fighter.skills.progress(skill));
        let skill: warmath::mud::book::SkillId = skill;
        plain(format!("  {:<26} {level:>3}  ({progress}% to the next)", book[skill].path))
    };
    let mut view: View = fighter.skills.iter().map(row).collect();
    view.sort_by(|a, b| a.1.cmp(&b.1));
    let heading =
        if view.is_empty() { "You have no skills yet: fighting teaches them." } else { "Skills" };
    view.insert(0, (Colour::TITLE, heading.into()));
    for &id in &book[fighter.kind].abilities {
        let (ability, wait) = (&book[id], fighter.ready_at(id) - state.now());
        let costs = Vital::ALL.into_iter().zip(ability.cost.each()).filter(|&(_, cost)| cost > 0.0);
        let costs = costs.map(|(vital, cost)| format!("{cost} {}, ", vital.key().to_uppercase()));
        let readiness = if wait > 0.0 { format!("ready in {wait:.0} s") } else { "ready".into() };
        view.push((
            Colour::MAGENTA,
            format!("Ability `{}`: {}{readiness}", ability.id, String::from_iter(costs)),
        ));
    }
    view
}

pub fn prompt(state: &State, id: FighterId) -> String {
    let [hp, sp, mp] = Vital::ALL.map(|vital| state[id].vital(vital).ceil() + 0.0);
    match state[id].life {
        Life::Ghost => "[ghost] > ".into(),
        _ => format!("[hp {hp} sp {sp} mp {mp}] > "),
    }
}

/// How a fight stands after one of the player's rounds.
pub fn standing(state: &State, id: FighterId, foe: FighterId) -> String {
    let [hp, sp, mp] = Vital::ALL.map(|vital| state[id].vital(vital).ceil() + 0.0);
    format!("(hp {hp} sp {sp} mp {mp}; {}: {})", state.name(foe), state[foe].condition(Vital::Hp))
}

pub const HELP: &str = "\
look [THING]          see the room, someone, a corpse or an item
north, s, up, go WAY  walk, even out of a fight
attack FOE            start a fight (also `kill`; `rat 2` is the second rat)
flee                  leave a fight by any exit
assist [PLAYER]       attack their foe, or that of anyone in your group
stop                  stop swinging and recover, while your foes go on
consider FOE          your odds, from a thousand simulated fights
use ABILITY [WHOM]    or just the ability's name; `skills` lists yours
loot [CORPSE]         take all that a corpse holds
get THING, get all    pick up (also `get THING from CORPSE`)
drop, eat, wield, wear, remove THING (or `all`, except to eat)
score, skills, inventory, exits, who
give THING to PLAYER  also `give 3 copper to PLAYER`
group [PLAYER]        invite, accept, or see your group; it shares experience
ungroup               leave it
say TEXT, tell PLAYER TEXT, gtell TEXT: to the room, to one, to your group
revive                return to life
colour on, colour off
quit                  save and leave";

pub fn help() -> View {
    paragraphs(HELP).collect()
}
