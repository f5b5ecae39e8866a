//! A fourth rule system in one file, which gets every command and study.
//!
//! Each round, every soldier rolls a d20 against the armor of the first enemy standing, and deals its
//! damage on a higher roll. Blows land together at the end of the round.
//!
//!     cargo run --example skirmish -- sim "6 spearmen" "2 knights"
//!     cargo run --example skirmish -- matrix

use std::ops::Range;
use std::process::ExitCode;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use warmath::Warmath;
use warmath::core::army::Army;
use warmath::core::dice::{Dice, Stream};
use warmath::core::ledger::Ledger;
use warmath::core::roster::{Definition, Entry, Origin, Roster, Section, section_schema};
use warmath::core::save::Format;
use warmath::core::{
    BattleId, Checker, Clock, Contents, Draw, Ending, Fight, Group, Hit, HitQuery, Line, Outcome,
    Parameter, Participants, Path, Problem, Problems, Ruleset, Scenario, Sheet, Side, read,
};

fn main() -> ExitCode {
    let warmath = Warmath::new().with_ruleset("skirmish", Skirmish);
    warmath_cli::run_with(warmath, std::env::args_os()).into()
}

pub struct Skirmish;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct File {
    /// New or changed units, by name.
    #[schemars(schema_with = "section_schema::<Unit>")]
    units: Map<String, Value>,
    /// Exactly two.
    sides: Option<Vec<FileSide>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct FileSide {
    name: Option<String>,
    army: Army<Squad>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Squad {
    unit: String,
    count: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Unit {
    hp: f64,
    /// The highest roll that misses.
    armor: u32,
    damage: f64,
    gold: f64,
}

impl Default for Unit {
    fn default() -> Self {
        Self { hp: 10.0, armor: 10, damage: 3.0, gold: 0.0 }
    }
}

impl Definition for Unit {
    const KIND: &'static str = "unit";
    const PRICES: &'static [&'static str] = &["gold"];

    fn check(&self, path: &Path, checker: &mut Checker) {
        checker.within(path, "hp", self.hp, 1.0..=1e6);
        checker.within(path, "armor", self.armor, 0..=20);
        checker.within(path, "damage", self.damage, 0.0..=1e6);
        checker.within(path, "gold", self.gold, 0.0..=1e6);
    }
}

impl Unit {
    /// Playing and explaining share this arithmetic.
    fn strike(&self, target: &Self, roll: u32, ledger: &mut impl Ledger) -> f64 {
        ledger.note(|| "armor to beat".into(), target.armor.into());
        ledger.note(|| "damage".into(), self.damage);
        if roll > target.armor { self.damage } else { 0.0 }
    }
}

/// A document, once it is read.
#[derive(Clone)]
struct Opened {
    units: Roster<Unit>,
    sides: Arc<Vec<FileSide>>,
}

fn stock_units() -> Roster<Unit> {
    let stock = [
        ("Spearman", Unit { hp: 10.0, armor: 10, damage: 3.0, gold: 50.0 }),
        ("Archer", Unit { hp: 7.0, armor: 6, damage: 5.0, gold: 60.0 }),
        ("Knight", Unit { hp: 24.0, armor: 13, damage: 7.0, gold: 150.0 }),
        ("Ogre", Unit { hp: 90.0, armor: 8, damage: 14.0, gold: 200.0 }),
        ("Peasant", Unit { hp: 4.0, armor: 4, damage: 1.0, gold: 0.0 }),
    ];
    let stock = stock.into_iter().map(|(name, definition)| Entry {
        id: name.to_lowercase(),
        name: name.into(),
        origin: Origin::Stock,
        definition,
    });
    stock.collect()
}

const FORMAT: Format = Format { kind: "skirmish", version: 1 };

impl Contents for Opened {
    fn extended(&self, document: &Value) -> Result<Box<dyn Contents>, Problems> {
        let (file, mut opened): (File, _) = (read(document, &Path::default())?, self.clone());
        opened.units.extend(&file.units, "units")?;
        opened.sides = file.sides.map_or(opened.sides, Arc::new);
        Ok(Box::new(opened))
    }

    fn sections(&self) -> Vec<(&'static str, &dyn Section)> {
        vec![("units", &self.units)]
    }

    fn parameters(&self) -> Vec<Parameter> {
        Parameter::list("sides", &self.sides, |_| ())
    }

    fn units(&self, names: &[String]) -> Result<Vec<Sheet>, Problems> {
        let sheet = |entry: &Entry<Unit>| {
            let mut sheet = Sheet::of(entry);
            sheet.traits.price.gold = entry.definition.gold;
            sheet
        };
        Ok(self.units.select(names)?.into_iter().map(sheet).collect())
    }

    fn scenario(&self) -> Result<Box<dyn Scenario>, Problems> {
        let mut checker = Checker::default();
        checker.within(&Path::default(), "sides", self.sides.len(), 2..=2);
        let (mut cast, mut units) =
            (Participants { clock: Clock::Rounds, ..Participants::default() }, Vec::new());
        for (side, FileSide { name, army }) in self.sides.iter().enumerate() {
            let name = name.clone().unwrap_or(format!("Side {}", side + 1));
            cast.sides.push(Side { name, ..Side::default() });
            for (entry, &Squad { ref unit, count }) in army.0.iter().enumerate() {
                let path = Path::from("sides").join(side).join("army").join(entry);
                checker.within(&path, "count", count, 1..=10_000);
                let found = self.units.find(unit).map_err(|problem| problem.at(path.join("unit")));
                let Some(Entry { id, name, definition, .. }) = checker.keep(found).cloned() else {
                    continue;
                };
                cast.groups.push(Group { side, id, name, count, gold: definition.gold });
                units.push(definition);
            }
        }
        checker.verdict()?;
        Ok(Box::new(Battle { cast, units }))
    }
}

impl Ruleset for Skirmish {
    fn stock(&self) -> Box<dyn Contents> {
        Box::new(Opened { units: stock_units(), sides: Arc::default() })
    }

    fn unpack(&self, packed: &[u8]) -> Result<Box<dyn Scenario>, Problem> {
        Ok(Box::new(FORMAT.open::<Battle>(packed)?))
    }

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        File::json_schema(generator)
    }

    fn starter(&self) -> String {
        "rules = \"skirmish\"\nsides = [{ army = \"6 spearmen\" }, { army = \"2 knights\" }]\n"
            .into()
    }

    fn tactics(&self) -> &'static [&'static str] {
        &[]
    }

