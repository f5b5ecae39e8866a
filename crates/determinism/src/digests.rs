//! Digests of battles in every ruleset, which must be the same on every target.
//!
//! Saves are digested byte for byte and then played to their end. So where the digests agree, a save
//! made on one target is the very file that the other opens.
//!
//! This is no library, since `cargo package --workspace` would build one without the examples that it embeds.

use serde::Serialize;
use serde_json::{Map, Value, json};
use warmath_core::{BattleId, HitQuery, Outcome, Ruleset, Scenario, save};
use warmath_mud::Mud;
use warmath_rounds::{Preset, Rounds, World};
use warmath_warlaw::WarLaw;
use warmath_warlaw::referee::{Action, Referee, Until};
use warmath_wc3::{OwnGame, Patch, Profile, Stock, Wc3};

const SEED: u64 = 0x9E37_79B9_7F4A_7C15;
/// The battles straddle 2³², where an index kept in a `usize` would wrap on a 32-bit target.
const BATTLES: std::ops::Range<u64> = (1 << 32) - 4..(1 << 32) + 4;
const FIRST: BattleId = BattleId { seed: SEED, index: BATTLES.start };

macro_rules! examples {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, document(include_str!(concat!("../../../examples/", $folder, "/", $name, ".toml"))))),*]
    };
}

/// One line for each digest: the rules, the scenario, what is digested, and the digest.
pub fn digests() -> String {
    let mut lines = String::new();
    let mut add = |rules: &str, name: &str, digests: Digests| {
        for (what, digest) in digests {
            lines += &format!("{rules} {name} {what} {digest:016x}\n");
        }
    };
    let real_time_examples = examples!("wc3": "mirror", "combined-arms", "heroes", "waves");
    for (rules, profile) in [("wc3", Profile::Retail), ("openrealm", Profile::OpenRealm)] {
        let ruleset = Wc3::new(Stock::builtin(Patch::default()), profile);
        for (name, document) in
            real_time_examples.iter().chain(&[("crowd", crowd()), ("skill", skill())])
        {
            add(rules, name, real_time(&ruleset, document));
        }
    }
    for preset in ["oxidus", "new-mud"] {
        for (name, mut document) in examples!("mud": "duel", "hunt", "party") {
            document["settings"]["preset"] = preset.into();
            add(&format!("mud/{preset}"), name, mud(&document));
        }
    }
    for (name, document) in examples!("warlaw": "duel", "ford", "open-field") {
        add("warlaw", name, war_law(&document));
    }
    let blank = Rounds::new(Preset::Blank, World::default());
    add("rounds", "starter", starter(&blank, json!({})));
    add("rounds", "fractions", starter(&blank, fractions()));
    for (rules, preset) in [("diku", Preset::Diku), ("rom", Preset::Rom)] {
        add(rules, "starter", starter(&Rounds::new(preset, World::default()), json!({})));
    }
    add("realtime", "starter", starter(&OwnGame::default(), json!({})));
    add("realtime", "fractions", starter(&OwnGame::default(), curved_armor()));
    lines
}

type Digests = Vec<(&'static str, u64)>;

fn document(text: &str) -> Value {
    let mut document: Map<String, Value> = toml::from_str(text).expect("an example is TOML");
    document.remove("rules");
    document.into()
}

/// Deep ranks round a wall and a cliff, since the examples are too small to crowd and have no route to find.
fn crowd() -> Value {
    json!({
        "field": { "rank": 10, "gap": 1200, "terrain": "1/.\n.#.\n.#.\n..." },
        "sides": [{ "army": "50 footmen, 20 riflemen" }, { "army": "40 grunts, 20 headhunters" }],
    })
}

/// The two players that give orders, with nukes to combine and shells to dodge.
fn skill() -> Value {
    json!({
        "settings": { "playouts": 10, "time_limit": 20 },
        "sides": [
            { "army": "1 level 3 mountain king, 2 riflemen, 1 mortar team", "tactics": "search" },
            { "army": "1 level 3 death knight, 1 level 1 lich, 3 ghouls", "tactics": "micro" },
        ],
    })
}

/// The operations whose last bits could differ between targets, which no starter has.
fn fractions() -> Value {
    let damage = "rolled ^ 1.1 * log(2 + dex) / sqrt(target.ac) + mod(best(2, 3, 6), 0.7)";
    json!({ "attack": { "damage": damage }, "round": { "attacks": "attacks + 0.3" } })
}

fn curved_armor() -> Value {
    let damage = "damage * armor_factor * sqrt(bonus) / log(3 + armor)";
    json!({ "settings": { "armor_formula": "0.93 ^ armor", "damage_formula": damage } })
}

/// JSON writes each float so that it reads back to the same bits.
fn digest(value: &impl Serialize) -> u64 {
    save::hash(&serde_json::to_string(value).expect("results are plain data"))
}

fn outcomes(scenario: &dyn Scenario) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    scenario.play(SEED, BATTLES, &mut |_, outcome| outcomes.push(outcome.clone()));
    outcomes
}

