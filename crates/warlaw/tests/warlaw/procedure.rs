//! The turn procedure, rule by rule, with the dice given by hand.

use serde_json::{Value, json};
use warmath_core::table::merge;
use warmath_core::{Draw, Ending};
use warmath_warlaw::referee::Referee;
use warmath_warlaw::{Direction, Formation, Marker, Mode, Morale, Phase, Place, Status};

use crate::{act, document, roll, step, try_act};

/// A 9 by 9 field, with the first side to move. Each unit is its definition with `at` and perhaps `facing`.
pub fn table(extra: &str, sides: [Value; 2]) -> Referee {
    let mut scenario = json!({ "units": {}, "sides": [{ "army": [] }, { "army": [] }] });
    if !extra.contains("field.map") {
        scenario["field"] = json!({ "columns": 9, "rows": 9 });
    }
    for (side, units) in sides.into_iter().enumerate() {
        for (index, mut unit) in units.as_array().unwrap().iter().cloned().enumerate() {
            let (id, fields) =
                (format!("{}{index}", ["a", "b"][side]), unit.as_object_mut().unwrap());
            let entry =
                json!({ "unit": id, "at": fields.remove("at"), "facing": fields.remove("facing") });
            scenario["sides"][side]["army"].as_array_mut().unwrap().push(entry);
            scenario["units"][id] = unit;
        }
    }
    merge(&mut scenario, document(extra));
    let mut referee = Referee::new(&scenario, 1).unwrap();
    act(&mut referee, json!({ "do": "dice", "typed": true }));
    act(&mut referee, json!({ "do": "next" }));
    roll(&mut referee, &[20, 1]);
    referee
}

pub fn try_move(referee: &mut Referee, order: Value) -> Result<(), String> {
    try_act(referee, json!({ "do": "move", "order": order }))
}

pub fn march(referee: &mut Referee, to: [u32; 2]) {
    try_move(referee, json!({ "kind": "march", "to": to })).unwrap();
}

pub fn all_hold(referee: &mut Referee) {
    while referee.view().phase == Phase::Movement {
        act(referee, json!({ "do": "next" }));
    }
}

pub fn try_order(referee: &mut Referee, unit: usize, orders: Value) -> Result<(), String> {
    try_act(referee, json!({ "do": "order", "unit": unit, "orders": orders }))
}

/// Ends movement, gives the orders, and plays the rest of the round with exactly these dice.
#[track_caller]
pub fn fight(referee: &mut Referee, orders: &[(usize, Value)], faces: &[u32]) {
    all_hold(referee);
    for (unit, orders) in orders {
        try_order(referee, *unit, orders.clone()).unwrap();
    }
    act(referee, json!({ "do": "next" }));
    roll(referee, faces);
    assert_eq!(referee.view().die, None);
}

fn marker(referee: &Referee, unit: usize) -> Marker {
    referee.view().units[unit].marker
}

/// A term of the last line that has it.
#[track_caller]
fn term(referee: &Referee, label: &str) -> f64 {
    let steps: Vec<_> = referee.view().log.into_iter().rev().flat_map(|line| line.steps).collect();
    step(&steps, label)
}

pub fn cost(referee: &Referee, unit: usize, to: [u32; 2]) -> Option<f64> {
    let stops = referee.moves(unit).unwrap().stops;
    stops.iter().find(|stop| stop.to == Place(to[0], to[1])).map(|stop| stop.cost)
}

#[track_caller]
fn assert_refused(result: Result<(), String>, reason: &str) {
    let message = result.unwrap_err();
    assert!(message.contains(reason), "{message}");
}

#[test]
fn initiative_counts_the_feat_and_rerolls_ties() {
    let quick = json!([{ "at": [0, 8], "feats": ["improved_initiative"] }, { "at": [2, 8], "feats": ["improved_initiative"] }]);
    let mut referee = table("settings.allow_prepared = false", [json!([{ "at": [0, 0] }]), quick]);
    fight(&mut referee, &[], &[]);
    act(&mut referee, json!({ "do": "next" }));
    roll(&mut referee, &[12, 10, 11, 10]);
    assert_eq!((referee.view().first, referee.view().turn), (1, Some(1)));
}

