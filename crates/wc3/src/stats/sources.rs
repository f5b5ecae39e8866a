//! Works a unit's figures out from its kind, its research and its record (W10 to W21).

use std::num::NonZeroU32;

use warmath_core::Real;

use super::{Stats, WeaponStats};
use crate::angle::span;
use crate::damage::{Protection, whole};
use crate::definition::{AttackType, DefenseType, Improves, RegenWhen, Settings, Targets, Weapon};
use crate::id::{Table, UpgradeId};
use crate::setup::{Kind, Setup};
use crate::spellbook::{Buff, Ends, Status};
use crate::state::Record;
use crate::time::{SECOND, ticks};

/// Everything that a unit's figures depend on.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub setup: &'a Setup,
    pub kind: &'a Kind,
    pub record: &'a Record,
    pub research: &'a Table<UpgradeId, u32>,
    pub is_night: bool,
}

impl Sources<'_> {
    pub fn stats(self) -> Stats {
        let Self { setup, kind, record, research, is_night } = self;
        let mut improved = [None; Improves::COUNT];
        for &upgrade in kind.upgrades.iter().filter(|&&upgrade| research[upgrade] > 0) {
            for effect in &setup.upgrades[upgrade].effects {
                let (level, total) = (research[upgrade], &mut improved[effect.improves as usize]);
                let so_far: f64 = total.unwrap_or_default();
                *total = match effect.improves {
                    Improves::Armor => Some(so_far + f64::from(level)),
                    Improves::Damage | Improves::Dice => Some(so_far + effect.at(level)),
                    _ if !setup.settings.full_research => None,
                    Improves::Defense | Improves::Weapons => Some(effect.at(level)),
                    _ => Some(so_far + effect.at(level)),
                };
            }
        }
        let stats = Tally { setup, kind, record, improved: &improved, is_night }.stats();
        Stats { worth: super::worth::own_worth(&stats), ..stats }
    }
}

/// The sources, with the research added up.
#[derive(Clone, Copy)]
struct Tally<'a> {
    setup: &'a Setup,
    kind: &'a Kind,
    record: &'a Record,
    /// The worth of each kind of effect that is researched (W18). A level of armor is worth 1.
    improved: &'a [Option<f64>; Improves::COUNT],
    is_night: bool,
}

