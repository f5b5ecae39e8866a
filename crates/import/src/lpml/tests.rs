use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use warmath_mud::{Catalog, Mud, Room, Vital, World};

use super::*;
use crate::files::{Disk, Memory};

fn vectors() -> Value {
    serde_json::from_str(include_str!("vectors.json")).unwrap()
}

fn shelf(files: &[(&str, &str)]) -> Memory {
    files.iter().copied().collect()
}

fn value(text: &str, files: &[(&str, &str)]) -> Result<Value, Box<FileProblem>> {
    parse(text, Path::new("/lib/d/mobs/x.lpml"), Path::new("/lib"), &shelf(files))
        .map(|it| it.value)
}

/// Of the first `named` files.
fn library(files: &[(&str, &str)], named: usize) -> Result<Library, Vec<FileProblem>> {
    let paths: Vec<_> = files[..named].iter().map(|(name, _)| PathBuf::from(name)).collect();
    read_library(&paths, &shelf(files)).map(|import| import.library)
}

fn catalog(library: Library, settings: Value) -> Catalog {
    Mud::with(library).unwrap().catalog(&json!({ "settings": settings })).unwrap()
}

fn mob(keys: &str) -> Result<Library, Vec<FileProblem>> {
    library(&[("/x/imp.lpml", &format!("{{type: 'monster', name: 'imp',\n{keys}}}"))], 1)
}

fn advice(catalog: &Catalog) -> Vec<String> {
    catalog.advice(catalog.units.get("imp").unwrap()).into_iter().map(|it| it.message).collect()
}

#[test]
fn the_recorded_cases_parse_as_in_the_mudlib() {
    let cases = vectors()["cases"].take();
    assert_eq!(cases.as_array().unwrap().len(), 21);
    for case in cases.as_array().unwrap() {
        let expected = match case["text"].as_str().unwrap() {
            // Q24 is corrected.
            "{a-b: 1}" => json!({ "a-b": 1 }),
            "{a   b  c: 1}" => json!({ "a   b  c": 1 }),
            _ => case["value"].clone(),
        };
        assert_eq!(
            value(case["text"].as_str().unwrap(), &[]).unwrap_or_default(),
            expected,
            "{case}"
        );
    }
}

#[test]
fn the_rest_of_the_grammar_parses() {
    let text = "\u{feff}{ it's: [-MAX_INT, -Infinity, -0x10, +.5e1], s: 'a\\'\"\r\n  b\r\n\r\n c \\ud83d\\ude00' }";
    assert_eq!(
        value(text, &[]).unwrap(),
        json!({ "it's": [-i64::MAX, null, -16, 5.0], "s": "a'\" b\nc 😀" })
    );
}

#[test]
fn errors_have_a_line_and_a_column() {
    for (text, position, message) in [
        ("{\n  a: 1\n  é: 2}", (3, 3), "expected `,`"),
        ("{é: bare}", (1, 5), "`bare` is not a value"),
        ("[1,\n,2]", (2, 1), "a value is missing"),
        ("{a: [1", (1, 7), "the file ends"),
        ("{a: 99999999999999999999}", (1, 5), "`9999"),
        ("{a: 'C:\\mobs'}", (1, 5), "the escape `\\m`"),
        (&"[".repeat(100_000), (1, 65), "this is nested"),
    ] {
        let found = value(text, &[]).unwrap_err();
        assert!(
            found.position() == position && found.problem.message.starts_with(message),
            "{:?}",
            found.problem
        );
    }
}

#[test]
fn includes_are_spliced_in_as_text() {
    let files = [("/lib/std/keys", "b: 2, c: '#words'"), ("/lib/std/words", "'hello'")];
    let text = "{a: '#../../std/words' 'there', \"#/std/keys\", d: '\\#/std/words'}";
    assert_eq!(
        value(text, &files).unwrap(),
        json!({ "a": "hello there", "b": 2, "c": "hello", "d": "#/std/words" })
    );
}

#[test]
fn includes_cannot_loop_escape_or_explode() {
    let files = [
        ("/lib/a", "'#b'"),
        ("/lib/b", "'#a'"),
        ("/outside", "1"),
        ("/lib/ten", &"'#one',".repeat(40)),
        ("/lib/one", "1"),
    ];
    for (text, message) in [
        ("'#/a'", "includes itself"),
        ("'#/../outside'", "outside the library"),
        (&format!("[{}]", "['#/ten'],".repeat(40)), "1000 includes"),
    ] {
        assert!(value(text, &files).unwrap_err().problem.message.contains(message), "{message}");
    }
}

