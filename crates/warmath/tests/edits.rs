//! Edits of a scenario's text change what they name, and leave every comment where it was.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use warmath::edit::{Edit, apply, written};

#[track_caller]
fn edited(text: &str, path: &str, value: Value) -> String {
    apply(text, [Edit::set(path, value)]).unwrap()
}

#[track_caller]
fn without(text: &str, path: &str) -> String {
    edited(text, path, Value::Null)
}

#[test]
fn a_value_keeps_its_comments() {
    let text = "# Above\n[units.a] # Beside\n# Life\nhp  = 1 # low\n";
    assert_eq!(edited(text, "units.a.hp", json!(20)), text.replace('1', "20"));
}

#[test]
fn setting_and_removing_leaves_no_trace() {
    let text = "rules = \"wc3\"\n";
    let set = edited(text, "units.a.weapon.range", json!(0.5));
    assert_eq!(set, "rules = \"wc3\"\n\n[units.a]\nweapon.range = 0.5\n");
    assert_eq!(without(&set, "units.a.weapon.range"), text);
}

#[test]
fn an_emptied_table_keeps_its_comment() {
    assert_eq!(without("# Why\n[field]\ngap = 1\n", "field.gap"), "# Why\n[field]\n");
}

#[test]
fn a_removed_value_leaves_the_comments_around_it() {
    let text = "[units.a]\n# Patch 3\n\n# Life\n  hp = 1 # low\narmor = 2 # high\n";
    assert_eq!(without(text, "units.a.hp"), text.replace("hp = 1 ", ""));
    assert_eq!(without(text, "units.a.armor"), text.replace("armor = 2 ", ""));
}

