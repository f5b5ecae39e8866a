//! The arithmetic of an attack (L3 to L16, L39). Battles, odds and the commander all come here.

mod totals;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use totals::{attack_total, defense_terms};
use warmath_core::ledger::Ledger;

use crate::charts::{CasualtyTable, Series};
use crate::settings::Rules;
use crate::sum::Sum;
use crate::troops::Troops;
use crate::{Armor, Aspect, CasualtyState, Crossing, Formation, Morale, Table, Terrain};

words! {
    /// A way of attacking (L3).
    Mode { Melee, Missile, #[serde(alias = "elemental")] Spell }
}

/// How a unit fights for one round (L37).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Posture {
    /// Defensive stance.
    pub stance: bool,
    /// Attack traded for defense.
    pub expertise: u8,
    /// Melee attack traded for casualties.
    pub power_attack: u8,
    /// Spends one use of rage.
    pub raging: bool,
}

/// A unit as it stands in one combat phase.
#[derive(Clone, Copy)]
pub struct Fighter<'a> {
    pub troops: &'a Troops,
    pub formation: Formation,
    pub morale: Morale,
    pub casualty_state: CasualtyState,
    pub strength: u32,
    pub terrain: Terrain,
    pub posture: Posture,
}

impl<'a> Fighter<'a> {
    /// The unit just as it is defined.
    pub fn new(troops: &'a Troops, rules: &Rules) -> Self {
        let strength = troops.starting_strength;
        Self {
            troops,
            formation: troops.unit.formation,
            morale: troops.unit.morale_state,
            casualty_state: rules.settings.casualty_state(strength, troops.size),
            strength,
            terrain: troops.unit.terrain,
            posture: troops.unit.standing_orders(),
        }
    }

    #[inline]
    pub fn with_strength(self, strength: u32, rules: &Rules) -> Self {
        let casualty_state = rules.settings.casualty_state(strength, self.troops.size);
        Self { strength, casualty_state, ..self }
    }
}

/// A set of crossings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Crossings(u8);

impl Crossings {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Crossing> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let crossing = *Crossing::ALL.get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(crossing)
        })
    }

    /// Whether a wall or a gate is among them.
    #[inline]
    pub fn has_barrier(self) -> bool {
        self.0 & Self::from_iter([Crossing::Wall, Crossing::Gate]).0 != 0
    }

    /// What they add to the defender's morale (L42).
    #[inline]
    pub fn morale(self, rules: &Rules) -> i32 {
        self.iter().map(|crossing| i32::from(rules.charts.crossings[crossing].morale)).sum()
    }
}

impl FromIterator<Crossing> for Crossings {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Crossing>>(crossings: I) -> Self {
        Self(crossings.into_iter().fold(0, |set, crossing| set | 1 << crossing as u8))
    }
}

/// Everything about an attack but the two units.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub mode: Mode,
    pub aspect: Aspect,
    pub is_charge: bool,
    pub hexes: u32,
    pub crossings: Crossings,
    pub poor_visibility: bool,
    /// The defender is the enemy that the attacker's rage names.
    pub is_rage_target: bool,
    /// Dodge or Deflect Arrows has already been used this round.
    pub is_guard_spent: bool,
}

impl Situation {
    /// Melee, front to front, on level ground.
    pub const FRONTAL: Self = Self {
        mode: Mode::Melee,
        aspect: Aspect::Front,
        is_charge: false,
        hexes: 1,
        crossings: Crossings(0),
        poor_visibility: false,
        is_rage_target: true,
        is_guard_spent: false,
    };

    /// Nobody charges a wall or a gate (L46).
    #[inline]
    fn charges_home(&self) -> bool {
        self.is_charge && !self.crossings.has_barrier()
    }
}

/// An attack with everything worked out but the dice.
#[derive(Clone, Copy)]
pub struct Strike<'a> {
    luck: &'a Series<20>,
    table: &'a CasualtyTable,
    table_name: Table,
    armor: Armor,
    pub attack: i32,
    /// For the first roll, and for later ones.
    defenses: [i32; 2],
    bonus: i32,
    factor: i32,
    /// What the defender adds to the casualties of each roll.
    relief: i32,
    most_casualties: u32,
    /// A luck roll is the highest of this many d20.
    pub luck_dice: u32,
    /// The least d20 with which the defender saves, if it gets a save.
    pub save: Option<i32>,
    /// How many rolls may follow the first.
    extra_rolls: u32,
    /// A roll follows only one that caused casualties.
    needs_casualties: bool,
}

