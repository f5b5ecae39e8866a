//! The arithmetic of a hit. Battles, logs and explanations all come through here.

use warmath_core::Real;
use warmath_core::dice::Dice;
use warmath_core::ledger::Ledger;

use crate::book::{Book, Effect, HitFigures, SkillId, Word};
use crate::fighter::{Attack, Fighter};
use crate::roll::{Rolls, truncated};
use crate::{Settings, Vital};

/// Notes a term of a sum, unless it is 0, and returns it.
#[inline(always)]
fn term(ledger: &mut impl Ledger, label: impl FnOnce() -> String, value: f64) -> f64 {
    if value != 0.0 {
        ledger.note(label, value);
    }
    value
}

#[inline(always)]
fn level_gap(attacker: &Fighter, defender: &Fighter) -> f64 {
    attacker.effective_level() - defender.effective_level()
}

/// In percent. The earlier revision does not clamp it (M47, M49, M116).
#[inline(always)]
pub fn hit_chance(
    book: &Book,
    attacker: &Fighter,
    defender: &Fighter,
    route: HitFigures,
    ledger: &mut impl Ledger,
) -> f64 {
    let settings = &book.settings;
    let (armor, armor_name) = match route.is_named {
        true => (defender.spell_ac, "spell AC"),
        false => (defender.armor_class(settings), "AC"),
    };
    let spent = match defender.vital(Vital::Mp) {
        stamina if stamina > 0.0 => 0.0,
        _ if settings.is_later() => 50.0,
        stamina => {
            if stamina < 0.0 {
                25.0
            } else {
                0.0
            }
        }
    };
    let mut chance = term(ledger, || "base hit chance".into(), settings.default_hit_chance)
        + term(ledger, || "level gap".into(), level_gap(attacker, defender))
        + term(ledger, || book[route.skill].path.clone(), attacker.skill_level(route.skill))
        + term(ledger, || format!("{armor_name} {armor}"), -2.0 * armor)
        + term(
            ledger,
            || book[route.avoidance].path.clone(),
            -defender.skill_level(route.avoidance),
        )
        + term(ledger, || "defender out of stamina".into(), spent);
    if settings.is_later() {
        ledger.note(|| "= sum, before the curve from 5 to 95".into(), chance);
        chance = sigmoid(chance);
    }
    ledger.note(|| "= hit chance, percent".into(), chance);
    chance
}

/// M116. Out of line, the call does not slow the earlier revision.
#[cold]
fn sigmoid(sum: f64) -> f64 {
    50.0 + 45.0 * (2.0 / (1.0 + libm::exp(-0.03 * (sum - 50.0))) - 1.0)
}

/// The damage of a strike before it is received (M50, M51, M117).
///
/// `force` rolls the base, and `flourish` the natural roll where that counts.
#[inline(always)]
pub fn raw_damage(
    book: &Book,
    pair: (&Fighter, &Fighter),
    attack: Attack,
    dice: (&mut impl Dice, &mut impl Dice),
    ledger: &mut impl Ledger,
) -> f64 {
    let sum = damage_sum(book, pair, attack, dice, ledger);
    let (raw, label) =
        if sum < 0.0 { (1.0, "= raw damage, raised to 1") } else { (sum, "= raw damage") };
    ledger.note(|| label.into(), raw);
    raw
}

