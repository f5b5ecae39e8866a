//! The arithmetic of a morale roll (L19, L42).

use warmath_core::ledger::Ledger;

use crate::Morale;
use crate::attack::Fighter;
use crate::settings::Rules;
use crate::sum::Sum;

/// What a unit has been through this round.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct MoraleFactors {
    pub casualties: u32,
    pub attackers: u32,
    /// The lowest total of crossing morale among the attackers.
    pub crossing_morale: i32,
    /// The enemies that engaged it and are now routed or in retreat.
    pub withdrawing: u32,
}

impl MoraleFactors {
    #[inline]
    pub fn with_attacker(self, crossing_morale: i32) -> Self {
        let lowest = if self.attackers == 0 { i32::MAX } else { self.crossing_morale };
        Self { attackers: self.attackers + 1, crossing_morale: lowest.min(crossing_morale), ..self }
    }
}

/// L19.
#[inline]
pub fn modifier(
    rules: &Rules,
    unit: &Fighter,
    pressure: MoraleFactors,
    ledger: &mut impl Ledger,
) -> i32 {
    let Fighter { troops, formation, morale, casualty_state, terrain, posture, .. } = *unit;
    let (charts, terms) = (&*rules.charts, &rules.charts.morale_terms);
    let mut sum = Sum::new(ledger);
    sum.add(|| "soldier ranks".into(), troops.unit.leader.soldier_ranks);
    sum.add(|| "morale stat".into(), troops.unit.morale_stat);
    sum.add(|| "leader".into(), troops.unit.leader.bonus());
    sum.add(|| format!("holding {terrain}"), charts.terrain[terrain].morale);
    sum.add(|| "behind a crossing".into(), pressure.crossing_morale);
    if morale == Morale::Routed {
        sum.add(|| "command in rout".into(), charts.routed.command);
    } else {
        sum.add(|| format!("command in {formation}"), charts.formation_states[formation].command);
    }
    for (label, count, each) in [
        ("enemies withdrawing", pressure.withdrawing, terms.per_enemy_withdrawing),
        ("casualties this round", pressure.casualties, terms.per_casualty_this_phase),
        ("attackers", pressure.attackers, terms.per_attacking_enemy),
    ] {
        sum.add(|| label.into(), count as i32 * i32::from(each));
    }
    sum.add(|| format!("{casualty_state} strength"), charts.casualty_states[casualty_state].morale);
    sum.add(|| morale.to_string(), charts.morale_states[morale].morale);
    sum.add_if(posture.raging, "rage", charts.rage.morale);
    sum.end("morale modifier")
}

/// The chance that a d20 shows `face` or more.
#[inline]
pub fn chance_of_at_least(face: i32) -> f64 {
    f64::from((21 - face).clamp(0, 20)) / 20.0
}

/// A morale roll, as the least faces of the d20 that give its better results.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    pub passes_on: i32,
    /// Below this the unit routs.
    stands_on: i32,
    passed: Morale,
    failed: Morale,
}

impl Check {
    /// The roll of an unrouted unit that took casualties.
    #[inline]
    pub fn to_hold(rules: &Rules, morale: Morale, modifier: i32) -> Self {
        let passes_on = i32::from(rules.settings.morale_dc) - modifier;
        let stands_on = match morale {
            Morale::Disordered => passes_on,
            _ => passes_on.min(passes_on + 1 - i32::from(rules.settings.rout_margin)),
        };
        Self { passes_on, stands_on, passed: morale, failed: Morale::Disordered }
    }

    /// The roll of a unit that was left in peace, to rise by one state.
    #[inline]
    pub fn to_recover(rules: &Rules, morale: Morale, modifier: i32) -> Self {
        let (target, passed) = match morale {
            Morale::Routed => (rules.settings.rally_dc, Morale::Disordered),
            Morale::Disordered => (rules.settings.morale_dc, Morale::Normal),
            Morale::Normal | Morale::Prepared => (rules.settings.morale_dc, Morale::Prepared),
        };
        Self { passes_on: i32::from(target) - modifier, stands_on: 1, passed, failed: morale }
    }

    #[inline]
    pub fn result(&self, face: u32) -> Morale {
        match face as i32 {
            face if face >= self.passes_on => self.passed,
            face if face >= self.stands_on => self.failed,
            _ => Morale::Routed,
        }
    }

    /// The results of passing, of failing and of breaking, each with its chance.
    #[inline]
    pub fn odds(&self) -> [(Morale, f64); 3] {
        let (pass, stand) =
            (chance_of_at_least(self.passes_on), chance_of_at_least(self.stands_on));
        [(self.passed, pass), (self.failed, stand - pass), (Morale::Routed, 1.0 - stand)]
    }
}

/// The roll that an unrouted `defender` must make if the attack takes `casualties` more of it.
#[inline]
pub fn check_after(
    rules: &Rules,
    defender: &Fighter,
    pressure: MoraleFactors,
    casualties: u32,
    ledger: &mut impl Ledger,
) -> Check {
    let after = defender.with_strength(defender.strength - casualties, rules);
    let pressure = MoraleFactors { casualties: pressure.casualties + casualties, ..pressure };
    Check::to_hold(rules, defender.morale, modifier(rules, &after, pressure, ledger))
}

/// L43: the state in which a unit that attacked ends the round.
#[inline]
pub fn after_attacking(morale: Morale) -> Morale {
    morale.min(Morale::Normal)
}
