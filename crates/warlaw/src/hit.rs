//! One attack between two definitions, in a situation that the user describes.

use serde::Deserialize;
use serde_json::Value;
use warmath_core::{Checker, Figure, Hit, HitQuery, Path, Problem, Problems, read};

use crate::attack::{Fighter, Situation};
use crate::morale::MoraleFactors;
use crate::odds::{Odds, Rolled};
use crate::setup::Setup;
use crate::{Aspect, Crossing, Formation, Mode, Morale, Posture, Terrain};

/// The keys of [`HitQuery::situation`]. What is left out comes from the scenario.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    kind: Option<Mode>,
    arc: Option<Aspect>,
    charge: bool,
    range: Option<u32>,
    edges: Vec<Crossing>,
    poor_visibility: Option<bool>,
    terrain: Option<Terrain>,
    rage_target: Option<bool>,
    once_per_round_feat_spent: bool,
    stance: Option<bool>,
    expertise: Option<u8>,
    power_attack: Option<u8>,
    raging: Option<bool>,
    formation: Option<Formation>,
    morale_state: Option<Morale>,
    strength: Option<u32>,
    defender_stance: Option<bool>,
    defender_expertise: Option<u8>,
    defender_raging: Option<bool>,
    defender_formation: Option<Formation>,
    defender_morale_state: Option<Morale>,
    defender_strength: Option<u32>,
    roll: Vec<u32>,
    save: Option<u32>,
    morale_roll: Option<u32>,
}

impl Options {
    fn read(query: &HitQuery, path: &Path) -> Result<Self, Problems> {
        let mut situation = query.situation.clone();
        // On a command line a list is typed as one value, or as several between commas.
        for key in ["edges", "roll"] {
            if let Some(value) = situation.get_mut(key).filter(|value| !value.is_array()) {
                let item = |text: &str| text.trim().parse().unwrap_or(Value::from(text));
                *value = match value.take() {
                    Value::String(text) => text.split(',').map(item).collect(),
                    single => vec![single].into(),
                };
            }
        }
        read(&Value::Object(situation), path)
    }

    /// The attacker and the defender as the options leave them.
    fn fighters<'a>(&self, setup: &'a Setup, query: &HitQuery) -> [Fighter<'a>; 2] {
        let rules = &setup.rules;
        let changed =
            |group: usize, formation: Option<_>, morale: Option<_>, strength: Option<_>| {
                let unit = Fighter::new(&setup.troops[group], rules);
                Fighter {
                    formation: formation.unwrap_or(unit.formation),
                    morale: morale.unwrap_or(unit.morale),
                    ..unit.with_strength(strength.unwrap_or(unit.strength), rules)
                }
            };
        let mut attacker =
            changed(query.attacker, self.formation, self.morale_state, self.strength);
        attacker.posture = Posture {
            stance: self.stance.unwrap_or(attacker.posture.stance),
            expertise: self.expertise.unwrap_or(attacker.posture.expertise),
            power_attack: self.power_attack.unwrap_or(attacker.posture.power_attack),
            raging: self.raging.unwrap_or(attacker.posture.raging),
        };
        let mut defender = changed(
            query.defender,
            self.defender_formation,
            self.defender_morale_state,
            self.defender_strength,
        );
        defender.terrain = self.terrain.unwrap_or(defender.terrain);
        defender.posture = Posture {
            stance: self.defender_stance.unwrap_or(defender.posture.stance),
            expertise: self.defender_expertise.unwrap_or(defender.posture.expertise),
            raging: self.defender_raging.unwrap_or(defender.posture.raging),
            ..defender.posture
        };
        [attacker, defender]
    }

    /// A range means a shot, or a spell for a unit that has only that.
    fn situation(&self, setup: &Setup, attacker: &Fighter) -> Situation {
        let only_casts = attacker.troops.missile_reach == 0 && attacker.troops.unit.spell.is_some();
        let ranged = if only_casts { Mode::Spell } else { Mode::Missile };
        Situation {
            mode: self.kind.or(self.range.map(|_| ranged)).unwrap_or(Mode::Melee),
            aspect: self.arc.unwrap_or(Aspect::Front),
            is_charge: self.charge,
            hexes: self.range.unwrap_or(1),
            crossings: self.edges.iter().copied().filter(|_| !attacker.troops.unit.flies).collect(),
            poor_visibility: self.poor_visibility.unwrap_or(setup.poor_visibility),
            is_rage_target: self.rage_target.unwrap_or(true),
            is_guard_spent: self.once_per_round_feat_spent,
        }
    }

    fn check(
        &self,
        fighters: &[Fighter; 2],
        situation: &Situation,
        at: &Path,
    ) -> Result<(), Problems> {
        let mut checker = Checker::default();
        for (fighter, prefix) in fighters.iter().zip(["", "defender_"]) {
            let troops = fighter.troops;
            checker.within(at, &format!("{prefix}strength"), fighter.strength, 1..=troops.size);
            let formation =
                troops.check_formation(fighter.formation).map_err(|p| p.at("formation"));
            for result in [formation, troops.check_posture(fighter.posture, &Path::default())] {
                checker.keep(
                    result
                        .map_err(|p| Problem { path: at.join(format!("{prefix}{}", p.path)), ..p }),
                );
            }
        }
        let others = [("save", self.save), ("morale_roll", self.morale_roll)];
        for (key, face) in self.roll.iter().map(|&face| ("roll", Some(face))).chain(others) {
            checker.within(at, key, face.unwrap_or(1), 1..=20);
        }
        let (troops, hexes) = (fighters[0].troops, situation.hexes);
        let spell_range = troops.unit.spell.map_or(0, |spell| spell.range);
        let too_far = |reach: u32, rule| {
            format!("{hexes} hexes is out of range: it reaches {reach} ({rule})")
        };
        let fault = match situation.mode {
            _ if fighters[0].morale == Morale::Routed => {
                Some(("morale_state", "a routed unit cannot attack (L3)".into()))
            }
            Mode::Melee if hexes != 1 => Some(("range", "melee reaches 1 hex (L40)".into())),
            Mode::Missile if troops.missile_reach == 0 => {
                Some(("kind", "the attacker has no missile weapon".into()))
            }
            Mode::Missile if troops.ranges.at(hexes).is_none() => {
                Some(("range", too_far(troops.missile_reach, "L7")))
            }
            Mode::Spell if spell_range == 0 => Some(("kind", "the attacker has no spell".into())),
            Mode::Spell if !(1..=spell_range).contains(&hexes) => {
                Some(("range", too_far(spell_range, "L39")))
            }
            _ => None,
        };
        if let Some((key, message)) = fault {
            checker.report(Problem::new(message).at(at.join(key)));
        }
        checker.verdict()
    }
}