/// A packed scenario names its engine, whose fingerprint any edit to the sources changes.
fn without_engine(packed: &[u8]) -> String {
    let text = String::from_utf8_lossy(packed);
    text[text.find("\"scenario\":").unwrap_or(0)..].into()
}

/// What every ruleset offers.
fn common(ruleset: &dyn Ruleset, scenario: &dyn Scenario) -> Digests {
    let packed = scenario.pack();
    let unpacked = ruleset.unpack(&packed).expect("a packed scenario opens");
    let defender = scenario.cast().groups.iter().position(|group| group.side == 1);
    let query =
        HitQuery { defender: defender.expect("there are two sides"), ..HitQuery::default() };
    let mut digests = vec![
        ("pack", digest(&without_engine(&packed))),
        ("outcomes", digest(&outcomes(&*unpacked))),
        ("fight", digest(&scenario.fight(FIRST))),
        ("hit", digest(&scenario.hit(&query).expect("the first units can fight"))),
    ];
    digests.extend(scenario.exact().map(|exact| ("exact", digest(&exact))));
    digests
}

fn starter(ruleset: &dyn Ruleset, changes: Value) -> Digests {
    let mut document = document(&ruleset.starter());
    warmath_core::table::merge(&mut document, changes);
    common(ruleset, &*ruleset.prepare(&document).expect("a starter is valid"))
}

fn real_time(ruleset: &Wc3, document: &Value) -> Digests {
    let scenario = ruleset.scenario(document).expect("an example is valid");
    let mut battle = scenario.battle(FIRST);
    battle.advance(8.0);
    let saved = battle.save();
    let mut restored = warmath_wc3::Battle::restore(&saved).expect("a save opens");
    assert_eq!(restored.finish(), battle.finish());
    [common(ruleset, &scenario), resumed(&saved, restored.hash())].concat()
}

fn mud(document: &Value) -> Digests {
    let ruleset = Mud::new();
    let scenario = ruleset.skirmish(document).expect("an example is valid");
    let mut battle = scenario.battle(FIRST);
    (0..12).for_each(|_| _ = battle.step());
    let saved = battle.save();
    let mut restored = warmath_mud::sim::Battle::restore(&scenario, &saved).expect("a save opens");
    while battle.step() | restored.step() {}
    assert_eq!(restored.outcome(), battle.outcome());
    [common(&ruleset, &scenario), resumed(&saved, restored.hash())].concat()
}

fn war_law(document: &Value) -> Digests {
    let play = |referee: &mut Referee, until| {
        referee.act(Action::Commander { side: None, until }).expect("the battle is not over");
    };
    let scenario = WarLaw.prepare(document).expect("an example is valid");
    let mut referee = Referee::start(&scenario.pack(), FIRST).expect("a packed scenario opens");
    play(&mut referee, Until::Phase);
    let saved = referee.save();
    let mut restored = Referee::open(&saved).expect("a save opens");
    play(&mut referee, Until::End);
    play(&mut restored, Until::End);
    assert_eq!(restored.outcome(), referee.outcome());
    [common(&WarLaw, &*scenario), resumed(&saved, restored.hash())].concat()
}

fn resumed(saved: &[u8], last_state: u64) -> Digests {
    vec![("save", save::hash(&saved)), ("resumed", last_state)]
}