#[test]
fn steps_cost_what_the_chart_says_for_the_formation() {
    let field = r#"
        field.map = ". . . . .\n. b h .1 .\n. . .= .= .=\n. . . .= .\n. . . . ."
        field.water = [{ kind = "river", below_row = 2 }]
    "#;
    let costs = |formation: &str| {
        let referee = table(
            field,
            [json!([{ "at": [3, 2], "formation": formation }]), json!([{ "at": [0, 0] }])],
        );
        [[2, 1], [3, 1], [4, 2], [3, 3], [2, 3]].map(|to| cost(&referee, 0, to))
    };
    assert_eq!(costs("line"), [None, Some(4.0), Some(2.0), Some(2.0), Some(4.0)]);
    assert_eq!(costs("column"), [None, Some(3.0), Some(0.5), Some(0.5), Some(1.5)]);
    assert_eq!(costs("open_horde"), [Some(2.0), Some(2.0), Some(1.0), Some(1.0), Some(2.0)]);
}

#[test]
fn only_a_first_step_may_cost_more_than_the_unit_has() {
    let sides = || [json!([{ "at": [4, 4] }]), json!([{ "at": [0, 0] }])];
    let river = "field.water = [{ kind = 'river', below_row = 4 }]\n";
    assert_eq!(
        [[4, 5], [4, 6], [5, 5]].map(|to| cost(&table(river, sides()), 0, to)),
        [Some(5.0), None, None]
    );
    assert_eq!(
        cost(&table(&format!("{river}settings.always_one_step = false"), sides()), 0, [4, 5]),
        None
    );
}

#[test]
fn a_march_stops_at_an_enemy_and_passes_through_nobody() {
    let ours = json!([{ "at": [2, 4], "mounted": true }, { "at": [1, 4] }]);
    let mut referee = table("", [ours, json!([{ "at": [4, 3] }])]);
    let mut by = |via: Value, to: [u32; 2]| {
        try_move(&mut referee, json!({ "kind": "march", "via": via, "to": to }))
    };
    assert_refused(by(json!([[3, 4], [4, 4]]), [4, 5]), "must stop on becoming engaged (L34)");
    assert_refused(by(json!([[1, 4]]), [0, 4]), "another unit is there (L28)");
    assert_refused(by(json!([]), [2, 6]), "not the next hex");
    assert_refused(by(json!([[2, 5], [2, 6], [2, 7], [2, 8]]), [3, 8]), "too few movement points");
    assert_refused(by(Value::Null, [9, 0]), "off the map");
}

#[test]
fn a_charge_needs_two_steps_and_a_formation_that_can() {
    for (formation, from, expected) in [("wedge", [4, 1], true), ("column", [4, 1], false)] {
        let mut referee =
            table("", [json!([{ "at": from, "formation": formation }]), json!([{ "at": [4, 4] }])]);
        march(&mut referee, [4, 3]);
        assert_eq!(referee.view().units[0].is_charging, expected, "{formation}");
    }
    for (via, expected) in [(json!([]), false), (json!([[5, 2]]), true), (Value::Null, true)] {
        let mut referee = table("", [json!([{ "at": [4, 2] }]), json!([{ "at": [4, 4] }])]);
        try_move(&mut referee, json!({ "kind": "march", "via": via, "to": [4, 3] })).unwrap();
        assert_eq!(referee.view().units[0].is_charging, expected, "{via}");
    }
}

#[test]
fn the_arc_is_that_in_which_the_attacker_stands() {
    use Direction::*;
    for (facing, attack) in [
        (West, 1.0),
        (NorthWest, 1.0),
        (SouthWest, 1.0),
        (NorthEast, 4.0),
        (SouthEast, 4.0),
        (East, 6.0),
    ] {
        let mut referee =
            table("", [json!([{ "at": [3, 4] }]), json!([{ "at": [4, 4], "facing": facing }])]);
        all_hold(&mut referee);
        assert_eq!(
            try_order(&mut referee, 1, json!({ "melee": 0 })).is_ok(),
            attack == 1.0,
            "{facing}"
        );
        let orders = serde_json::from_value(json!({ "melee": 1 })).unwrap();
        assert_eq!(
            step(&referee.preview(0, None, orders).unwrap().attacks[0].steps, "attack total"),
            attack
        );
    }
}

#[test]
fn a_failed_maneuver_changes_nothing_but_counts_as_moving() {
    for (face, formation) in [(6, Formation::Line), (7, Formation::Wedge)] {
        let mut referee = table(
            "",
            [json!([{ "at": [0, 0], "morale_state": "prepared" }]), json!([{ "at": [8, 8] }])],
        );
        try_move(&mut referee, json!({ "kind": "reform", "formation": "wedge" })).unwrap();
        roll(&mut referee, &[face]);
        assert_eq!(
            (marker(&referee, 0).formation, marker(&referee, 0).morale_state),
            (formation, Morale::Normal)
        );
        all_hold(&mut referee);
        assert_refused(
            try_order(&mut referee, 0, json!({ "posture": { "stance": true } })),
            "it has moved (L37)",
        );
    }
}