impl<'a> Strike<'a> {
    #[inline]
    pub fn new(
        rules: &'a Rules,
        attacker: &Fighter,
        defender: &Fighter,
        situation: &Situation,
        ledger: &mut impl Ledger,
    ) -> Self {
        let (charts, troops, mode) = (&*rules.charts, attacker.troops, situation.mode);
        let attack = attack_total(rules, attacker, defender, situation, Sum::new(ledger));
        let mut defense = defense_terms(rules, defender, situation, Sum::new(ledger));
        let later_defense = defense.total;
        if !situation.is_guard_spent {
            defense.add_feats(defender.troops, ", first roll only", |feat| match mode {
                Mode::Melee => feat.first_melee_defense,
                Mode::Missile => feat.first_missile_defense,
                Mode::Spell => 0,
            });
        }
        let first_defense = defense.end("defense total");

        let mut bonus = Sum::new(ledger);
        bonus.add_if(
            mode == Mode::Melee,
            "Power Attack, casualties",
            attacker.posture.power_attack,
        );
        bonus.add_feats(troops, ", casualties", |feat| match mode {
            Mode::Melee => feat.melee_casualties,
            Mode::Missile => feat.missile_casualties,
            Mode::Spell => 0,
        });
        let bonus = bonus.total;
        let mut factor = 1;
        if mode == Mode::Melee && situation.charges_home() && troops.unit.mounted {
            factor = troops.best(|feat| feat.mounted_charge_factor).max(1) as i32;
        }
        if factor > 1 {
            ledger.note(|| "Spirited Charge, casualties times".into(), factor.into());
        }
        let mut relief = Sum::new(ledger);
        relief.add_feats(defender.troops, ", casualties", |feat| feat.casualties_taken);
        let reduction = charts.damage_reduction.at(defender.troops.damage_reduction);
        relief.add(|| "damage reduction, casualties".into(), reduction);
        relief.add_if(defender.posture.raging, "rage, casualties", charts.rage.casualties_taken);
        let relief = relief.total;
        let most_casualties = if mode == Mode::Spell { u32::MAX } else { troops.most_casualties };
        if most_casualties < u32::MAX {
            ledger.note(|| "few in number, casualties at most".into(), most_casualties.into());
        }

        let (table_name, extra_rolls) = match mode {
            Mode::Melee => (troops.unit.weapon.into(), troops.best(|feat| feat.cleaves)),
            Mode::Missile => (Table::Missile, troops.best(|feat| feat.extra_shots)),
            Mode::Spell => (Table::Elemental, 0),
        };
        let is_blind = situation.poor_visibility && mode != Mode::Spell;
        Self {
            luck: &charts.luck,
            table: &charts.attack_tables[table_name],
            table_name,
            armor: defender.troops.unit.armor,
            attack,
            defenses: [first_defense, later_defense],
            bonus,
            factor,
            relief,
            most_casualties,
            luck_dice: if is_blind { troops.best(|feat| feat.blind_luck_dice).max(1) } else { 1 },
            save: (mode == Mode::Spell)
                .then(|| i32::from(rules.settings.magic_save_dc) - defender.troops.magic_save),
            extra_rolls,
            needs_casualties: mode == Mode::Melee,
        }
    }

    /// The defense total against the `roll`th roll, counted from 0.
    #[inline]
    pub fn defense(&self, roll: u32) -> i32 {
        self.defenses[usize::from(roll > 0)]
    }

    /// The net attack when the d20 shows `face` (L12).
    #[inline]
    pub fn net(&self, roll: u32, face: u32) -> i32 {
        self.attack - self.defense(roll) + self.luck.at(face)
    }

    /// L13.
    #[inline]
    pub fn cell(&self, roll: u32, face: u32, ledger: &mut impl Ledger) -> u32 {
        let net = self.net(roll, face);
        let cell = self.table.cell(net, self.armor);
        ledger.note(|| format!("luck, d20 shows {face}"), self.luck.at(face).into());
        ledger.note(|| "net attack".into(), net.into());
        ledger.note(|| self.cell_name(net), cell.into());
        cell
    }

    pub fn row(&self, net: i32) -> usize {
        self.table.row(net)
    }

    pub fn cell_name(&self, net: i32) -> String {
        let (table, row) = (self.table_name, self.table.heading(net));
        format!("{table} table, row {row}, armor {}", self.armor)
    }

    /// The casualties that a cell comes to, before the defender's strength limits them (L14, L39).
    #[inline]
    pub fn casualties(&self, cell: u32, is_saved: bool) -> u32 {
        if cell == 0 {
            return 0;
        }
        let dealt =
            if is_saved { cell as i32 / 2 } else { (cell as i32 + self.bonus) * self.factor };
        self.most_casualties.min((dealt + self.relief).max(0) as u32)
    }

    /// Whether another roll follows the `roll`th, if the defender survives it (L15, L16).
    #[inline]
    pub fn goes_on(&self, roll: u32, casualties: u32) -> bool {
        roll < self.extra_rolls && (casualties > 0 || !self.needs_casualties)
    }
}
