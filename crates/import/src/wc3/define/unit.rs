//! Units, their weapons, and destructables (W2).

use warmath_wc3::definition::{
    AttackType, Cell, DefenseType, Hero, RegenWhen, Roll, Targets, Unit, Weapon, WeaponClass,
};

use super::Known;
use super::fields::Fields;
use crate::wc3::catalog;
use crate::wc3::field::*;

pub fn unit(fields: &Fields, known: &Known) -> Unit {
    let cell = |field| fields.object.get(field);
    let offset = |field| fields.number(field).clamp(-100_000.0, 100_000.0);
    let is_hero = fields.object.id.starts_with(|letter: char| letter.is_ascii_uppercase());
    let abilities = known.abilities(fields, ABILITIES);
    let rooted_weapons = rooted_weapons(&abilities, known);
    let weapons_on = rooted_weapons.unwrap_or_else(|| fields.amount(WEAPONS_ON)) as u32;
    let [weapon, weapon2] = [0, 1].map(|slot| weapon(fields, slot, weapons_on >> slot & 1 == 1));
    let classes = cell(CLASSES).items().filter_map(Targets::from_word);
    let mut upgrades = fields.list(UPGRADES);
    upgrades.retain(|id| known.upgrades.contains(id));
    Unit {
        race: fields.text(cell(RACE)),
        level: fields.amount(LEVEL) as u32,
        gold: fields.amount(GOLD),
        lumber: fields.amount(LUMBER),
        food: fields.amount(FOOD),
        priced_as: None,
        upgraded_from: None,
        tier: None,
        hp: fields.amount(HP).max(if is_hero { 0.0 } else { 1.0 }),
        regen: fields.number(REGEN),
        regen_when: fields.word(REGEN_WHEN).unwrap_or(RegenWhen::None),
        mana: fields.amount(MANA),
        mana_start: None,
        mana_regen: fields.number(MANA_REGEN),
        armor: fields.number(ARMOR),
        armor_per_upgrade: fields.number(ARMOR_PER_UPGRADE),
        defense: fields.word(DEFENSE).unwrap_or(DefenseType::Unknown),
        speed: if rooted_weapons.is_some() { 0.0 } else { speed(fields) },
        turn_rate: fields.amount(TURN_RATE),
        walk_window: fields.amount(WALK_WINDOW),
        collision: fields.amount_up_to(10_000.0, COLLISION),
        footprint: footprint(cell(PATHING).as_text()).filter(|_| fields.amount(IS_BUILDING) > 0.0),
        flies: cell(MOVEMENT).as_text().eq_ignore_ascii_case("fly"),
        height: fields.number(HEIGHT),
        counts_as: fields.targets(cell(TARGETED_AS))
            | (classes.collect::<Targets>() - Targets::NEUTRAL),
        acquire: (weapon.is_some() || weapon2.is_some()).then(|| fields.amount(ACQUIRE)),
        min_range: fields.amount(MIN_RANGE),
        launch: [offset(LAUNCH_X), offset(LAUNCH_Y), offset(LAUNCH_Z)],
        impact_height: fields.number(IMPACT_HEIGHT),
        cast_point: fields.amount(CAST_POINT),
        cast_backswing: fields.amount(CAST_BACKSWING),
        death_time: fields.amount(DEATH_TIME),
        weapon,
        weapon2,
        abilities,
        upgrades,
        hero: is_hero.then(|| hero(fields, known)),
    }
}

/// An ancient starts rooted, and its Root ability says which weapons it then has.
fn rooted_weapons(abilities: &[String], known: &Known) -> Option<f64> {
    let mut owned = abilities.iter().filter_map(|id| known.abilities.get(id.as_str()));
    match owned.find(|ability| ability.code == "Aroo")?.data_a.all() {
        [Cell::Number(weapons), ..] => Some(*weapons),
        _ => None,
    }
}

/// Within the unit's own limits, where it has them.
fn speed(fields: &Fields) -> f64 {
    let speed = fields.amount(SPEED);
    let (least, most) = (fields.amount(MIN_SPEED), fields.amount(MAX_SPEED));
    match speed {
        0.0 => 0.0,
        _ if most > 0.0 => speed.max(least).min(most),
        _ => speed.max(least),
    }
}