#[test]
fn a_mob_brings_its_loot_and_food_from_the_library() {
    let files = [
        ("/lib/d/mobs/imp.lpml", "{type: 'monster', name: 'imp', '#/d/mobs/drops.lpml'}"),
        (
            "/lib/d/mobs/drops.lpml",
            "loot: ['/obj/loot/horn.loot', ['pie.food', 5], '/obj/loot/gone.loot'], loot_chance: 20",
        ),
        (
            "/lib/obj/loot/horn.lpml",
            "{name: 'imp horn', mass: 5, value: [2, 'silver'], properties: {autovalue: true}}",
        ),
        ("/lib/obj/food/pie.lpml", "{short: 'pie', uses: 3, properties: {autovalue: true}}"),
    ];
    let catalog = catalog(library(&files, 2).unwrap(), json!({}));
    let item = |id| &catalog.items.get(id).unwrap().definition;
    assert_eq!((item("horn.loot").value, item("horn.loot").autovalue), (20, true));
    assert_eq!((item("pie.food").uses, item("pie.food").autovalue), (3, false));
    let loot = &catalog.units.get("imp").unwrap().definition.loot;
    assert_eq!(loot.iter().map(|drop| drop.chance).collect::<Vec<_>>(), [20.0, 5.0, 20.0]);
    assert_eq!(
        advice(&catalog),
        ["imp: no file was read for /obj/loot/gone.loot, so that loot never drops"]
    );
}

#[test]
fn loot_is_read_in_each_of_its_shapes() {
    let loot = |keys| mob(keys).unwrap().units["imp"]["loot"].clone();
    assert_eq!(loot("loot: {'/a.loot': 10}"), json!([{ "item": "/a.loot", "chance": 10 }]));
    assert_eq!(
        loot("loot: [{'/a': 1, '/b': 3}]"),
        json!([{ "item": { "/a": 1, "/b": 3 }, "chance": 50.0 }])
    );
    assert_eq!(
        loot("loot: [['/a', [7], '/b']]"),
        json!([{ "item": ["/a", "/a", "/b"], "chance": 50.0 }])
    );
}

#[test]
fn keys_without_effect_are_named_until_a_setting_reads_them() {
    let library =
        mob("hp: 300, skills: {combat: {defense: 2}}, level: 2.0, levle: 3, coins: {gold: 5}")
            .unwrap();
    let read = catalog(library.clone(), json!({ "preset": "new-mud" }));
    assert_eq!(read.units.get("imp").unwrap().definition.max_hp, 300.0);
    assert_eq!(
        advice(&read),
        [
            "imp: level 2.0 is read as 1",
            "imp: `gold: 5` is ignored",
            "imp: the key `levle` is ignored"
        ]
    );
    let ignored = catalog(library, json!({}));
    assert_eq!(ignored.units.get("imp").unwrap().definition.max_hp, 100.0);
    assert!(advice(&ignored).contains(&"imp: a mob file's `hp` is ignored".into()));
}