/// The same, before a negative sum is raised.
#[inline(always)]
pub(super) fn damage_sum(
    book: &Book,
    (attacker, defender): (&Fighter, &Fighter),
    attack: Attack,
    (force, flourish): (&mut impl Dice, &mut impl Dice),
    ledger: &mut impl Ledger,
) -> f64 {
    let settings = &book.settings;
    let health = if settings.flat_damage { 100.0 } else { defender.maximum(Vital::Hp) };
    let (most, rolled) = (settings.base_damage, settings.base_damage * settings.damage_variance);
    let least = 100.0 * most - rolled;
    let base = least * 1e-4 * health + force.real(rolled * 1e-4 * health);
    let spent = if defender.vital(Vital::Mp) < 0.0 { 4.0 } else { 0.0 };
    let figure =
        if settings.weapon_damage { attacker.base_figure(book, attack, flourish) } else { 0.0 };
    let figure_name = if attack.weapon.is_some() { "weapon dc" } else { "natural roll" };
    let start =
        term(ledger, || format!("base, {}% to {most}% of {health} HP", least / 100.0), base)
            + term(ledger, || "defender out of stamina".into(), spent)
            + term(ledger, || figure_name.into(), figure);
    let skill = attacker.skill_level(attack.skill);
    if settings.is_later() {
        return start
            + term(ledger, || book[attack.skill].path.clone(), skill)
            + term(
                ledger,
                || "half of combat".into(),
                attacker.skill_level(SkillId::COMBAT) / 2.0,
            )
            + term(
                ledger,
                || book[SkillId::DODGE].path.clone(),
                -defender.skill_level(SkillId::DODGE),
            );
    }
    let defense = defender.gear.defense(attack.damage_type);
    start
        + term(ledger, || "level gap".into(), level_gap(attacker, defender))
        + term(ledger, || book[attack.skill].path.clone(), skill)
        + term(ledger, || format!("{} defense", book[attack.damage_type]), -defense)
        + term(ledger, || "combat.defense".into(), -defender.skill_level(SkillId::DEFENSE))
}

/// The damage of a proc or an ability, given the weapon's `dc` or a natural roll (M66, M71).
pub fn effect_damage(effect: &Effect, figure: f64, ledger: &mut impl Ledger) -> f64 {
    let raw = term(ledger, || "flat damage".into(), effect.flat)
        + term(ledger, || format!("{} × base figure", effect.scale), effect.scale * figure);
    ledger.note(|| "= raw damage".into(), raw);
    raw
}

/// What the defender takes of an amount (M55).
#[inline(always)]
pub fn taken(
    book: &Book,
    (attacker, defender): (&Fighter, &Fighter),
    amount: f64,
    damage_type: Word,
    ledger: &mut impl Ledger,
) -> f64 {
    let (defense, gap) =
        (defender.defense(&book.settings, damage_type), level_gap(attacker, defender));
    let percent = book.settings.damage_level_modifier * gap;
    let (absorbed, added) = (amount * defense / 100.0, amount * percent / 100.0);
    term(ledger, || format!("{} defense, {:+}%", book[damage_type], -defense), -absorbed);
    term(ledger, || format!("level gap, {percent:+}%"), added);
    let taken = 0.0.greater(amount - (absorbed - added));
    ledger.note(|| "= damage taken".into(), taken);
    taken
}

/// The experience for a kill, between these effective levels (M93, M94).
pub fn kill_experience(settings: &Settings, killer: f64, victim: f64, dice: &mut impl Dice) -> i64 {
    experience_from(settings, settings.to_next_level(victim), killer - victim, dice)
}

/// The same, given the cost of leaving the victim's level.
pub(super) fn experience_from(
    settings: &Settings,
    cost: i64,
    gap: f64,
    dice: &mut impl Dice,
) -> i64 {
    let worth = cost as f64 / 10.0;
    let spread = worth / 10.0;
    let roll = worth - spread + dice.whole(spread);
    let factor = match gap {
        gap if gap > settings.overlevel_threshold => {
            1.0 - settings.overlevel_xp_punish * (gap - settings.overlevel_threshold)
        }
        gap if gap < settings.underlevel_threshold => 1.0 + settings.underlevel_xp_bonus * -gap,
        _ => 1.0,
    };
    (roll * factor) as i64
}

/// The price in copper of automatically priced loot (M88).
pub fn loot_price(settings: &Settings, level: f64, dice: &mut impl Dice) -> u32 {
    let value = level * settings.coin_value_per_level;
    let spread = truncated(value * settings.coin_variance);
    (value - truncated(spread / 2.0) + dice.whole(spread + 1.0)) as u32
}

/// Which of the ten tiers of message tells of this raw damage (M101).
pub fn message_tier(raw: f64) -> usize {
    (raw.ceil() as u32).div_ceil(3).min(9) as usize
}
