//! One attack from its roll to its effects, in the retail order (W59 to W61) or OpenRealm's (W62).

use warmath_core::Real;

use super::Damage;
use crate::damage::whole;
use crate::definition::{AttackType, DamageType, Targets, WeaponClass};
use crate::engine::{Engine, Observer};
use crate::event::What;
use crate::geometry::Point;
use crate::id::{AbilityId, EffectsId, UnitId};
use crate::spellbook::{Buff, Role, Spellbook, Status, Strike};
use crate::state::{Blow, Cause, Strikes};

/// What a blow did to its first victim.
#[derive(Clone, Copy)]
pub(super) enum Landed {
    /// Others take their share of the amount through their own armor.
    Raw,
    /// Others take their share of this, which has been through the first victim's armor (W62).
    Mitigated(f64),
}

impl Blow {
    #[inline]
    pub fn damage(&self, amount: f64) -> Damage {
        Damage {
            source: self.source,
            amount,
            attack: self.attack,
            damage_type: DamageType::Normal,
            weapon: Some(self.class),
            ability: Spellbook::NO_ABILITY,
            never_kills: false,
            spares_ethereal: false,
        }
    }
}

impl<W: Observer> Engine<'_, W> {
    #[inline(always)]
    fn roll(&mut self, id: UnitId) -> f64 {
        let (unit, stats) = self.with_stats(id);
        stats.weapon(unit.weapon).roll(&mut unit.dice)
    }

    #[inline(always)]
    fn blow(&mut self, id: UnitId, pips: f64) -> Blow {
        let (unit, stats) = (self.state.unit(id), self.state.stats(id));
        let weapon = stats.weapon(unit.weapon);
        let amount = weapon.base + weapon.bonus + pips;
        self.observer.note(|| format!("roll of {}", weapon.shown()), amount);
        let (kind, slot, class, attack) = (unit.kind, unit.weapon, weapon.class, weapon.attack);
        Blow {
            amount,
            source: id,
            kind,
            weapon: slot,
            class,
            attack,
            is_plain: !stats.has_strikes,
            has_missed: false,
            strikes: Strikes::default(),
        }
    }

    /// The damage point of an attack that goes ahead.
    #[inline(always)]
    pub(super) fn attack(&mut self, id: UnitId, target: UnitId) {
        let pips = self.roll(id);
        let blow = self.blow(id, pips);
        if blow.is_plain && !self.stats(target).has_guards && !blow.class.flies() {
            // What `send` and `land` come to when nothing else applies.
            self.hurt(blow.damage(blow.amount), target);
        } else {
            self.send(blow, target);
        }
    }

    pub(super) fn attack_ground(&mut self, id: UnitId, point: Point) {
        let pips = self.roll(id);
        let blow = self.blow(id, pips);
        self.spend_attack(id);
        self.launch(blow, None, point);
    }

    /// A whole attack with the dice showing `pips`, landing at once. It is what `hit` explains.
    pub fn attack_now(&mut self, id: UnitId, target: UnitId, slot: u8, pips: f64) {
        self.unit_mut(id).weapon = slot;
        if !self.setup.settings.armor_first {
            self.unit_mut(id).strikes = self.roll_strikes(id, Some(target), slot);
        }
        let blow = self.blow(id, pips);
        self.send(blow, target);
        self.land_missiles_now();
    }

    #[inline(never)]
    fn send(&mut self, mut blow: Blow, target: UnitId) {
        if !self.setup.settings.armor_first && (!blow.is_plain || self.stats(target).has_guards) {
            self.embellish(&mut blow, target);
            if blow.has_missed
                && !matches!(
                    blow.class,
                    WeaponClass::Msplash | WeaponClass::Artillery | WeaponClass::Aline
                )
            {
                return;
            }
        }
        if blow.class.flies() {
            self.launch(blow, Some(target), self.position(target));
        } else if blow.class.is_melee()
            || self.setup.settings.deflect_any_missile
            || !self.deflects(&blow, target)
        {
            self.land(&blow, target);
        } else if !self.stats(blow.source).is(Targets::STRUCTURE) {
            self.hurt(Damage { source: target, ..blow.damage(blow.amount) }, blow.source);
        }
    }

    /// Rolls to miss, and else adds criticals and bonuses (W59).
    fn embellish(&mut self, blow: &mut Blow, target: UnitId) {
        let (id, setup) = (blow.source, self.setup);
        blow.strikes = std::mem::take(&mut self.unit_mut(id).strikes);
        self.spend_attack(id);
        if self.misses(blow, target) {
            (blow.has_missed, blow.strikes) = (true, Strikes::default());
            blow.amount *= setup.settings.miss_damage_reduction;
            return self.observer.note(
                || "missed, and lands for a share".into(),
                setup.settings.miss_damage_reduction,
            );
        }
        for (buff, strike) in blow.strikes.iter(&setup.book) {
            self.multiply(&mut blow.amount, buff, strike.multiplier);
        }
        for (buff, strike) in
            blow.strikes.iter(&setup.book).filter(|(_, strike)| strike.role != Role::Bash)
        {
            self.add_bonus(&mut blow.amount, buff, strike.bonus);
        }
        self.weaken(id, &mut blow.amount);
    }

    /// Rolls for evasion, a curse and a shot uphill (W60).
    fn misses(&mut self, blow: &Blow, target: UnitId) -> bool {
        let (id, setup) = (blow.source, self.setup);
        if blow.strikes.iter(&setup.book).any(|(_, strike)| strike.never_misses) {
            return false;
        }
        let (attacker, defender) = (self.stats(id), self.stats(target));
        let level = |id| setup.terrain.level_at(self.position(id));
        let may_be_uphill =
            setup.settings.uphill_miss && setup.terrain.has_cliffs && !blow.class.is_melee();
        let is_uphill =
            may_be_uphill && !attacker.flies && !defender.flies && level(id) < level(target);
        let chances = [
            ("evaded", defender.evasion),
            ("cursed", attacker.miss),
            ("uphill", f64::from(is_uphill) * setup.settings.chance_to_miss),
        ];
        let Some((reason, _)) =
            chances.into_iter().find(|&(_, chance)| self.chance(id, |unit| &mut unit.dice, chance))
        else {
            return false;
        };
        self.tell(|_| What::Miss { unit: id, target, reason: reason.into() });
        true
    }

    /// A factor of 0 means none.
    fn multiply(&mut self, amount: &mut f64, buff: &Buff, factor: f64) {
        if factor != 0.0 {
            self.scale(amount, buff.ability, factor);
        }
    }

    pub(super) fn scale(&mut self, amount: &mut f64, ability: AbilityId, factor: f64) {
        if factor != 1.0 {
            *amount = self.setup.arithmetic.scale(*amount, factor);
            self.note_ability(ability, |name| format!("{name}, times"), factor);
        }
    }

    fn add_bonus(&mut self, amount: &mut f64, buff: &Buff, bonus: f64) {
        if bonus != 0.0 {
            *amount += if self.setup.settings.whole_damage { whole(bonus) } else { bonus };
            self.note_ability(buff.ability, |name| format!("{name}, plus"), bonus);
        }
    }

    /// The attacker's own Defend (W83).
    fn weaken(&mut self, id: UnitId, amount: &mut f64) {
        self.for_guards(id, |engine, _, buff, guard| {
            engine.scale(amount, buff.ability, guard.dealt.unwrap_or(1.0))
        });
    }

    /// The blow reaches its first victim. `None` if it came to nothing.
    pub(super) fn land(&mut self, blow: &Blow, target: UnitId) -> Option<Landed> {
        let is_armor_first = self.setup.settings.armor_first;
        if blow.is_plain && !self.stats(target).has_guards {
            let dealt = self.aside(|engine| engine.hurt(blow.damage(blow.amount), target));
            Some(if is_armor_first { Landed::Mitigated(dealt) } else { Landed::Raw })
        } else if is_armor_first {
            self.aside(|engine| engine.land_armor_first(*blow, target)).map(Landed::Mitigated)
        } else {
            self.aside(|engine| engine.land_armor_last(blow, target));
            Some(Landed::Raw)
        }
    }

    fn land_armor_last(&mut self, blow: &Blow, target: UnitId) {
        let (strikes, mut amount) = (blow.strikes.iter(&self.setup.book), blow.amount);
        for (buff, strike) in strikes {
            self.run_strike(blow, target, buff, strike.before, amount);
            let burnt = self.burn_mana(strike, target);
            self.add_bonus(&mut amount, buff, burnt);
            if strike.role == Role::Bash && strike.bonus > 0.0 {
                self.hurt_by_ability(
                    Damage::spell(blow.source, buff.ability, strike.bonus, DamageType::Force),
                    target,
                );
            }
        }
        let life = self.world.life_of(target);
        let dealt = self.hurt(blow.damage(amount), target);
        self.follow_through(blow, target, amount, dealt.lesser(life));
    }

    fn land_armor_first(&mut self, mut blow: Blow, target: UnitId) -> Option<f64> {
        let (id, setup, stats) = (blow.source, self.setup, self.state.stats(target));
        let mut amount = setup.arithmetic.mitigate(
            blow.amount,
            blow.attack,
            DamageType::Normal,
            &stats.protection,
            &mut self.observer,
        );
        if !self.can_touch(blow.attack, target) || self.misses(&blow, target) {
            return None;
        }
        blow.strikes = self.roll_strikes(id, Some(target), blow.weapon);
        self.spend_attack(id);
        let strikes = blow.strikes.iter(&setup.book);
        let is_late =
            |(_, strike): &(&Buff, &Strike)| matches!(strike.role, Role::Bash | Role::Backstab);
        for (buff, strike) in strikes.clone() {
            self.run_strike(&blow, target, buff, strike.before, amount);
            self.multiply(&mut amount, buff, strike.multiplier);
        }
        strikes
            .clone()
            .filter(|strike| !is_late(strike))
            .for_each(|(buff, strike)| self.add_bonus(&mut amount, buff, strike.bonus));
        for comes_last in [false, true] {
            let shares = self.world.records[id].active_buffs(&setup.book).map(|(_, buff)| buff);
            let shares = shares
                .filter(|buff| buff.damage_share != 0.0 && buff.share_comes_last == comes_last)
                .filter(|buff| {
                    buff.damage_share < 0.0
                        || self.gets(id, setup.settings.illusions_get_attack_bonus)
                });
            if let Some((ability, share)) =
                shares.map(|buff| (buff.ability, buff.damage_share)).reduce(|a, b| (a.0, a.1 + b.1))
            {
                self.scale(&mut amount, ability, (1.0 + share).greater(0.0));
            }
        }
        for (buff, strike) in strikes.clone() {
            let burnt = self.burn_mana(strike, target);
            self.add_bonus(&mut amount, buff, burnt);
        }
        self.weaken(id, &mut amount);
        amount = self.soften(blow.damage(amount), target);
        strikes
            .filter(is_late)
            .for_each(|(buff, strike)| self.add_bonus(&mut amount, buff, strike.bonus));
        amount = self.harden(blow.damage(amount), target);
        self.return_damage(blow.damage(amount), target);
        self.hurt_untyped(blow.damage(amount), target);
        self.follow_through(&blow, target, amount, amount);
        Some(amount)
    }

    /// Only magic touches an ethereal victim (W35).
    pub fn can_touch(&self, attack: AttackType, target: UnitId) -> bool {
        !self.stats(target).status.contains(Status::ETHEREAL)
            || self.setup.settings.touches_ethereal(attack)
    }

    /// Lifesteal (W79), then the strikes' effects.
    fn follow_through(&mut self, blow: &Blow, target: UnitId, amount: f64, dealt: f64) {
        let (id, strikes) = (blow.source, blow.strikes.iter(&self.setup.book));
        if self.stats(id).status.contains(Status::SWARMING) {
            self.carry(id, dealt);
        }
        let from_aura = if blow.class.is_melee() { self.stats(id).lifesteal } else { 0.0 };
        let share = strikes.clone().fold(from_aura, |share, (_, strike)| share + strike.lifesteal);
        let mut bloodless = Targets::STRUCTURE | Targets::MECHANICAL;
        bloodless.set(Targets::SPELL_IMMUNE, self.setup.settings.magic_immunes_resist_leech);
        if share > 0.0 && self.are_enemies(id, target) && !self.stats(target).is(bloodless) {
            self.heal(id, id, share * dealt);
        }
        strikes
            .for_each(|(buff, strike)| self.run_strike(blow, target, buff, strike.effects, amount));
    }

    fn run_strike(
        &mut self,
        blow: &Blow,
        target: UnitId,
        buff: &Buff,
        effects: Option<EffectsId>,
        amount: f64,
    ) {
        let is_bash = buff.strike.as_ref().is_some_and(|strike| strike.role == Role::Bash);
        let cause = Cause {
            hit: Some((amount, blow.attack)),
            spares_heroes: !is_bash || self.setup.settings.short_hero_bash,
            pierces_immunity: true,
            ..Cause::new(blow.source, buff.ability, Some(target), self.position(target))
        };
        self.run(effects, cause);
    }
}