#[test]
fn disengaging_takes_retreat_formation_and_heartens_the_enemy() {
    let mut referee = table("", [json!([{ "at": [3, 4] }]), json!([{ "at": [4, 4] }])]);
    assert_refused(try_move(&mut referee, json!({ "kind": "march", "to": [2, 4] })), "is engaged");
    assert_refused(
        try_move(&mut referee, json!({ "kind": "disengage", "via": [], "to": [3, 3] })),
        "(L35)",
    );
    try_move(&mut referee, json!({ "kind": "disengage", "to": [0, 4] })).unwrap();
    roll(&mut referee, &[7]);
    assert_eq!(
        (marker(&referee, 0).at, marker(&referee, 0).formation),
        (Place(0, 4), Formation::Retreat)
    );
    fight(&mut referee, &[], &[1]);
    assert_eq!(
        (term(&referee, "enemies withdrawing"), marker(&referee, 1).morale_state),
        (4.0, Morale::Prepared)
    );
}

#[test]
fn a_routed_unit_flees_home_by_the_cheaper_hex_and_leaves() {
    let routed = |at: [u32; 2]| json!({ "at": at, "morale_state": "routed" });
    let field =
        format!("field.map = '''{}. . . m .\n. . . . .\n. . . . .'''", ". . . . .\n".repeat(5));
    let ours = json!([routed([3, 6]), routed([0, 3]), routed([4, 0]), { "at": [0, 7] }]);
    let referee = table(&field, [ours, json!([{ "at": [4, 7] }])]);
    let path = &referee.view().events[1].path;
    assert_eq!(path, &[Place(2, 5), Place(3, 4), Place(3, 3), Place(4, 2)]);
    assert_eq!(
        [0, 1, 2].map(|unit| marker(&referee, unit).status),
        [Status::Present, Status::Fled, Status::Fled]
    );
}

#[test]
fn sight_is_blocked_on_a_border_only_by_both_hexes() {
    for (row, expected) in [
        (". . . .", true),
        (". m . .", true),
        (". . u .", true),
        (". m u .", false),
        (". l l .", true),
    ] {
        let field = format!("field.map = '''. . . .\n{row}\n. . . .'''");
        let referee = table(
            &field,
            [json!([{ "at": [2, 0], "missile": "sling" }]), json!([{ "at": [2, 2] }])],
        );
        assert_eq!(!referee.orders(0).unwrap().attacks.is_empty(), expected, "{row}");
    }
    for (row, expected) in [("h . . h", true), (". . h .", false)] {
        let field = format!("field.map = '''{row}\n. . . .'''");
        let referee = table(
            &field,
            [json!([{ "at": [0, 0], "missile": "sling" }]), json!([{ "at": [3, 0] }])],
        );
        assert_eq!(!referee.orders(0).unwrap().attacks.is_empty(), expected, "{row}");
    }
}

#[test]
fn melee_limits_shooting() {
    let archer = |at: [u32; 2]| json!({ "at": at, "missile": "long_bow" });
    let ours = json!([archer([1, 4]), archer([4, 0]), archer([5, 6])]);
    let mut referee =
        table("", [ours, json!([{ "at": [2, 4] }, { "at": [7, 6] }, { "at": [6, 2] }])]);
    for order in [
        json!({ "kind": "hold" }),
        json!({ "kind": "hold" }),
        json!({ "kind": "march", "to": [6, 6] }),
    ] {
        try_move(&mut referee, order).unwrap();
    }
    all_hold(&mut referee);
    let mut shoot = |unit, target: usize| {
        try_order(&mut referee, unit, json!({ "ranged": { "shoot": target } }))
    };
    assert_refused(shoot(0, 3), "engaged at the start of the round");
    assert_refused(shoot(1, 3), "the target is in melee");
    assert_refused(shoot(2, 5), "must be adjacent");
    assert_eq!((shoot(1, 5), shoot(2, 4)), (Ok(()), Ok(())));
}

#[test]
fn a_spell_is_halved_by_a_save_and_runs_out() {
    let mage = json!([{ "at": [4, 0], "spell": { "power": 9, "range": 4, "uses": 1 } }]);
    let mut referee = table("", [mage, json!([{ "at": [4, 4], "level": 6 }])]);
    fight(&mut referee, &[(0, json!({ "ranged": { "cast": 1 } }))], &[10, 13, 20]);
    assert_eq!(marker(&referee, 1).strength, 16);
    assert!(referee.orders(0).unwrap().attacks.iter().all(|attack| attack.mode != Mode::Spell));
}

