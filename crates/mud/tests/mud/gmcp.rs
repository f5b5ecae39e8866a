//! GMCP against what a telnet client received from the mudlib.

use std::collections::BTreeSet;

use warmath_mud::State;
use warmath_mud::events::gmcp::messages;

use crate::*;

#[derive(Default)]
struct Client(Vec<Value>);

impl Sink for Client {
    fn hear(&mut self, state: &State, event: Event) {
        self.0.extend(messages(state, event).into_iter().map(|it| json!([it.package, it.data])));
    }
}

/// With Q23 corrected.
fn recorded(name: &str) -> Vec<Value> {
    let correct = |message: &Value| {
        let mut data = message["data"].clone();
        if data["current_enemies"] == json!([""]) {
            data["current_enemies"] = json!([data["current_enemy"]]);
        }
        json!([message["package"], data])
    };
    rows(&VECTORS["gmcp_transcripts"][name]["messages"]).iter().map(correct).collect()
}

fn play(player: &str, ogre: &str, is_over: impl Fn(&[Value]) -> bool) -> Vec<Value> {
    let units = format!(
        "units.a = {{ name = 'Alice', kind = 'player', {player} }}\nunits.b = {{ name = 'ogre', {ogre} }}"
    );
    // The recorded ogre did not know Alice again.
    let mut stage = Stage::with(
        document(&format!("{units}\nsettings.safe_revival = true")),
        1,
        Client::default(),
    );
    stage.world.set_safe_room(stage.elsewhere);
    stage.world.engage(stage.a, stage.b);
    while !is_over(&stage.world.sink.0) {
        assert!(stage.world.step() && stage.world.now() < 100.0);
    }
    stage.world.sink.0
}

/// The kinds of message: each with its keys sorted, and with any figure as its number of decimals.
fn shapes(messages: &[Value]) -> BTreeSet<String> {
    let shape = |message: &Value| {
        let field = |(key, value): (&String, &Value)| match value
            .as_str()
            .filter(|it| it.parse::<f64>().is_ok())
        {
            Some(figure) => {
                format!("{key}: {:?}", figure.split_once('.').map(|(_, decimals)| decimals.len()))
            }
            None => format!("{key}: {value}"),
        };
        format!(
            "{} {:?}",
            message[0],
            message[1].as_object().unwrap().iter().map(field).collect::<BTreeSet<_>>()
        )
    };
    messages.iter().map(shape).collect()
}

#[test]
fn a_kill_sends_what_was_recorded() {
    let mut theirs = recorded("player_kills_npc");
    let ours =
        play("xp = 95", "hp = 12", |sent| sent.iter().any(|it| it[1]["current_enemy"] == ""));
    assert_eq!(shapes(&ours), shapes(&theirs));
    theirs.retain(|message| !message[1]["xp"].is_null());
    theirs[2][1]["xp"] = "4".into(); // Q21
    assert_eq!(
        ours.into_iter().filter(|message| !message[1]["xp"].is_null()).collect::<Vec<_>>(),
        theirs
    );
}

#[test]
fn a_death_and_revival_send_what_was_recorded() {
    let theirs = recorded("player_dies_and_revives");
    let is_full_at_one =
        |message: &&Value| message[1]["hp"] == "1.00" && message[1]["max_hp"] == "100.00";
    let ours = play("", "level = 6", |sent| sent.iter().filter(is_full_at_one).count() == 2);
    assert_eq!(shapes(&ours), shapes(&theirs));
    let from_the_fall = |messages: Vec<Value>| {
        messages.into_iter().skip_while(|message| message[1]["hp"] != "0.00").collect::<Vec<_>>()
    };
    assert_eq!(from_the_fall(ours), from_the_fall(theirs));
}

#[test]
fn maxima_and_wealth_are_sent_and_only_to_players() {
    let Stage { mut world, a, b, .. } =
        Stage::with(document("units.a.kind = 'player'"), 1, Client::default());
    let gold = world.book_mut().enter_word("gold");
    for id in [a, b] {
        world.set_maximum(id, Vital::Sp, 120.0);
        world.adjust_maximum(id, Vital::Mp, -10.0);
        world.give_coins(id, gold, 3);
    }
    let expected = [
        json!(["Char.Vitals", { "max_sp": "120.00" }]),
        json!(["Char.Vitals", { "mp": "90.00", "max_mp": "90.00" }]),
        json!(["Char.Status", { "wealth": { "gold": "3" } }]),
        json!(["Char.Status", { "fill": "3", "capacity": "1000" }]),
    ];
    assert_eq!(world.sink.0, expected);
}
