//! The built-in roster is a selection from the game's tables. `WARMATH_REWRITE=1` writes it afresh.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use serde_json::{Map, Value, json};
use warmath_core::roster::{Definition, Entry, Origin, Roster};
use warmath_wc3::definition::{
    Ability, Cell, Hero, Item, Patch, PerLevel, Settings, Stock, Unit, Upgrade, Weapon,
};

use super::{CLASSIC, REFORGED, load_tables};

/// Whatever these summon or turn into comes with them.
const UNITS: &str = "
    hpea hfoo hrif hkni hmpr hsor hspt hgyr hmtm hmtt hrtt hgry hdhw Hpal Hamg Hmkg Hblm
    hwtw hgtw hctw hatw
    opeo ogru ohun otbk ocat orai okod owyv otbr oshm odoc ospm otau Obla Ofar Otch Oshd otrb owtw
    uaco ushd ugho ucry ugar unec uban umtw uabo uobs ufro Udea Ulic Udre Ucrl uzg1 uzg2 unp1 unp2
    ewsp earc esen ebal ehip edot efdr edry edoc emtg echm Edem Ekee Emoo Ewar etrp";
const ITEMS: &str = "
    rat6 rat9 ratc ratf rde1 rde2 rde3 rde4 rst1 rag1 rin1 bgst belv ciri cnob ckng hcun hval mcou
    gcel bspd prvt rhth penr pmna rlif rwiz evtl brac modt clfm spsh ankh
    ofir ofro ocor oli2 oven odef ajen ward kpin lgdh lhst afac sbch
    phea pghe pman pgma pres pnvl pnvu pams hlst mnst hslv plcl shea spro sror sres sreg shas";
const DESTRUCTABLES: &str = "LTlt LTg1 LTbr LTcr LTba";

type Research = &'static [(&'static str, u32)];

/// The corpus has Reforged's ability tables but not its ability profiles. These are the names and
/// research that differ from 1.27's, from `units/*abilityfunc.txt` and `*abilitystrings.txt` of 2.0.3.
const REFORGED_ABILITIES: &[(&str, &str, Research)] = &[
    ("AIa5", "Item Hero Stat Bonus", &[]),
    ("AIi5", "Item Hero Stat Bonus", &[]),
    ("AIs5", "Item Hero Stat Bonus", &[]),
    ("AUa2", "Animate Dead", &[]),
    ("Abu2", "Burrow", &[("Rubu", 1)]),
    ("Abu3", "Burrow", &[("Rubu", 1)]),
    ("Aco2", "Mount Hippogryph", &[]),
    ("Aco3", "Pick up Archer", &[]),
    ("Adec", "Dismount", &[]),
    ("Afrc", "Frost Attack", &[]),
    ("Ahsb", "Sundering Blades", &[("Rhsb", 1)]),
    ("Aatp", "Prioritize", &[]),
    ("Awar", "Pulverize", &[]),
];

fn inert_codes() -> BTreeSet<String> {
    let text = include_str!("../../../../wc3/spellbook/inert.toml");
    let groups: BTreeMap<String, Vec<String>> = toml::from_str(text).unwrap();
    groups.into_values().flatten().collect()
}

/// Fills in what the corpus leaves out of Reforged's files.
fn completed(reforged: Stock, classic: &Stock) -> Stock {
    let abilities = reforged.abilities.iter().cloned().map(|mut entry| {
        if let Some(old) = classic.abilities.get(&entry.id) {
            entry.name.clone_from(&old.name);
            entry.origin = old.origin;
            let Ability { requires, missile_speed, missile_arc, missile_art, .. } =
                old.definition.clone();
            entry.definition =
                Ability { requires, missile_speed, missile_arc, missile_art, ..entry.definition };
        } else {
            entry.origin = Origin::Other;
        }
        if let Some((_, name, research)) = REFORGED_ABILITIES.iter().find(|row| row.0 == entry.id) {
            entry.name = (*name).into();
            entry.definition.requires =
                research.iter().map(|&(id, level)| (id.into(), level)).collect();
        }
        entry
    });
    let units = reforged.units.iter().cloned().map(|mut entry| {
        if let Some(Entry { definition: old, .. }) = classic.units.get(&entry.id) {
            entry.definition.launch[2] = old.launch[2];
            entry.definition.impact_height = old.impact_height;
        }
        entry
    });
    Stock { abilities: abilities.collect(), units: units.collect(), ..reforged }
}