    fn data(&self) -> String {
        "the skirmish roster".into()
    }
}

#[derive(Serialize, Deserialize)]
struct Battle {
    cast: Participants,
    /// One for each group of the cast.
    units: Vec<Unit>,
}

struct Soldier {
    side: usize,
    group: usize,
    hp: f64,
    dice: Stream,
}

impl Battle {
    const LAST_ROUND: f64 = 1000.0;

    /// Calls `after_round` with the state of the battle, and returns how it ended.
    fn run(&self, battle: BattleId, mut after_round: impl FnMut(&Outcome)) -> Outcome {
        let mut soldiers = Vec::new();
        for (group, Group { side, count, .. }) in self.cast.groups.iter().enumerate() {
            // Each soldier has its own dice, so that variants of a scenario stay paired.
            let dice = |member| Stream::new(battle, Stream::owner(*side, group, member), 0);
            let (side, hp) = (*side, self.units[group].hp);
            soldiers.extend((0..*count as usize).map(|it| Soldier {
                side,
                group,
                hp,
                dice: dice(it),
            }));
        }
        let mut outcome = Outcome::blank(&self.cast);
        loop {
            soldiers.retain(|soldier| soldier.hp > 0.0);
            outcome
                .groups
                .iter_mut()
                .for_each(|losses| (losses.survivors, losses.health) = (0, 0.0));
            for soldier in &soldiers {
                outcome.groups[soldier.group].survivors += 1;
                outcome.groups[soldier.group].health += soldier.hp / self.units[soldier.group].hp;
            }
            after_round(&outcome);
            let mut fronts = [0, 1].map(|side| soldiers.iter().position(|it| it.side == side));
            outcome.ending = match fronts {
                [None, None] => Ending::Draw(Draw::AllFell),
                [_, None] => Ending::Victory(0),
                [None, _] => Ending::Victory(1),
                _ if outcome.duration == Self::LAST_ROUND => Ending::Draw(Draw::TimeLimit),
                _ => {
                    outcome.duration += 1.0;
                    (0..soldiers.len())
                        .for_each(|it| self.attack(&mut soldiers, it, &mut fronts, &mut outcome));
                    continue;
                }
            };
            return outcome;
        }
    }