impl Tally<'_> {
    fn stats(self) -> Stats {
        let (settings, unit) = (self.settings(), &self.kind.unit);
        let status = self
            .active_buffs()
            .fold(Status::empty(), |all, (active, buff)| all | active.status | buff.status);
        let [str, agi, int] = self.attributes(true);
        let haste = settings.agi_attack_speed_bonus * agi
            + self.researched(Improves::AttackSpeed)
            + self.total(|buff| buff.crew_speed.unwrap_or(0.0) * self.record.held.len() as f64)
            + self.fading(|buff| {
                self.granted(settings.illusions_get_attack_speed_bonus, buff.attack_speed)
            });
        let haste = 1.0 + haste.clamp(-0.9, 4.0);
        let weapons = [0, 1].map(|slot| {
            self.weapon(slot)
                .map_or(WeaponStats::default(), |weapon| self.weapon_stats(weapon, haste, status))
        });
        let reach = weapons[0].range.greater(weapons[1].range);

        let life = unit.hp * (1.0 + self.researched(Improves::HpShare))
            + self.researched(Improves::Hp)
            + self.record.surplus[0];
        let max_life =
            (life + settings.str_hit_point_bonus * str + self.total(|buff| buff.hp)).greater(1.0);
        let regen = self.own_regen()
            + settings.str_regen_bonus * str
            + self.total(|buff| {
                self.granted(
                    settings.illusions_can_restore_life,
                    buff.regen + buff.regen_share * max_life,
                )
            });
        let mana = unit.mana * (1.0 + self.researched(Improves::ManaShare))
            + self.researched(Improves::Mana)
            + self.record.surplus[1];
        let mana_gain = |figure| self.granted(settings.illusions_can_restore_mana, figure);
        let mana_regen = (unit.mana_regen
            + self.researched(Improves::ManaRegen)
            + settings.int_regen_bonus * int)
            * (1.0 + self.total(|buff| mana_gain(buff.mana_regen_share)));

        let working = self.active_buffs().filter(|(active, _)| !active.is_suspended(status));
        let evasion = working.fold(0.0, |highest, (_, buff)| highest.greater(buff.evasion));
        let miss = self.highest(|buff| buff.miss);
        let (lifesteal, spikes) =
            (self.total(|buff| buff.lifesteal), self.researched(Improves::Spikes));
        let spike_share = self.researched(Improves::SpikeShare);
        let shapes_attacks = self.active_buffs().any(|(_, buff)| {
            buff.strike.is_some()
                || buff.swarm.is_some()
                || buff
                    .guard
                    .as_ref()
                    .is_some_and(|guard| guard.dealt.is_some_and(|dealt| dealt != 1.0))
                || buff.ends.contains(Ends::ATTACK)
                || buff.attacks > 0.0
        });
        let shapes_wounds = self
            .active_buffs()
            .any(|(_, buff)| buff.guard.is_some() || buff.ends.contains(Ends::DAMAGE));
        let has_late_share =
            settings.armor_first && self.active_buffs().any(|(_, buff)| buff.damage_share != 0.0);
        let may_shoot_uphill =
            self.setup.terrain.has_cliffs && weapons.iter().any(|it| !it.class.is_melee());
        let speed = (self.speed(agi) / f64::from(SECOND)) as f32;
        let is_autocast = |behaviour| {
            self.setup.book.behaviours[behaviour]
                .cast
                .as_ref()
                .is_some_and(|spell| spell.auto.is_some())
        };
        Stats {
            weapons,
            max_life,
            regen: regen / f64::from(SECOND),
            max_mana: (mana + settings.int_mana_bonus * int + self.total(|buff| buff.mana))
                .greater(0.0),
            mana_regen: (mana_regen + self.total(|buff| mana_gain(buff.mana_regen)))
                / f64::from(SECOND),
            protection: self.protection(agi),
            description: self.description(status),
            status,
            speed,
            pace: 1.0 / speed.greater(f32::MIN_POSITIVE),
            turn_rate: NonZeroU32::new(span(unit.turn_rate.greater(1e-3)))
                .filter(|_| unit.turn_rate > 0.0),
            walk_window: span(unit.walk_window.to_radians().greater(0.01)),
            acquire: unit.acquire.map_or(reach.greater(500.0), |acquire| acquire as f32),
            min_range: unit.min_range as f32,
            reach,
            flies: (unit.flies || unit.counts_as.contains(Targets::AIR))
                && !status.contains(Status::ENSNARED),
            attributes: [str, agi, int],
            haste,
            evasion,
            miss,
            lifesteal,
            spikes,
            spike_share,
            summon_time: self.researched(Improves::SummonTime),
            has_strikes: shapes_attacks
                || has_late_share
                || miss > 0.0
                || lifesteal > 0.0
                || may_shoot_uphill,
            has_guards: shapes_wounds
                || evasion > 0.0
                || spikes + spike_share > 0.0
                || regen < 0.0
                || status.intersects(Status::UNHURT | Status::ETHEREAL | Status::SPELL_IMMUNE),
            worth: 0,
            has_autocast: !self.record.is_bidden
                && self.record.spells.iter().any(|spell| is_autocast(spell.behaviour)),
        }
    }

    fn settings(&self) -> &Settings {
        &self.setup.settings
    }

    fn active_buffs(&self) -> impl DoubleEndedIterator<Item = (&crate::state::ActiveBuff, &Buff)> {
        self.record.active_buffs(&self.setup.book)
    }

    fn total(self, figure: impl Fn(&Buff) -> f64) -> f64 {
        self.active_buffs().fold(0.0, |sum, (_, buff)| sum + figure(buff))
    }

    fn highest(self, figure: impl Fn(&Buff) -> f64) -> f64 {
        self.active_buffs().fold(0.0, |highest, (_, buff)| highest.greater(figure(buff)))
    }

    fn fading(self, figure: impl Fn(&Buff) -> f64) -> f64 {
        let left =
            |faded: f64, steps: u32| if steps == 0 { 1.0 } else { 1.0 - faded / f64::from(steps) };
        self.active_buffs().fold(0.0, |sum, (active, buff)| {
            sum + figure(buff) * left(active.spent, buff.fade_steps)
        })
    }

    fn researched(self, improves: Improves) -> f64 {
        self.improved[improves as usize].unwrap_or_default()
    }

    /// A buff's figure for this unit: an illusion takes every penalty, and a bonus only if `illusions_get` it.
    fn granted(self, illusions_get: bool, figure: f64) -> f64 {
        if self.record.is_illusion && !illusions_get { figure.lesser(0.0) } else { figure }
    }

    /// Strength, agility and intelligence at its level (W10).
    fn attributes(self, with_bonuses: bool) -> [f64; 3] {
        let Some(hero) = &self.kind.unit.hero else { return [0.0; 3] };
        // A hero keeps its attributes through a change of form.
        let first = self.setup.kinds.get(self.record.first_kind);
        let hero = first.and_then(|kind| kind.unit.hero.as_ref()).unwrap_or(hero);
        let bonuses =
            [self.total(|buff| buff.str), self.total(|buff| buff.agi), self.total(|buff| buff.int)];
        std::array::from_fn(|attribute| {
            // The nudge makes a product such as 2.7 * 10 floor as it does in exact decimals.
            let grown = hero.start()[attribute]
                + hero.per_level()[attribute] * f64::from(self.record.level - 1)
                + 1e-6;
            whole(grown)
                + self.record.tomes[attribute]
                + if with_bonuses { bonuses[attribute] } else { 0.0 }
        })
    }

    fn own_regen(self) -> f64 {
        let is_on = match self.kind.unit.regen_when {
            RegenWhen::Always => true,
            RegenWhen::Night => self.is_night,
            RegenWhen::Day => !self.is_night,
            RegenWhen::Blight => self.settings().blight,
            RegenWhen::None => false,
        };
        if is_on { self.kind.unit.regen + self.researched(Improves::Regen) } else { 0.0 }
    }

    /// Its armor and defense type (W11, W16).
    fn protection(self, agi: f64) -> Protection {
        let (settings, unit) = (self.settings(), &self.kind.unit);
        let from_agility = unit
            .hero
            .as_ref()
            .map_or(0.0, |_| settings.agi_defense_base + settings.agi_defense_bonus * agi);
        let own =
            unit.armor + from_agility + unit.armor_per_upgrade * self.researched(Improves::Armor);
        let researched = self.improved[Improves::Defense as usize].and_then(|column| {
            let given = self.active_buffs().find_map(|(_, buff)| buff.researched_defense);
            given.or(DefenseType::ALL.get(column as usize).copied())
        });
        let researched =
            self.active_buffs().rev().find_map(|(_, buff)| buff.defense).or(researched);
        Protection::new(
            researched.unwrap_or(unit.defense),
            own + self.total(|buff| {
                self.granted(
                    settings.illusions_get_defense_bonus,
                    buff.armor + buff.armor_share * own,
                )
            }),
            settings,
        )
    }

    /// World units a second.
    fn speed(self, agi: f64) -> f64 {
        let (settings, unit) = (self.settings(), &self.kind.unit);
        if unit.speed == 0.0
            || unit.footprint.is_some()
            || unit.counts_as.contains(Targets::STRUCTURE)
        {
            return 0.0;
        }
        let gain = |figure| self.granted(settings.illusions_get_move_speed_bonus, figure);
        let flat = if settings.move_speed_bonuses_stack {
            self.total(|buff| gain(buff.speed))
        } else {
            self.highest(|buff| gain(buff.speed))
        };
        let base =
            unit.speed + self.researched(Improves::Speed) + settings.agi_move_bonus * agi + flat;
        let speed = base
            * (1.0
                + self.researched(Improves::SpeedShare)
                + self.fading(|buff| gain(buff.speed_share)));
        speed.lesser(settings.max_unit_speed).greater(settings.min_unit_speed).greater(1.0)
    }

    fn description(self, status: Status) -> Targets {
        let unit = &self.kind.unit;
        let mut words = unit.counts_as
            & !(Targets::ENEMY
                | Targets::FRIEND
                | Targets::SELF
                | Targets::NEUTRAL
                | Targets::DEAD);
        if !words.intersects(Targets::CATEGORIES) {
            words |= if unit.flies { Targets::AIR } else { Targets::GROUND };
        }
        if status.contains(Status::ENSNARED) && words.contains(Targets::AIR) {
            words ^= Targets::AIR;
            words |= Targets::GROUND;
        }
        words |= Targets::ALIVE;
        for (word, applies) in [
            (Targets::VULNERABLE, !status.intersects(Status::UNHURT)),
            (Targets::HERO, unit.hero.is_some()),
            (Targets::SUMMONED, self.record.summoner.is_some()),
            (Targets::MELEE, unit.weapon.as_ref().is_some_and(|weapon| weapon.class.is_melee())),
            (Targets::INVISIBLE, status.contains(Status::INVISIBLE)),
            (Targets::UNSEEN, status & (Status::INVISIBLE | Status::REVEALED) == Status::INVISIBLE),
            (Targets::ABSENT, status.intersects(Status::ABSENT)),
            (Targets::ETHEREAL, status.contains(Status::ETHEREAL)),
            (Targets::SPELL_IMMUNE, status.contains(Status::SPELL_IMMUNE)),
        ] {
            if applies {
                words |= word;
            }
        }
        words.completed()
    }

    /// The weapon in `slot`, if it is switched on.
    fn weapon(&self, slot: usize) -> Option<&Weapon> {
        let weapon = self.kind.unit.weapons()[slot]?;
        if self.record.held.is_empty()
            && self.active_buffs().any(|(_, buff)| buff.crew_speed.is_some())
        {
            return None;
        }
        let researched = self.improved[Improves::Weapons as usize].map(|mask| mask as u32);
        let mask = self.active_buffs().rev().find_map(|(_, buff)| buff.weapons).or(researched);
        let by_orb = self.active_buffs().any(|(_, buff)| buff.enables_weapon as usize == slot + 1);
        (by_orb || mask.map_or(weapon.enabled, |mask| mask >> slot & 1 == 1)).then_some(weapon)
    }

    fn weapon_stats(self, weapon: &Weapon, haste: f64, status: Status) -> WeaponStats {
        /// Closer than this, a unit could not get into range without touching its target.
        const SHORTEST_RANGE: f32 = 2.0;
        /// The stock Ensnare's, for a unit that is ensnared by no ability (W43).
        const ENSNARED_RANGE: f64 = 128.0;
        let settings = self.settings();
        let dice = (f64::from(weapon.damage.dice) + self.researched(Improves::Dice)).clamp(0.0, 1e5)
            as u32;
        let (base, bonus) = self.damage(weapon, dice);
        let ensnared = self
            .active_buffs()
            .find_map(|(_, buff)| buff.ensnared_range)
            .or(status.contains(Status::ENSNARED).then_some(ENSNARED_RANGE))
            .filter(|_| settings.ensnare_shortens_range);
        let range = weapon.range + self.researched(Improves::Range);

        let [cooldown, damage_point, backswing] =
            [weapon.cooldown, weapon.damage_point, weapon.backswing]
                .map(|time| ticks(time / haste));
        let cooldown = cooldown.max(ticks(0.02));
        let (damage_point, interval) = if settings.backswing_delays_swing {
            (damage_point, cooldown.max(damage_point + backswing.max(1)))
        } else {
            (damage_point.min(cooldown - ticks(0.01)), cooldown)
        };

        let mut barred = Targets::SELF | Targets::UNSEEN;
        barred.set(Targets::ETHEREAL, !settings.touches_ethereal(weapon.attack));
        barred.set(Targets::SPELL_IMMUNE, settings.immunity_stops(weapon.attack));
        WeaponStats {
            filter: weapon.targets.for_attacks().barring(barred),
            class: weapon.class,
            attack: weapon.attack,
            dice,
            sides: weapon.damage.sides,
            base,
            bonus,
            interval,
            damage_point,
            backswing,
            range: (ensnared.unwrap_or(range) as f32).greater(SHORTEST_RANGE),
            range_buffer: if ensnared.is_some() { 0.0 } else { weapon.range_buffer as f32 },
            target_count: (f64::from(weapon.target_count) + self.researched(Improves::TargetCount))
                .lesser(1000.0) as u32,
            spill_distance: (weapon.spill_distance + self.researched(Improves::SpillDistance))
                as f32,
            spill_radius: (weapon.spill_radius + self.researched(Improves::SpillRadius)) as f32,
        }
    }

    /// The permanent base and the temporary bonus (W13, W15).
    fn damage(self, weapon: &Weapon, dice: u32) -> (f64, f64) {
        let settings = self.settings();
        let primary = self.kind.unit.hero.as_ref().map_or(0, |hero| hero.primary as usize);
        let (own, total) = (
            self.attributes(!settings.separate_bonus_attributes)[primary],
            self.attributes(true)[primary],
        );
        let base = weapon.damage.plus
            + self.researched(Improves::Damage)
            + whole(settings.str_attack_bonus * own);
        let (dice, sides) = (f64::from(dice), f64::from(weapon.damage.sides));
        let of_share = |share: f64| {
            if share == 0.0 || settings.armor_first {
                return 0.0;
            }
            let bonus = whole(base * share) + (whole(dice * (sides + 1.0) / 2.0) * share).ceil();
            if bonus == 0.0 { share.signum() } else { bonus.greater(-(base + dice).greater(0.0)) }
        };
        (
            base,
            whole(settings.str_attack_bonus * (total - own))
                + self.total(|buff| {
                    self.granted(
                        settings.illusions_get_attack_bonus,
                        buff.damage + of_share(buff.damage_share),
                    )
                }),
        )
    }
}

impl Settings {
    /// Whether a weapon of this attack type can touch an ethereal unit (W34, W35).
    pub(crate) fn touches_ethereal(&self, attack: AttackType) -> bool {
        attack == AttackType::Magic || attack == AttackType::Spells && self.damage_types
    }

    /// Whether spell immunity stops this attack type (W33).
    pub(crate) fn immunity_stops(&self, attack: AttackType) -> bool {
        attack == AttackType::Magic && self.magic_immunes_resist_damage && self.damage_types
    }
}