fn select(stock: &Stock) -> Stock {
    let inert = inert_codes();
    let bears = |id: &String| !inert.contains(&stock.abilities.get(id).unwrap().definition.code);
    let mut ids: Vec<String> =
        [UNITS, ITEMS].join(" ").split_whitespace().map(String::from).collect();
    let mut position = 0;
    while let Some(id) = ids.get(position) {
        let mut named: Vec<String> = Vec::new();
        if let Some(Entry { definition: unit, .. }) = stock.units.get(id) {
            let skills = unit.hero.iter().flat_map(|hero| &hero.skills);
            named.extend(unit.abilities.iter().filter(|id| bears(id)).chain(skills).cloned());
        }
        if let Some(item) = stock.items.get(id) {
            named.extend(item.definition.abilities.iter().filter(|id| bears(id)).cloned());
        }
        if let Some(ability) = stock.abilities.get(id) {
            let texts = json!(ability.definition).as_object().unwrap().clone().into_iter();
            let texts = texts.filter(|(key, _)| key == "unit" || key.starts_with("data_"));
            for (_, cells) in texts {
                let cells: PerLevel<Cell> = serde_json::from_value(cells).unwrap();
                for cell in cells.all() {
                    if let Cell::Text(text) = cell {
                        named.extend(text.split(',').map(String::from));
                    }
                }
            }
        }
        for id in named {
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        position += 1;
    }

    let abilities = pick(&stock.abilities, &ids, |_| {});
    let is_required =
        |id: &str| abilities.iter().any(|entry| entry.definition.requires.contains_key(id));
    let upgrades: Roster<_> = (stock.upgrades.iter().cloned())
        .filter_map(|mut entry| {
            let effects = &mut entry.definition.effects;
            effects.retain(|effect| effect.ability.is_empty() || ids.contains(&effect.ability));
            let has_effect = !effects.is_empty() && entry.origin == Origin::Stock;
            (has_effect || is_required(&entry.id)).then_some(entry)
        })
        .collect();
    let trim = |unit: &mut Unit| {
        unit.abilities.retain(bears);
        unit.upgrades.retain(|id| upgrades.get(id).is_some());
    };
    let destructables: Vec<_> = DESTRUCTABLES.split_whitespace().map(String::from).collect();
    Stock {
        facts: Default::default(),
        description: String::new(),
        units: pick(&stock.units, &ids, trim),
        destructables: pick(&stock.destructables, &destructables, |_| {}),
        items: pick(&stock.items, &ids, |item| item.abilities.retain(bears)),
        abilities,
        upgrades,
        settings: stock.settings.clone(),
    }
}

/// In the selection a name is often left to one entry, which the name then means.
fn pick<T: Definition + Clone>(
    roster: &Roster<T>,
    ids: &[String],
    trim: impl Fn(&mut T),
) -> Roster<T> {
    let mut entries: Vec<_> = ids.iter().filter_map(|id| roster.get(id)).cloned().collect();
    for position in 0..entries.len() {
        let name = &entries[position].name;
        if !entries.iter().any(|entry| entry.name == *name && entry.origin == Origin::Stock) {
            entries[position].origin = Origin::Stock;
        }
        trim(&mut entries[position].definition);
    }
    entries.into_iter().collect()
}

/// Every field of every entry.
fn document(stock: &Stock) -> Value {
    fn section<T: Definition + Clone>(roster: &Roster<T>) -> Map<String, Value> {
        let table = |entry: &Entry<T>| {
            let mut table = json!({ "name": entry.name, "origin": entry.origin });
            warmath_core::table::merge(&mut table, json!(entry.definition));
            (entry.id.clone(), table)
        };
        roster.iter().map(table).collect()
    }
    json!({
        "settings": stock.settings,
        "units": section(&stock.units),
        "abilities": section(&stock.abilities),
        "upgrades": section(&stock.upgrades),
        "items": section(&stock.items),
        "destructables": section(&stock.destructables),
    })
}

/// What a table starts from when the earlier patch has none of its name.
fn defaults(path: &[&str]) -> Value {
    let mut table = match path {
        ["settings"] => json!(Settings::default()),
        ["units" | "destructables", _] => json!(Unit::default()),
        ["abilities", _] => json!(Ability::default()),
        ["upgrades", _] => json!(Upgrade::default()),
        ["items", _] => json!(Item::default()),
        [_, _, "weapon" | "weapon2"] => json!(Weapon::default()),
        [_, _, "hero"] => json!({ "skills": Hero::default().skills }),
        _ => json!({}),
    };
    table["origin"] = json!(Origin::Stock);
    table
}

/// Writes what must be laid over `old` to give `new`.
fn write_differences(text: &mut String, path: &[&str], old: &Value, new: &Value) {
    let defaults = defaults(path);
    let old = if old.is_null() { &defaults } else { old };
    let is_table = |key: &str, value: &Value| value.is_object() && key != "requires";
    let mut lines = String::new();
    for (key, value) in new.as_object().unwrap() {
        if *value != old[key] && !is_table(key, value) {
            writeln!(lines, "{key} = {}", written(key, value)).unwrap();
        }
    }
    for key in old.as_object().unwrap().keys().filter(|_| path.len() == 1) {
        if new.get(key).is_none() && old[key].is_object() {
            writeln!(lines, "{key} = false").unwrap();
        }
    }
    if !lines.is_empty() {
        write!(text, "\n[{}]\n{lines}", path.join(".")).unwrap();
    }
    for (key, value) in new.as_object().unwrap().iter().filter(|(key, value)| is_table(key, value))
    {
        write_differences(text, &[path, &[key]].concat(), &old[key], value);
    }
}

fn written(key: &str, value: &Value) -> String {
    match value {
        Value::Null => "false".into(),
        Value::Number(number) => number.as_f64().unwrap().to_string(),
        Value::String(text) if text.contains('\\') => format!("'{text}'"),
        Value::Array(words) if key.ends_with("targets") && words.iter().all(is_one_word) => {
            json!(words.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(",")).to_string()
        }
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| written("", item)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(table) if table.is_empty() => "false".into(),
        Value::Object(table) => {
            let pair = |(key, value): (&String, _)| format!("{key} = {}", written(key, value));
            format!("{{ {} }}", table.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        Value::String(_) | Value::Bool(_) => value.to_string(),
    }
}

fn is_one_word(word: &Value) -> bool {
    word.as_str().is_some_and(|word| !word.is_empty() && !word.contains(','))
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn the_built_in_roster_has_the_games_figures() {
    const HEADINGS: [&str; 2] = [
        "# The melee figures of Warcraft III: The Frozen Throne 1.27.1, in the fields of a scenario file.\n\
         # Fields at their defaults are left out, and so are units' abilities with no bearing on a fight.\n\
         # `origin = \"other\"` marks an entry that its name does not mean.\n",
        "# What Warcraft III: Reforged 2.0.3 changes from 1.27.toml. `false` removes a table.\n",
    ];
    let classic = load_tables(CLASSIC).stock;
    let reforged = completed(load_tables(REFORGED).stock, &classic);
    let wanted = [classic, reforged].map(|stock| document(&select(&stock)));
    if std::env::var_os("WARMATH_REWRITE").is_some() {
        for (patch, old) in Patch::ALL.into_iter().zip([&Value::Null, &wanted[0]]) {
            let mut text = HEADINGS[patch as usize].to_owned()
                + "# Written by the test in crates/import/src/wc3/tests/roster.rs.\n";
            write_differences(&mut text, &[], old, &wanted[patch as usize]);
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../wc3/roster");
            std::fs::write(folder.join(format!("{patch}.toml")), text).unwrap();
        }
        panic!("the roster is rewritten: run the test again without WARMATH_REWRITE");
    }
    for (patch, wanted) in Patch::ALL.into_iter().zip(wanted) {
        let mut differences = String::new();
        write_differences(&mut differences, &[], &document(&Stock::builtin(patch)), &wanted);
        assert_eq!(differences, "", "patch {patch}");
    }
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn every_inert_code_is_one_of_the_games() {
    let stocks = [CLASSIC, REFORGED].map(|tables| load_tables(tables).stock);
    let abilities = || stocks.iter().flat_map(|stock| stock.abilities.iter());
    for code in inert_codes() {
        assert!(abilities().any(|entry| entry.definition.code == code), "{code}");
    }
}