    fn attack(
        &self,
        soldiers: &mut [Soldier],
        attacker: usize,
        fronts: &mut [Option<usize>; 2],
        outcome: &mut Outcome,
    ) {
        let Soldier { side, group, ref mut dice, .. } = soldiers[attacker];
        let (roll, front) = (dice.roll(20), &mut fronts[1 - side]);
        let target = front.and_then(|front| soldiers.get_mut(front));
        let Some(target) = target.filter(|target| target.side != side) else { return };
        let damage = self.units[group].strike(&self.units[target.group], roll, &mut ());
        outcome.groups[group].damage_dealt += damage.min(target.hp);
        target.hp -= damage;
        if target.hp <= 0.0 {
            outcome.groups[group].kills += 1;
            *front = front.map(|front| front + 1);
        }
    }
}

impl Scenario for Battle {
    fn cast(&self) -> &Participants {
        &self.cast
    }

    fn play(&self, seed: u64, indices: Range<u64>, record: &mut dyn FnMut(u64, &Outcome)) {
        indices.for_each(|index| record(index, &self.run(BattleId { seed, index }, |_| ())));
    }

    fn fight(&self, battle: BattleId) -> Fight {
        let (mut log, mut strength) = (Vec::new(), Vec::new());
        let outcome = self.run(battle, |now| {
            let [mut standing, mut health, mut fielded] = [[0.0; 2]; 3];
            for (group, losses) in self.cast.groups.iter().zip(&now.groups) {
                standing[group.side] += f64::from(losses.survivors);
                health[group.side] += losses.health;
                fielded[group.side] += f64::from(group.count);
            }
            let text = format!("{} stand against {}", standing[0], standing[1]);
            log.push(Line {
                time: now.duration,
                side: None,
                kind: "round".into(),
                text,
                steps: vec![],
            });
            strength.push((now.duration, vec![health[0] / fielded[0], health[1] / fielded[1]]));
        });
        Fight { outcome, log, strength, replay: Value::Null }
    }

    fn hit(&self, query: &HitQuery) -> Result<Hit, Problems> {
        if let Some(key) = query.situation.keys().next() {
            return Err(Problem::unknown("option", key, []).into());
        }
        let (attacker, defender) = (&self.units[query.attacker], &self.units[query.defender]);
        let mut steps = Vec::new();
        let damage = attacker.strike(defender, 20, &mut steps);
        let hits = (1..=20).filter(|&roll| attacker.strike(defender, roll, &mut ()) > 0.0).count();
        Ok(Hit {
            attacker: self.cast.groups[query.attacker].name.clone(),
            defender: self.cast.groups[query.defender].name.clone(),
            hit_chance: hits as f64 / 20.0,
            damage: [(damage, 1.0)].into_iter().collect(),
            steps,
            ..Hit::default()
        })
    }

    fn pack(&self) -> Vec<u8> {
        FORMAT.save(self)
    }
}
