//! Battles that must not be drawn, and one that must.

use serde_json::{Value, json};
use warmath_core::{Draw, Ending};
use warmath_wc3::Profile::{OpenRealm, Retail};
use warmath_wc3::{Command, Status};

use crate::lab::{Lab, armed, dummy};
use crate::{BOTH, outcomes, prepare, win_rate};

fn versus(ours: &str, theirs: &str, gap: u32) -> Value {
    json!({ "field": { "gap": gap }, "sides": [{ "army": ours }, { "army": theirs }] })
}

#[test]
fn no_battle_is_drawn_while_a_spell_keeps_the_sides_apart() {
    for (ours, theirs) in [
        ("1 level 4 blademaster", "1 level 4 blademaster"),
        ("12 gryphon rider", "1 level 10 mountain king"),
    ] {
        for outcome in outcomes(&prepare(Retail, &versus(ours, theirs, 700)), 20) {
            assert!(matches!(outcome.ending, Ending::Victory(_)), "{ours}: {:?}", outcome.ending);
        }
    }
}

#[test]
fn a_timed_status_is_waited_out_however_long_it_lasts() {
    let lab = Lab::new(Retail).put(0, armed(json!({}), json!({})), [0.0, 0.0]).put(
        1,
        dummy(json!({ "hp": 50 })),
        [50.0, 0.0],
    );
    let lab = lab.with(json!({ "settings": { "ends_stalemates": true } }));
    for status in [Status::INVISIBLE, Status::ETHEREAL, Status::INVULNERABLE] {
        // Stalemates are looked for every 30 s, so two of these end just before a look.
        for seconds in [29.99, 45.0, 59.9, 1000.0] {
            let outcome =
                lab.start().order(1, Command::Afflict { status, seconds }).battle.finish();
            assert_eq!(outcome.ending, Ending::Victory(0), "{status:?} for {seconds}");
        }
        let for_ever = Command::Afflict { status, seconds: 5000.0 };
        assert_eq!(
            lab.start().order(1, for_ever).battle.finish().ending,
            Ending::Draw(Draw::CannotHurt)
        );
    }
}

#[test]
fn a_summon_that_cannot_be_hit_is_waited_out() {
    let summoner = dummy(json!({ "hp": 50, "abilities": ["call"] }));
    let summon = json!({ "summon": { "unit": "bird", "duration": 100 } });
    let call = json!({ "does": { "passive": { "on_death": [summon] } } });
    let lab = Lab::new(Retail)
        .put(0, armed(json!({ "targets": "ground" }), json!({})), [0.0, 0.0])
        .put(1, summoner, [50.0, 0.0]);
    let lab = lab.with(json!({
        "settings": { "ends_stalemates": true },
        "abilities": { "call": call },
        "units": { "bird": dummy(json!({ "flies": true })) },
    }));
    let outcome = lab.start().battle.finish();
    assert!(outcome.ending == Ending::Victory(0) && outcome.duration > 100.0, "{outcome:?}");
}

#[test]
fn a_mortar_team_does_not_run_for_ever() {
    for (ours, theirs) in [("1 mortar team", "1 footman"), ("3 mortar team", "4 grunt")] {
        assert_eq!(win_rate(&prepare(OpenRealm, &versus(ours, theirs, 700)), 1, 20), 1.0, "{ours}");
    }
}

#[test]
fn siege_razes_towers_from_beyond_their_range() {
    for (profile, siege) in BOTH.into_iter().flat_map(|it| {
        ["3 demolishers", "3 mortar teams", "3 meat wagons", "3 glaive throwers"]
            .map(|siege| (it, siege))
    }) {
        for outcome in outcomes(&prepare(profile, &versus("4 guard towers", siege, 1500)), 5) {
            assert_eq!(
                (outcome.ending, outcome.groups[0].damage_dealt),
                (Ending::Victory(1), 0.0),
                "{siege}"
            );
        }
    }
}