pub fn explain(setup: &Setup, query: &HitQuery) -> Result<Hit, Problems> {
    let (rules, groups, path) = (&setup.rules, &setup.cast.groups, Path::from("situation"));
    if query.attacker.max(query.defender) >= groups.len() {
        return Err(Problem::new("the scenario has no such unit").into());
    }
    let options = Options::read(query, &path)?;
    let fighters = options.fighters(setup, query);
    let [attacker, defender] = &fighters;
    let situation = options.situation(setup, attacker);
    options.check(&fighters, &situation, &path)?;

    let pressure = MoraleFactors::default().with_attacker(situation.crossings.morale(rules));
    let rolled = Rolled { luck: options.roll, save: options.save, morale: options.morale_roll };
    let mut steps = Vec::new();
    let odds = Odds::new(rules, [attacker, defender], &situation, pressure, &rolled, &mut steps);
    let unhurt = odds.casualties.chances.iter().filter(|&&(casualties, _)| casualties == 0.0);
    let figures = [
        (
            "any_casualties",
            "causes casualties",
            1.0 - unhurt.map(|(_, chance)| chance).sum::<f64>(),
        ),
        ("disorder", "defender is disordered", odds.disorder),
        ("rout", "defender routs", odds.rout),
        ("elimination", "defender is eliminated", odds.elimination),
    ];

    let settings = &rules.settings;
    let is_melee = situation.mode == Mode::Melee;
    let notes = [
        (
            attacker.troops.unit.flies && !options.edges.is_empty(),
            "A flier's attack passes over every crossing (L51).",
        ),
        (
            situation.is_charge && situation.crossings.has_barrier(),
            "There is no charge against a wall or a gate (L46).",
        ),
        (
            !is_melee && (situation.is_charge || situation.aspect != Aspect::Front),
            "The arc and a charge count only in melee (L7).",
        ),
        (
            situation.is_charge && settings.no_charge_formations.contains(&attacker.formation),
            "In a battle this formation could not charge (L40).",
        ),
        (
            !is_melee
                && situation.poor_visibility
                && situation.hexes > settings.poor_visibility_range,
            "In a battle the target would be too far to see (L38).",
        ),
        (
            !rolled.luck.is_empty() && odds.casualties.min < odds.casualties.max,
            "Another die is due. Give further luck rolls as `roll=18,7`, and a spell's save as `save=12`.",
        ),
    ];
    Ok(Hit {
        attacker: groups[query.attacker].name.clone(),
        defender: groups[query.defender].name.clone(),
        hit_chance: 1.0,
        damage: odds.casualties,
        steps,
        figures: figures
            .map(|(key, label, value)| Figure {
                key: key.into(),
                label: label.into(),
                value,
                is_rate: true,
            })
            .into(),
        notes: notes.iter().filter(|(applies, _)| *applies).map(|&(_, note)| note.into()).collect(),
        ..Hit::default()
    })
}