const ARMY: &str = "[[sides]] # Human
army = [ # by rank
    { unit = \"a\" }, # front
    # The shooters
    { unit = \"b\" },
    { unit = \"c\" } # back
] # all
";

#[test]
fn a_removed_army_line_leaves_each_comment_on_its_line() {
    let gone = ["{ unit = \"a\" }, ", "    { unit = \"b\" },\n", "{ unit = \"c\" } "];
    for (line, gone) in gone.into_iter().enumerate() {
        assert_eq!(without(ARMY, &format!("sides.0.army.{line}")), ARMY.replace(gone, ""));
    }
    let comments = "# Human\n# by rank\n    # front\n    # The shooters\n    # back\n# all\n";
    assert_eq!(without(ARMY, "sides.0"), comments);
}

#[test]
fn a_whole_new_list_keeps_the_lines_of_the_items_that_stay() {
    let army = json!([{ "unit": "new" }, { "unit": "a" }, { "unit": "c" }]);
    let expected = (ARMY.replace("    { unit = \"b\" },\n", ""))
        .replace("rank\n", "rank\n    { unit = \"new\" },\n");
    assert_eq!(edited(ARMY, "sides.0.army", army), expected);
}

#[test]
fn items_on_one_line_stay_evenly_spaced() {
    let text = "a = { x = 1, y.z = [1, 2], w = 3 } # note\n";
    assert_eq!(without(text, "a.x"), text.replace("x = 1, ", ""));
    assert_eq!(without(text, "a.w"), text.replace(", w = 3", ""));
    assert_eq!(without(text, "a.y.z.1"), text.replace(", 2", ""));
    assert_eq!(edited(text, "a.y.v", json!(4)), text.replace("2],", "2], y.v = 4,"));
}

#[test]
fn line_endings_marks_and_the_order_of_dotted_keys_stay() {
    let text = "\u{feff}a.x = 0x10\r\nb = 'one'\r\na.y = 1_000";
    assert_eq!(edited(text, "a.z", json!(1)), format!("{text}\r\na.z = 1"));
    assert_eq!(edited(text, "a", json!({ "x": 16, "y": 5 })), text.replace("1_000", "5"));
    assert_eq!(without(text, "a.x"), text.replace("a.x = 0x10\r\n", ""));
}

#[test]
fn a_new_table_goes_beside_its_kind_and_above_the_next_ones_comment() {
    let text = "#:schema s.json\n# Ours\n[units.a]\nhp = 1\n\n# Theirs\n[[sides]]\n";
    let expected = text.replace("1\n", "1\n\n[units.b]\nhp = 2\n");
    assert_eq!(edited(text, "units.b.hp", json!(2)), expected);
    assert_eq!(edited(text, "budget", json!(9)), text.replace("# Ours", "budget = 9\n\n# Ours"));
}

#[test]
fn an_army_stays_a_string_while_it_can() {
    let text = "[[sides]]\narmy = \"2 grunts, 1 level 3 seer\" # Orcs\n";
    assert_eq!(edited(text, "sides.0.army.0.count", json!(9)), text.replace('2', "9"));
    assert_eq!(without(text, "sides.0.army.0"), text.replace("2 grunts, ", ""));
    let expected = r#"[[sides]]
army = [
    { unit = "grunts", count = 2 },
    { unit = "seer", count = 1, level = 3, items = ["Ring"] },
] # Orcs
"#;
    assert_eq!(edited(text, "sides.0.army.1.items", json!(["Ring"])), expected);
}

#[test]
fn a_name_that_a_string_would_split_is_listed() {
    let unit = json!({ "unit": "Arthas, King", "count": 1 });
    let text = edited("[[sides]]\narmy = \"1 a\"\n", "sides.0.army.1", unit);
    assert!(text.contains(r#"{ unit = "Arthas, King", count = 1 }"#), "{text}");
}

#[test]
fn a_new_entry_goes_below_the_last_ones_comment() {
    assert_eq!(edited("a = [\n  1, # one\n]\n", "a.1", json!(2)), "a = [\n  1, # one\n  2,\n]\n");
    assert_eq!(edited("a = [\n  1 # one\n]\n", "a.1", json!(2)), "a = [\n  1, # one\n  2\n]\n");
}

#[test]
fn typed_values_are_toml_or_text() {
    let typed = |it: &str| apply("", [Edit { typed: Some(it.into()), ..Edit::remove("a") }]);
    let texts = ["[4, 7]", ".5", "1d2+11", "1\nb = 2"].map(|it| typed(it).unwrap());
    assert_eq!(texts[..3], ["a = [4, 7]\n", "a = 0.5\n", "a = \"1d2+11\"\n"]);
    assert_eq!(data(&texts[3]), json!({ "a": "1\nb = 2" }));
}

#[test]
fn a_place_that_is_not_there_is_refused() {
    for path in ["sides.7.name", "sides.x", "sides.0.army.3", "sides.0", ""] {
        assert!(apply("[[sides]]\narmy = \"1 a\"\n", [Edit::set(path, 1)]).is_err(), "{path}");
    }
}

#[test]
fn a_document_is_written_as_a_person_would() {
    let sides = json!([{ "army": [{ "unit": "a" }] }, { "army": "b", "name": null }]);
    let document =
        json!({ "sides": sides, "units": { "a": { "hp": 1 } }, "field": {}, "map": "m" });
    let expected = "rules = \"wc3\"\nmap = \"m\"\n\n[[sides]]\narmy = [\n    { unit = \"a\" },\n]\n\n\
        [[sides]]\narmy = \"b\"\n\n[units.a]\nhp = 1\n";
    assert_eq!(written("wc3", &document).unwrap(), expected);
}

/// Every way to write a table or a list. With comments in every place that can hold one.
const TANGLE: &str = r#"# top
a.x = 101 #101
"é b" = [102, 103] # pair
a.y = { p = 104, q.r = 105, q.s = [] }

# list
list = [ # open
  106, #106
  # between
  [107, 108], { k = 109 },
  110 #110
  , 111
  # end
] # closed
none = [ # none yet
]

[deep.er.est] # header
text = """
two lines"""
# loose

[[rows]]
n = 112 #112
[rows.sub]
m = { # inline
  u = 113, #113
  v = 114 }

[deep]
w = 115

# second
[[rows]]
[[rows.inner]]
z = 116 #116
# last"#;

fn data(text: &str) -> Value {
    toml::from_str(text).unwrap()
}

/// The path of every value, and of a place for a new one in each.
fn places(value: &Value, path: &str, found: &mut Vec<String>) {
    let inner: Vec<_> = match value {
        Value::Object(table) => table.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(list) => {
            list.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    let new = if value.is_array() { inner.len().to_string() } else { "new".into() };
    found.push(format!("{path}/{new}"));
    for (key, value) in inner {
        found.push(format!("{path}/{key}"));
        places(value, &format!("{path}/{key}"), found);
    }
}

/// The same change, made to plain data.
fn change(document: &mut Value, pointer: &str, new: Value) {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match (document.pointer_mut(parent).unwrap(), key.parse::<usize>(), new) {
        (Value::Array(list), Ok(at), new) => {
            list.splice(at..list.len().min(at + 1), Some(new).filter(|it| !it.is_null()));
        }
        (Value::Object(table), _, Value::Null) => drop(table.remove(key)),
        (Value::Object(table), _, new) => drop(table.insert(key.into(), new)),
        (_, _, Value::Null) => {}
        (plain, _, new) => *plain = json!({ key: new }),
    }
}

/// An emptied table or list of tables may go with its last line.
fn pruned(value: &Value) -> Value {
    let is_kept = |(_, it): &(String, Value)| *it != json!({}) && *it != json!([]);
    match value {
        Value::Object(table) => {
            table.iter().map(|(key, it)| (key.clone(), pruned(it))).filter(is_kept).collect()
        }
        Value::Array(list) => list.iter().map(pruned).collect(),
        _ => value.clone(),
    }
}

fn comments(text: &str) -> Vec<(&str, &str)> {
    text.lines().filter_map(|line| line.split_once('#')).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_edits_change_the_data_and_keep_every_comment(edits: [(Index, Index); 4], is_crlf: bool) {
        let values = json!([null, null, null, 7, "a \"b\"", [], {}, [1, 106], { "k": { "j": [2] } }, [{ "n": 3 }, {}]]);
        let mut text = if is_crlf { TANGLE.replace('\n', "\r\n") } else { TANGLE.into() };
        for (place, value) in edits {
            let (mut expected, mut pointers) = (data(&text), Vec::new());
            places(&expected, "", &mut pointers);
            let (pointer, value) = (place.get(&pointers), value.get(values.as_array().unwrap()));
            let Ok(new) = apply(&text, [Edit::set(&*pointer.replace('/', "."), value.clone())]) else {
                // Only tables can stand among `[[headers]]`, and only what is there can leave a list.
                let (list, at) = pointer.rsplit_once('/').unwrap();
                let is_headed = expected.pointer(list).unwrap()[0].is_object() && !value.is_object();
                let is_missing = value.is_null() && expected.pointer(pointer).is_none();
                prop_assert!(at.parse::<usize>().is_ok() && (is_headed || is_missing), "{pointer} = {value} in\n{text}");
                continue;
            };
            let story = format!("{pointer} = {value} turned\n{text}\ninto\n{new}");
            change(&mut expected, pointer, value.clone());
            prop_assert_eq!(pruned(&data(&new)), pruned(&expected), "{}", story);
            let [before, after] = [&text, &new].map(|it| comments(it));
            prop_assert!(before.iter().map(|it| it.1).eq(after.iter().map(|it| it.1)), "{story}");
            for ((old_code, _), (code, _)) in before.into_iter().zip(after) {
                let has_stayed = code.trim().is_empty() || !old_code.trim().is_empty();
                prop_assert!(has_stayed && (!value.is_null() || is_part_of(code, old_code)), "{story}");
            }
            prop_assert!(!is_crlf || !new.replace("\r\n", "").contains('\n'), "{story}");
            text = new;
        }
    }
}

/// Whether deleting letters from `whole` can give `part`, apart from spaces.
fn is_part_of(part: &str, whole: &str) -> bool {
    let mut letters = whole.chars();
    part.chars().filter(|it| *it != ' ').all(|letter| letters.any(|it| it == letter))
}