fn hero(fields: &Fields, known: &Known) -> Hero {
    Hero {
        primary: fields.word(PRIMARY).unwrap_or_default(),
        str: fields.amount(STR),
        agi: fields.amount(AGI),
        int: fields.amount(INT),
        str_per_level: fields.amount(STR_PER_LEVEL),
        agi_per_level: fields.amount(AGI_PER_LEVEL),
        int_per_level: fields.amount(INT_PER_LEVEL),
        skills: known.abilities(fields, SKILLS),
    }
}

/// `None` for a weapon that is off and could do nothing if it were on.
fn weapon(fields: &Fields, slot: usize, enabled: bool) -> Option<Weapon> {
    let amount = |field: Field| fields.amount(field.of(slot));
    let limited = |limit, field: Field| fields.amount_up_to(limit, field.of(slot));
    let number = |field: Field| fields.number(field.of(slot));
    let cell = |field: Field| fields.object.get(field.of(slot));
    let targets = |field| fields.targets(cell(field));

    let class: Option<WeaponClass> = fields.word(CLASS.of(slot));
    let allowed = targets(TARGETS);
    if !enabled && (class.is_none() || allowed.is_empty()) {
        return None;
    }
    let mut weapon = Weapon {
        enabled,
        class: class.unwrap_or_default(),
        attack: fields.word(ATTACK.of(slot)).unwrap_or(AttackType::Unknown),
        damage: Roll {
            dice: limited(Roll::MOST_DICE.into(), DICE) as u32,
            sides: amount(SIDES) as u32,
            plus: (number(BASE_DAMAGE) as i32).into(),
        },
        cooldown: amount(COOLDOWN),
        damage_point: amount(DAMAGE_POINT),
        backswing: amount(BACKSWING),
        range: amount(RANGE),
        range_buffer: amount(RANGE_BUFFER),
        targets: allowed,
        full_area: amount(FULL_AREA),
        half_area: amount(HALF_AREA),
        quarter_area: amount(QUARTER_AREA),
        half_factor: amount(HALF_FACTOR),
        quarter_factor: amount(QUARTER_FACTOR),
        splash_targets: Some(targets(SPLASH_TARGETS)),
        target_count: limited(1000.0, TARGET_COUNT) as u32,
        damage_loss: number(DAMAGE_LOSS).clamp(-10.0, 1.0),
        spill_distance: amount(SPILL_DISTANCE),
        spill_radius: amount(SPILL_RADIUS),
        ..Weapon::default()
    };
    if weapon.class <= WeaponClass::Missile && weapon.full_area == 0.0 {
        // It hits one target, so the list means nothing; left unset, it follows a change of class.
        weapon.splash_targets = None;
    }
    if !weapon.class.is_melee() || cell(MISSILE_SPEED) != catalog::Cell::Empty {
        weapon.missile_speed = amount(MISSILE_SPEED);
    }
    if !weapon.class.is_melee() {
        weapon.missile_homing = number(MISSILE_HOMING) != 0.0;
        weapon.missile_arc = number(MISSILE_ARC).clamp(-100.0, 100.0);
        weapon.missile_art = fields.text(cell(MISSILE_ART));
    }
    Some(weapon)
}

pub fn destructable(fields: &Fields) -> Unit {
    let footprint = footprint(fields.object.get(OBSTACLE_PATHING).as_text());
    let radius = fields.amount_up_to(10_000.0, OBSTACLE_RADIUS);
    let unit = Unit::default();
    Unit {
        level: 0,
        hp: fields.amount(OBSTACLE_HP).max(1.0),
        defense: DefenseType::Unknown,
        speed: 0.0,
        collision: if radius > 0.0 { radius } else { unit.collision },
        footprint,
        counts_as: fields.targets(fields.object.get(OBSTACLE_TARGETED_AS)),
        ..unit
    }
}

/// The size in the name of a pathing texture, as in `PathTextures\4x4Default.tga` (W40).
fn footprint(texture: &str) -> Option<[u32; 2]> {
    let name = texture.rsplit(['\\', '/']).next()?.to_ascii_lowercase();
    if name.starts_with("gate1path") {
        return Some([20, 4]);
    }
    let (width, rest) = name.split_once('x')?;
    let depth = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
    let size = [width.parse().ok()?, depth.parse().ok()?];
    // Units walk over a texture that only keeps buildings off.
    (size.iter().all(|cells| (1..=1000).contains(cells)) && !rest.contains("unbuildable"))
        .then_some(size)
}
