//! Figures measured in Warcraft III or asserted by OpenRealm's tests, each played out in a battle.
//!
//! The procs' table, which no battle shows directly, is checked beside its code.

use serde_json::{Value, json};
use warmath_core::{HitQuery, Scenario};
use warmath_wc3::definition::{AttackType, DefenseType, Settings};
use warmath_wc3::{Command, Profile, Status, UnitId};

use crate::lab::{Lab, Run, armed, attack, dummy};
use crate::prepare;

#[test]
fn every_case_passes() {
    let vectors: Value = serde_json::from_str(include_str!("../vectors.json")).unwrap();
    let mut failures = Vec::new();
    for case in vectors["cases"].as_array().unwrap() {
        let profiles = match case["profile"].as_str().unwrap() {
            "retail" => vec![Profile::Retail],
            "openrealm" => vec![Profile::OpenRealm],
            _ => crate::BOTH.to_vec(),
        };
        for profile in profiles {
            let Some(found) = play(case["kind"].as_str().unwrap(), &case["input"], profile) else {
                continue;
            };
            for (key, expected) in case["expected"].as_object().unwrap() {
                if !agrees(&found[key], expected, case["tolerance"].as_f64().unwrap()) {
                    failures
                        .push(format!("{}: {key} is {}, not {expected}", case["id"], found[key]));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn agrees(found: &Value, expected: &Value, tolerance: f64) -> bool {
    match (found, expected) {
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len()
                && found
                    .iter()
                    .zip(expected)
                    .all(|(found, expected)| agrees(found, expected, tolerance))
        }
        (Value::Number(_), Value::Number(_)) => {
            (number(found) - number(expected)).abs() <= tolerance + 1e-9
        }
        _ => found == expected,
    }
}

/// An absent input is 0.
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

/// `fields` with the input of each name on the right.
fn renamed(input: &Value, fields: &[(&str, &str)]) -> Value {
    fields.iter().filter_map(|&(ours, theirs)| Some((ours, input.get(theirs)?.clone()))).collect()
}

fn constants(input: &Value) -> Value {
    input.get("data").cloned().unwrap_or(json!("tft"))
}

fn play(kind: &str, input: &Value, profile: Profile) -> Option<Value> {
    let lab = Lab::new(profile).with(json!({ "settings": { "constants": constants(input) } }));
    Some(match kind {
        "matrix_row" => matrix_row(input),
        "armor_reduction" => {
            let blow = json!({ "amount": 100, "attack_type": "chaos", "damage_type": "normal", "defense_type": "large", "armor": input["armor"] });
            json!({ "percent": 100.0 - damage(lab, &blow) })
        }
        "damage" => json!({ "damage": damage(lab, input) }),
        "damage_range" | "hero_stats" => figures(lab, input),
        "max_change" => max_change(lab, input),
        "xp_for_level" => {
            json!({ "xp": alone(lab, dummy(json!({ "hero": {} })), json!({ "level": input["level"] })).unit(0).experience() })
        }
        "attack_timing" => attack_timing(lab, input),
        "swing_to_hit" => swing_to_hit(lab, input),
        "splash_factor" => splash_factor(lab, input),
        "chain_shares" => chain_shares(lab, input),
        "spill_hit" => spill_hit(lab, input),
        "evasion" => evasion(lab, input, profile),
        "in_range" => in_range(lab, input),
        "turn_delay" => turn_delay(lab, input),
        "proc_chance" => return None,
        _ => panic!("no test for `{kind}`"),
    })
}

fn matrix_row(input: &Value) -> Value {
    let mut settings = Settings::default();
    settings.set_constants(serde_json::from_value(constants(input)).unwrap());
    let attack: AttackType = serde_json::from_value(input["attack_type"].clone()).unwrap();
    DefenseType::ALL
        .iter()
        .map(|&defense| (defense.to_string(), settings.multiplier(attack, defense)))
        .collect()
}

/// The unit, with a distant enemy that it cannot reach.
fn alone(lab: Lab, unit: Value, entry: Value) -> Run {
    lab.enter(0, unit, entry).put(1, dummy(json!({})), [50_000.0, 0.0]).start()
}

/// Dealt by a weapon that may reach anything: as its hit, or by a strike for what no plain roll can be.
fn damage(lab: Lab, input: &Value) -> f64 {
    let is_plain = input["damage_type"] == "normal"
        && input["amount"].is_u64()
        && input["spell_immune"].is_null()
        && input["invulnerable"].is_null();
    let harm = json!({ "damage": { "hit_share": number(&input["amount"]) / 100.0, "type": input["damage_type"] } });
    let area = json!({ "area": { "radius": 500, "others": true, "targets": "ground,enemy,vuln,invu", "effects": [harm] } });
    let weapon = json!({ "attack": input["attack_type"], "damage": if is_plain { input["amount"].clone() } else { json!(100) } });
    let mut run = lab
        .with(json!({ "abilities": { "echo": { "does": { "passive": { "strike": { "effects": [area] } } } } } }))
        .put(0, armed(weapon, json!({ "abilities": if is_plain { json!([]) } else { json!(["echo"]) } })), [0.0, 0.0])
        .put(1, dummy(renamed(input, &[("armor", "armor"), ("defense", "defense_type")])), [90.0, 0.0])
        .put(1, dummy(json!({})), [50.0, 0.0])
        .start();
    for (flag, status) in
        [("spell_immune", Status::SPELL_IMMUNE), ("invulnerable", Status::INVULNERABLE)]
    {
        if input[flag] == true {
            run.order(1, Command::Afflict { status, seconds: 9.0 });
        }
    }
    run.order(0, attack(if is_plain { 1 } else { 2 })).advance(0.5);
    assert!(!run.hits_by(0).is_empty());
    run.hits_by(0).iter().filter(|hit| hit.target == 1).map(|hit| hit.damage).sum()
}

fn figures(lab: Lab, input: &Value) -> Value {
    let mut unit = renamed(
        input,
        &[
            ("hp", "HP"),
            ("mana", "manaN"),
            ("regen", "regenHP"),
            ("mana_regen", "regenMana"),
            ("armor", "def"),
            ("regen_when", "regenType"),
        ],
    );
    let attributes = [
        ("primary", "Primary"),
        ("str", "STR"),
        ("agi", "AGI"),
        ("int", "INT"),
        ("str_per_level", "STRplus"),
        ("agi_per_level", "AGIplus"),
        ("int_per_level", "INTplus"),
    ];
    let mut entry = json!({ "health": 0.5 });
    if input["level"].is_number() {
        (unit["hero"], unit["mana_start"], entry["level"], entry["items"]) =
            (renamed(input, &attributes), json!(0), input["level"].clone(), json!(["charm"]));
    }
    let weapon = json!({ "damage": format!("{}d{}+{}", input["dice"], input["sides"], input["dmgplus"]), "cooldown": input.get("cool").unwrap_or(&json!(1)) });
    let bonuses =
        renamed(input, &[("str", "bonus_str"), ("agi", "bonus_agi"), ("int", "bonus_int")]);
    let charm = json!({ "abilities": { "charm": { "does": { "passive": bonuses } } }, "items": { "charm": { "abilities": ["charm"] } } });
    let lab = lab.with(charm).with(json!({ "settings": { "blight": input["on_blight"] == true } }));
    let mut run =
        lab.enter(0, armed(weapon, unit), entry).put(1, dummy(json!({})), [-350.0, 0.0]).start();
    let life = run.unit(0).life();
    run.advance(10.0);
    let (unit, swings) = (run.unit(0), run.swings_of(0));
    let shown: Vec<f64> =
        unit.shown_damage().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
    let [str, agi, int] = unit.attributes();
    json!({
        "min": shown[0], "max": shown[1], "str": str, "agi": agi, "int": int, "life": unit.max_life(), "mana": unit.max_mana(),
        "armor": unit.armor(), "armor_shown": unit.armor().round(), "interval": swings[2] - swings[1],
        "life_regen": (unit.life() - life) / 10.0, "mana_regen": unit.mana() / 10.0,
    })
}

fn max_change(lab: Lab, input: &Value) -> Value {
    let (old, new) = (number(&input["old_max"]), number(&input["new_max"]));
    let charm = json!({ "abilities": { "charm": { "does": { "passive": { "hp": (new - old).abs() } } } }, "items": { "charm": { "abilities": ["charm"] } } });
    let hero = dummy(
        json!({ "hp": warmath_core::Real::lesser(old, new), "hero": { "str_per_level": (new - old).abs() / 25.0 } }),
    );
    let entry = json!({ "health": number(&input["current"]) / old, "items": if new < old { json!(["charm"]) } else { json!([]) } });
    let command = match input["cause"].as_str() {
        Some("level") => Command::GainExperience(200.0),
        _ if new < old => Command::DropItem("charm".into()),
        _ => Command::GiveItem("charm".into()),
    };
    let mut run = alone(lab.with(charm), hero, entry);
    assert_eq!(run.order(0, command).unit(0).max_life(), new);
    json!({ "current": run.unit(0).life() })
}

fn attack_timing(lab: Lab, input: &Value) -> Value {
    let weapon = json!({ "cooldown": input["cool"], "damage_point": number(&input["dmgpt"]), "backswing": number(&input["backSw"]) });
    let haste = json!({ "abilities": { "haste": { "does": { "passive": { "attack_speed": number(&input["speed_bonus"]) } } } } });
    let attacker =
        armed(weapon, json!({ "hero": { "agi": input["agi"] }, "abilities": ["haste"] }));
    let lab = lab
        .with(haste)
        .side(0, json!({ "tactics": "guard" }))
        .put(0, attacker, [0.0, 0.0])
        .put(1, dummy(json!({})), [50.0, 0.0]);
    let mut run = lab.start();
    run.order(0, attack(1)).advance(6.0);
    let (swings, hit) = (run.swings_of(0), run.hits_by(0)[0].time);

    // The backswing shows in when it sets off after a target that has left.
    let mut chase = lab.start();
    chase
        .order(0, attack(1))
        .advance(hit)
        .order(1, Command::Move(crate::lab::point(5000.0, 0.0)))
        .advance(3.0);
    let sets_off = chase
        .times(|what| matches!(what, warmath_wc3::What::Walk { unit: UnitId(0), .. }))
        .first()
        .copied();
    json!({ "interval": swings[1] - swings[0], "damage_point": hit - swings[0], "recovery": swings[1] - hit, "backswing": sets_off.map(|time| time - hit) })
}

fn swing_to_hit(lab: Lab, input: &Value) -> Value {
    let class = if input["Missilearc"] == 0.35 { "artillery" } else { "missile" };
    let mut weapon = renamed(
        input,
        &[
            ("damage_point", "dmgpt"),
            ("missile_speed", "Missilespeed"),
            ("missile_arc", "Missilearc"),
        ],
    );
    warmath_core::table::merge(
        &mut weapon,
        json!({ "class": class, "range": 2000, "cooldown": 9, "full_area": 25 }),
    );
    let shooter = armed(weapon, json!({ "launch": [input["launchX"], input["launchY"], 60] }));
    let mut run = lab
        .put(0, shooter, [0.0, 0.0])
        .put(1, dummy(json!({})), [number(&input["centre_distance"]), 0.0])
        .start();
    run.advance(5.0);
    json!({ "seconds": run.hits_by(0)[0].time - run.swings_of(0)[0] })
}

/// One shot from 1000 away at unit 1, at the origin, with further units round it. Returns their shares.
fn shares(lab: Lab, mut weapon: Value, others: &[([f64; 2], f64)]) -> Vec<f64> {
    (weapon["range"], weapon["cooldown"]) = (json!(2000), json!(60));
    let lab =
        lab.put(0, armed(weapon, json!({})), [-1000.0, 0.0]).put(1, dummy(json!({})), [0.0, 0.0]);
    let mut run = others
        .iter()
        .fold(lab, |lab, &(at, radius)| lab.put(1, dummy(json!({ "collision": radius })), at))
        .start();
    run.order(0, attack(1)).advance(5.0);
    assert_eq!(run.harm_by(0)[0], (1, 100.0));
    (2..2 + others.len() as u16).map(|id| (100_000.0 - run.unit(id).life()) / 100.0).collect()
}

fn splash_factor(lab: Lab, input: &Value) -> Value {
    let bands = [
        ("full_area", "Farea"),
        ("half_area", "Harea"),
        ("quarter_area", "Qarea"),
        ("half_factor", "Hfact"),
        ("quarter_factor", "Qfact"),
    ];
    let mut weapon = renamed(input, &bands);
    weapon["class"] = json!("artillery");
    json!({ "factor": shares(lab, weapon, &[([0.0, number(&input["centre_distance"])], number(&input["collision"]))])[0] })
}

fn chain_shares(lab: Lab, input: &Value) -> Value {
    let victims = input["extra_victims"].as_u64().unwrap();
    let row: Vec<_> = (1..=victims).map(|place| ([60.0 * place as f64, 0.0], 0.0)).collect();
    let weapon = |class| json!({ "class": class, "damage_loss": input["damageLoss"], "target_count": victims + 1, "full_area": 100, "spill_distance": 400, "spill_radius": 50 });
    let by_bounce = shares(Lab::new(Profile::Retail), weapon("mbounce"), &row);
    let by_line = shares(lab, weapon("mline"), &row);
    assert!(agrees(&json!(by_bounce), &json!(by_line), 1e-9));
    json!({ "shares": by_line })
}

fn spill_hit(lab: Lab, input: &Value) -> Value {
    let weapon = json!({ "class": "mline", "spill_distance": input["spillDist"], "spill_radius": input["spillRadius"] });
    json!({ "hit": shares(lab, weapon, &[([number(&input["behind"]), number(&input["aside"])], 0.0)])[0] > 0.0 })
}

/// An attack is evaded when the draw is below the chance, which is what `Dice::chance` means.
fn evasion(lab: Lab, input: &Value, profile: Profile) -> Value {
    let chances = input["chances"].as_array().unwrap().iter().enumerate();
    let abilities: Value = chances
        .map(|(index, chance)| {
            (format!("dodge{index}"), json!({ "code": "AEev", "data_a": chance }))
        })
        .collect();
    let names: Vec<_> = abilities.as_object().unwrap().keys().cloned().collect();
    let lab = lab
        .with(json!({ "abilities": abilities }))
        .put(0, armed(json!({}), json!({})), [0.0, 0.0])
        .put(1, dummy(json!({ "abilities": names })), [50.0, 0.0]);
    let chance = 1.0
        - prepare(profile, &lab.document)
            .hit(&HitQuery { defender: 1, ..HitQuery::default() })
            .unwrap()
            .hit_chance;
    let mut dice = warmath_core::dice::Scripted::new([number(&input["draw"])]);
    json!({ "chance": chance, "evaded": warmath_core::dice::Dice::chance(&mut dice, chance) })
}

/// Tried both as a weapon's range and as the range of acquisition.
fn in_range(lab: Lab, input: &Value) -> Value {
    let body = json!({ "collision": input["collision_a"], "min_range": number(&input["minRange"]), "acquire": input["range"] });
    let lab = lab.put(0, armed(json!({ "range": input["range"] }), body), [0.0, 0.0]);
    let lab = lab.put(
        1,
        dummy(json!({ "collision": input["collision_t"] })),
        [number(&input["centre_distance"]), 0.0],
    );
    let hits = !lab.start().advance(1.0).hits_by(0).is_empty();
    let notices =
        lab.side(0, json!({ "tactics": "guard" })).start().advance(0.6).unit(0).target().is_some();
    // In OpenRealm it notices what is too near to hit (W45).
    assert!(hits == notices || notices && number(&input["minRange"]) > 0.0);
    json!({ "in_range": hits })
}

fn turn_delay(lab: Lab, input: &Value) -> Value {
    let lab = lab.side(0, json!({ "facing": input["degrees"] })).put(
        0,
        armed(json!({}), json!({ "turn_rate": input["turnRate"] })),
        [0.0, 0.0],
    );
    let mut run = lab.put(1, dummy(json!({})), [50.0, 0.0]).start();
    json!({ "seconds": run.order(0, attack(1)).advance(1.0).swings_of(0)[0] })
}