#[test]
fn a_wrong_value_is_underlined_at_its_key() {
    for (keys, key) in [
        ("level: 9000", "level"),
        ("weapon name: 3", "weapon name"),
        ("hp: -1", "hp"),
        ("type: 'fish'", "type"),
    ] {
        let found = mob(keys).unwrap_err().remove(0);
        assert_eq!((&found.text[found.span.clone()], found.position()), (key, (2, 1)));
    }
    let imp = "{type: 'monster', name: 'imp'}";
    assert!(library(&[("/a/imp.lpml", imp), ("/b/imp.lpml", imp)], 2).is_err());
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn the_stock_mobs_parse_and_spawn_as_recorded() {
    let (vectors, folder) =
        (vectors(), PathBuf::from(std::env::var("WARMATH_CORPUS").unwrap()).join("mud"));
    assert_eq!(vectors["files"].as_object().unwrap().len(), 6);
    for (name, recorded) in vectors["files"].as_object().unwrap() {
        let (file, spawns) = (folder.join(name), &vectors["spawns"][name]);
        let mut parsed = parse(&Disk.text(&file).unwrap(), &file, &folder, &Disk).unwrap().value;
        parsed["long"] = parsed["long"].as_str().unwrap().len().into();
        assert_eq!(&parsed, recorded);

        let catalog = catalog(read_library(&[file], &Disk).unwrap().library, json!({}));
        let (id, mut world) =
            (name.trim_end_matches(".lpml"), World::new(catalog.book().unwrap(), 1, ()));
        let (kind, room) = (world.book().kind(id).unwrap(), world.add_room(Room::default()));
        let mobs: Vec<_> = (0..100).map(|_| world.spawn(kind, room)).collect();
        let levels: BTreeSet<_> = mobs.iter().map(|&mob| world[mob].level.to_string()).collect();
        assert_eq!(
            levels,
            spawns["levels_in_100_spawns"].as_object().unwrap().keys().cloned().collect()
        );
        let (mob, book) = (&world[mobs[0]], world.book());
        assert_eq!(
            json!([mob.maximum(Vital::Hp), book[mob.race.unwrap()]]),
            json!([spawns["max_hp"], spawns["race"]])
        );
        assert!(
            mob.skills.iter().next().is_none()
                && !book.settings.races.contains_key(&book[mob.race.unwrap()])
        );
        // D9 and Q13: the file's weapon and chances count, where the mudlib lost them.
        assert_eq!(
            json!([book[mob.natural_name], book[mob.natural.damage_type]]),
            json!([recorded["weapon name"], recorded["weapon type"]])
        );
        let drops = spawns["loot"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!({ "item": it[0], "chance": recorded["loot chance"] }));
        assert_eq!(json!(catalog.units.get(id).unwrap().definition.loot), drops.collect::<Value>());
    }
}

const RAT: &str = "{type: 'monster', name: 'rat', loot: {'/obj/weapon/blunt/2h/club.weapon': 10}}";
const CLUB: &str = "{name: 'oak club', hands: 2, dc: 8.5, type: 'bludgeoning', reach: 2}";

fn whole(files: &[(&str, &str)]) -> Result<Import, Vec<FileProblem>> {
    read_library(&files.iter().map(|(name, _)| name.into()).collect::<Vec<_>>(), &shelf(files))
}

#[test]
fn a_whole_mudlib_gives_its_definitions_and_names_the_rest() {
    let import = whole(&[
        ("/lib/adm/etc/months.lpml", "['Jan']"),
        ("/lib/adm/etc/mssp.lpml", "{name: 'A MUD', type: 'LP'}"),
        ("/lib/d/mobs/rat.lpml", RAT),
        ("/lib/d/marsh/spawn.lpml", "[{path: 'mob/rat'}]"),
        ("/lib/d/marsh/hut.lpml", "{short: 'A hut', exits: {}}"),
        ("/lib/obj/weapon/blunt/2h/club.lpml", CLUB),
        ("/lib/obj/armour/head/cap.lpml", "{slot: 'head', ac: 1.5, defence: {slashing: 4.0}}"),
        ("/lib/obj/armour/ring.lpml", "{slot: 'finger', ac: 1}"),
        ("/lib/obj/clothing/back/cape.lpml", "{slot: 'back'}"),
        ("/lib/tests/broken.lpml", "{a"),
    ])
    .unwrap();
    let skipped: Vec<_> = import.skipped.iter().map(|it| it.0.file_stem().unwrap()).collect();
    assert_eq!(skipped, ["months", "mssp", "spawn", "hut", "broken"]);
    let warned: Vec<_> = import.warnings.iter().map(|it| &it.text[it.span.clone()]).collect();
    assert_eq!(warned, ["reach", "slot"]);
    let items = &import.library.items;
    assert_eq!(items["club"]["weapon"], json!({ "type": "bludgeoning", "hands": 2, "dc": 8.5 }));
    assert_eq!(
        items["cap"]["armor"],
        json!({ "slot": "head", "ac": 1.5, "defense": { "slashing": 4.0 } })
    );
    assert_eq!(items["cape"]["armor"], json!({ "slot": "back", "defense": {} }));
    assert!(items["ring"]["armor"].is_null());
}

#[test]
fn a_broken_definition_is_never_skipped() {
    for (file, text, key) in [
        ("/lib/d/mobs/imp.lpml", "[]", ""),
        ("/lib/d/marsh/imp.lpml", "{a", ""),
        ("/lib/obj/weapon/axe.lpml", "{hands: 3}", "hands"),
        ("/lib/obj/armour/cap.lpml", "{defence: {fire: 'much'}}", "defence"),
        ("/lib/adm/etc/default.lpml", "{TNL_RATE: 0.5}", "TNL_RATE"),
    ] {
        let found = whole(&[("/lib/d/mobs/rat.lpml", RAT), (file, text)]).unwrap_err().remove(0);
        assert!(found.file == Path::new(file) && found.text[found.span].starts_with(key), "{file}");
    }
}

#[test]
fn a_mob_brings_the_weapon_that_it_drops_and_its_mudlibs_constants() {
    let files = [
        ("/lib/d/mobs/rat.lpml", RAT),
        ("/lib/obj/weapon/blunt/2h/club.lpml", CLUB),
        (
            "/lib/adm/etc/default.lpml",
            "{LIB_NAME: 'x', USE_MASS: false, BASE_TNL: 50, CURRENCY: [['shell', 3]], COMBAT: {BASE_DAMAGE: 7}}",
        ),
        ("/lib/adm/etc/config.lpml", "{BASE_TNL: 60, TNL_RATE: 2.0}"),
    ];
    let catalog = catalog(library(&files, 1).unwrap(), json!({ "tnl_rate": 3 }));
    assert_eq!(catalog.advice(catalog.units.get("rat").unwrap()), []);
    let it = catalog.settings;
    assert_eq!((it.use_mass, it.base_tnl, it.tnl_rate, it.base_damage), (false, 60.0, 3.0, 7.0));
    assert!(it.is_later() && it.currency["shell"] == 3);
}

#[test]
fn the_later_revision_reads_procs_and_speed_but_no_other_stats() {
    let library = mob("hp: 30, attack speed: 3.0, plus attack speed: 0.5, proc chance: 40.0, simple procs: [
        {tag: 'gore', damage_type: 'fire'}, {tag: 'gore', messages: ['$N $vgore $t.'], damage_type: 'piercing', cooldown: 8, severity: 'heavy'}]");
    let imp = |settings| {
        catalog(library.clone().unwrap(), settings).units.get("imp").unwrap().definition.clone()
    };
    let later = imp(json!({ "revision": "1d68ba26" }));
    assert_eq!((later.max_hp, later.attack_speed, later.proc_chance), (100.0, 2.5, 40.0));
    assert_eq!(
        json!(later.procs),
        json!([{ "name": "gore", "type": "piercing", "attack_type": "melee", "severity": "heavy", "cooldown": 8, "weight": 100 }])
    );
    assert_eq!(imp(json!({})).attack_speed, 2.0);
    for wrong in ["{tag: 'x'}", "{tag: 'x', damage_type: 'fire', severity: 'dire'}"] {
        let found = mob(&format!("simple procs: [{wrong}]")).unwrap_err().remove(0);
        assert_eq!(&found.text[found.span], "simple procs");
    }
}

#[test]
fn a_type_of_the_mudlibs_own_is_played_as_a_plain_monster() {
    let files = [
        ("/lib/d/mobs/imp.lpml", "{type: 'undead', name: 'imp'}"),
        ("/lib/std/mobs/undead.lpc", ""),
    ];
    let catalog = catalog(library(&files, 1).unwrap(), json!({}));
    assert_eq!(advice(&catalog), ["imp: the code of the type `undead` is not run"]);
}

fn any_json() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        any::<i64>().prop_map(Value::from),
        (-1e9..1e9).prop_map(Value::from),
        "[^#]{0,8}".prop_map(Value::from)
    ];
    scalar.prop_recursive(3, 24, 4, |inner| {
        let object =
            prop::collection::vec(("[^#]{0,5}", inner.clone()), 0..4).prop_map(Value::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), object]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_value_that_is_set_reads_back(json in any_json(), new in any_json(), key in "[a-c]", is_pretty: bool) {
        let mut table = json!({ "a": json, "b": [1] });
        let text = if is_pretty { format!("{table:#}") } else { table.to_string() };
        let (file, path) = (Path::new("/lib/x"), [key.clone()]);
        let set = edit::set(&text, file, Path::new("/"), &shelf(&[]), edit::Dialect::Json, &path, &new);
        table[key] = new;
        prop_assert_eq!(serde_json::from_str::<Value>(&set.unwrap()).unwrap(), table);
    }

    #[test]
    fn json_reads_as_itself(json in any_json()) {
        prop_assert_eq!(value(&format!("{json:#}"), &[]).unwrap(), json);
    }

    #[test]
    fn any_text_gives_a_value_or_a_place(text in r#"([\[\]{},:'"\\#/* \n.é+-]|0x|1e|u00|null|'#/a'){0,30}"#) {
        if let Err(found) = value(&text, &[("/lib/a", &text)]) {
            prop_assert!(found.text.get(found.span.clone()).is_some() && found.position().0 > 0);
        }
    }

    #[test]
    fn a_mob_that_is_read_can_be_played(key in "level|loot|coins|gender|damage|id|skills|hp|loot chance|simple procs|proc chance|plus attack speed", json in any_json()) {
        if let Ok(library) = mob(&format!("{key}: {json}")) {
            catalog(library, json!({ "preset": "new-mud" })).book().unwrap();
        }
    }
}