#[test]
fn combat_is_simultaneous() {
    let ours = json!([{ "at": [3, 4], "strength": 2 }]);
    let mut referee = table("", [ours, json!([{ "at": [4, 4], "strength": 2 }])]);
    fight(&mut referee, &[(0, json!({ "melee": 1 })), (1, json!({ "melee": 0 }))], &[20, 20]);
    assert_eq!(referee.view().phase, Phase::Over(Ending::Draw(Draw::AllFell)));
}

#[test]
fn dodge_covers_one_roll_and_each_attacker_counts_once_with_the_lowest_crossing() {
    let ours = json!([{ "at": [3, 3] }, { "at": [6, 4], "missile": "sling" }]);
    let water = "field.water = [{ kind = 'river', below_row = 3 }, { kind = 'stream', hex = [4, 4], sides = ['east'] }]";
    let mut referee = table(water, [ours, json!([{ "at": [4, 4], "feats": ["dodge"] }])]);
    try_move(&mut referee, json!({ "kind": "hold" })).unwrap();
    try_move(&mut referee, json!({ "kind": "march", "via": [], "to": [5, 4] })).unwrap();
    let both = json!({ "melee": 2, "ranged": { "shoot": 2 } });
    fight(&mut referee, &[(0, json!({ "melee": 2 })), (1, both)], &[10, 1, 1, 20]);
    let log = referee.view().log;
    let defenses = log
        .iter()
        .filter(|line| line.kind == "miss")
        .map(|line| step(&line.steps, "defense total"));
    assert_eq!(defenses.collect::<Vec<_>>(), [7.0, 4.0]);
    assert_eq!((term(&referee, "attackers"), term(&referee, "behind a crossing")), (-2.0, 2.0));
}

#[test]
fn a_morale_roll_holds_disorders_or_routs() {
    use Morale::*;
    // Ten casualties give -13 in line: 16 holds, and 6 is short by 10. Disorder takes 5 more.
    for (state, face, expected) in [
        (Normal, 16, Normal),
        (Normal, 15, Disordered),
        (Normal, 7, Disordered),
        (Normal, 6, Routed),
        (Disordered, 20, Routed),
        (Prepared, 12, Prepared),
        (Prepared, 11, Disordered),
    ] {
        let mut referee = table(
            "",
            [json!([{ "at": [3, 4] }]), json!([{ "at": [4, 4], "morale_state": state }])],
        );
        fight(&mut referee, &[(0, json!({ "melee": 1 }))], &[20, face]);
        assert_eq!(
            (marker(&referee, 1).strength, marker(&referee, 1).morale_state),
            (10, expected),
            "{state} {face}"
        );
    }
}

#[test]
fn units_left_in_peace_rally_regain_order_and_prepare() {
    use Morale::*;
    let ours = json!([{ "at": [0, 8], "morale_state": "routed" }, { "at": [4, 0], "morale_state": "disordered" }]);
    for (faces, expected) in
        [([14, 6, 1], [Disordered, Normal, Prepared]), ([13, 5, 1], [Routed, Disordered, Prepared])]
    {
        let mut referee = table("", [ours.clone(), json!([{ "at": [8, 8] }])]);
        fight(&mut referee, &[], &faces);
        assert_eq!([0, 1, 2].map(|unit| marker(&referee, unit).morale_state), expected);
        assert_eq!(
            marker(&referee, 0).formation == Formation::OpenHorde,
            expected[0] == Disordered
        );
    }
}

#[test]
fn attacking_spends_preparation_and_a_use_of_rage() {
    let ours = json!([{ "at": [3, 4], "class": "barbarian", "morale_state": "prepared" }]);
    let mut referee = table("", [ours, json!([{ "at": [4, 4], "ac_bonus": 9 }])]);
    let rage = json!({ "melee": 1, "posture": { "raging": true } });
    fight(&mut referee, &[(0, rage.clone())], &[1]);
    assert_eq!((term(&referee, "prepared"), term(&referee, "rage")), (3.0, 4.0));
    assert_eq!(marker(&referee, 0).morale_state, Morale::Normal);
    act(&mut referee, json!({ "do": "next" }));
    roll(&mut referee, &[20, 1]);
    all_hold(&mut referee);
    assert_refused(try_order(&mut referee, 0, rage), "no uses left (L24)");
}
