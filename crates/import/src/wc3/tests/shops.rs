//! What a map's tech tree and script say of its units' prices, tiers and triggers.

use serde_json::json;
use warmath_core::{Ruleset, Sheet};
use warmath_wc3::{Profile, Wc3};

use super::layers::with_map;
use super::samples::{edit, file, info, objects, set};
use crate::wc3::format::objects::Value::{Text, Whole};

/// A builder of towers that are upgraded twice, and of a guard that waits for the last of them.
fn units(constants: &str, script: &str) -> Vec<Sheet> {
    let tower = |id, gold, next: &'static str| {
        edit("hpea", id, vec![set(b"ugol", Whole(gold)), set(b"uupt", Text(Into::into(next)))])
    };
    let edits = [
        edit("hpea", "hpea", vec![set(b"ubui", Text("t001,g001".into()))]),
        tower("t001", 10, "t002"),
        tower("t002", 25, "t003"),
        tower("t003", 60, "t001"),
        edit("hfoo", "g001", vec![set(b"ureq", Text("t003".into()))]),
    ];
    let loaded = with_map(vec![
        file("war3map.w3i", info(25, 0, 2)),
        file("war3map.w3u", objects(2, false, &edits)),
        file("war3mapMisc.txt", format!("[Misc]\n{constants}")),
        file("war3map.j", script),
    ]);
    let names = ["t001", "t003", "g001"].map(String::from);
    Wc3::new(loaded.stock, Profile::Retail).stock().units(&names).unwrap()
}

#[test]
fn a_tower_costs_all_its_upgrades_where_each_is_paid_for() {
    let gold = |constants| {
        Vec::from_iter(units(constants, "").iter().take(2).map(|it| it.traits.price.gold))
    };
    assert_eq!(
        [gold("RelativeUpgradeCost=1"), gold("RelativeUpgradeCost=0")],
        [[10.0, 95.0], [10.0, 60.0]]
    );
}

#[test]
fn tiers_inherited_prices_and_triggers_are_told() {
    let units = units("", "call CreateUnit(p, 'g001', 0, 0, 0)");
    let told = units.iter().map(|it| {
        json!([
            it.traits.tier,
            it.traits.inherits_price,
            it.unsimulated.iter().any(|it| it.is_trigger)
        ])
    });
    assert_eq!(
        json!(Vec::from_iter(told)),
        json!([[1, false, false], [1, false, false], [3, true, true]])
    );
}

/// Two builders, each of a tower that a fighter of the same name stands in for, and a third that offers both.
#[test]
fn a_fighter_has_the_price_and_the_builder_of_the_tower_that_is_sold() {
    let text = |id, text: &'static str| set(id, Text(text.into()));
    let tower = |id, name, gold, next| {
        edit(
            "hpea",
            id,
            vec![
                text(b"unam", name),
                set(b"ugol", Whole(gold)),
                set(b"umvs", Whole(0)),
                text(b"uupt", next),
                text(b"ubui", ""),
            ],
        )
    };
    let edits = [
        edit("hpea", "b001", vec![text(b"unam", "North"), text(b"ubui", "t001")]),
        edit("hpea", "b002", vec![text(b"unam", "South"), text(b"ubui", "t002")]),
        edit("hpea", "b003", vec![text(b"unam", "Random"), text(b"ubui", "t001,t002")]),
        tower("t001", "Guard", 40, "t003"),
        tower("t002", "Raider", 70, ""),
        tower("t003", "Champion", 40, ""),
        edit("hfoo", "f001", vec![text(b"unam", "Guard")]),
        edit("hfoo", "f002", vec![text(b"unam", "Raider")]),
        edit("hfoo", "f003", vec![text(b"unam", "Champion")]),
        edit("hfoo", "f004", vec![text(b"unam", "Guard")]),
    ];
    let loaded = with_map(vec![
        file("war3map.w3i", info(25, 0, 2)),
        file("war3map.w3u", objects(2, false, &edits)),
        file("war3map.j", "call Swap('t001', 'f001')"),
    ]);
    let names = ["f001", "f002", "f003", "f004", "hfoo"].map(String::from);
    let units = Wc3::new(loaded.stock, Profile::Retail).stock().units(&names).unwrap();
    let told = |it: &Sheet| json!([it.traits.price.gold, it.traits.factions]);
    assert_eq!(
        [told(&units[0]), told(&units[1])],
        [json!([40.0, ["North"]]), json!([70.0, ["South"]])]
    );
    // The script passes over the second Guard, and no builder leads to the stock Footman.
    assert_eq!(
        Vec::from_iter(units.iter().map(|it| it.traits.sold)),
        [true, true, true, false, false]
    );
}

#[test]
fn a_map_that_gives_players_no_builder_or_shop_sells_nothing() {
    let sells_footmen = |script: &str| {
        let loaded = with_map(vec![file("war3map.w3i", info(25, 0, 2)), file("war3map.j", script)]);
        let units = Wc3::new(loaded.stock, Profile::Retail).stock().units(&["hfoo".into()]);
        units.unwrap()[0].traits.sold
    };
    let scripts = ["call MeleeStartingUnits()", "call Place('hpea')", "call Place('hfoo')"];
    assert_eq!(scripts.map(sells_footmen), [true, true, false]);
}
