//! Players together, and the first half hour of the built-in world.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use warmath::{Request, Warmath};
use warmath_arena::DEFAULT_WORLD;
use warmath_arena::telnet::{DO, ECHO, IAC, WILL, WONT, gmcp};

use crate::*;

#[test]
fn a_group_is_joined_by_consent_and_shares_experience() {
    let (server, _folder) = arena(WORLD);
    let [mut ann, mut bo, mut cy] =
        ["ann", "bo", "cy"].map(|name| Client::log_in(server.address(), name));
    ann.ask("group bo", "You ask Bo to join your group.");
    ann.ask("group", "You are in no group.");
    bo.until("Type `group Ann` to accept.").unwrap();
    bo.ask("group ANN", "You join Ann's group.");
    bo.ask("group ann", "in your group already");
    bo.ask("group", "Ann (level 1), healthy: The Yard");
    // A rat is worth 9 to one player.
    ann.ask("kill rat", "You gain 5 experience.");
    bo.until("You gain 5 experience.").unwrap();
    cy.ask("score", "Experience    95 of 100");

    ann.ask("gtell psst", "You tell the group: psst");
    bo.until("Ann tells the group: psst").unwrap();
    bo.ask("ungroup", "You leave your group.");
    ann.until("Bo leaves your group.").unwrap();
    ann.ask("kill rat", "You gain 9 experience.");
    assert!(!cy.ask("say done", "You say").contains("psst"));
}

#[test]
fn a_friend_assists_heals_and_is_told_from_afar() {
    let world = WORLD.replace("[\"motes\"]", "[\"mend\"], hp = 50, race = \"golem\"")
        + "abilities.mend.effect.heal = 20";
    let (server, _folder) = arena(&world);
    let [mut ann, mut bo] = ["ann", "bo"].map(|name| Client::log_in(server.address(), name));
    bo.ask("assist ann", "They are not fighting.");
    bo.ask("mend ann", "You heal Ann with your mend.");
    ann.ask("score", "Health        70.0");
    ann.ask("kill dummy", "You attack the dummy!");
    bo.ask("assist ann", "You attack the dummy!");
    assert!(ann.ask("flee", "Exits: ").contains("You flee!"));
    bo.until("Ann flees!").unwrap();
    bo.ask("assist ann", "Ann is not here.");
    bo.ask("tell ann come \x1b[2Jback", "You tell Ann: come ");
    assert!(!ann.until("Bo tells you: come ").unwrap().contains("\x1b[2J"));
    bo.ask("tell nobody hello", "No player of that name");
}

#[test]
fn a_gift_moves_once_and_is_kept() {
    let (mut server, folder) = arena(WORLD);
    let [mut ann, mut bo] = ["ann", "bo"].map(|name| Client::log_in(server.address(), name));
    ann.ask("kill rat", "falls dead");
    // Whether or not the corpse has crumbled by now.
    ann.send("loot");
    ann.ask("get coins\r\ni", "In your pack");
    ann.ask("give 4 copper to bo", "You do not have that many.");
    ann.ask("give 2 copper coins to Bo", "You give Bo 2 copper.");
    ann.ask("give dagger to rat", "No player of that name");
    ann.ask("give dagger bo", "You give Bo the dagger.");
    bo.until("Ann gives you the dagger.").unwrap();
    server.stop().unwrap();

    let server = start(WORLD, &folder.path().join("arena.db"), 50.0);
    let [ann, bo] =
        ["ann", "bo"].map(|name| Client::log_in(server.address(), name).ask("i", "In your pack"));
    assert!(!ann.contains("dagger") && ann.contains(" 1 copper"), "{ann}");
    assert!(bo.contains("dagger (2)") && bo.contains(" 2 copper"), "{bo}");
}

#[test]
fn a_mob_flees_where_it_can_be_followed_and_comes_home() {
    let world = WORLD.replace("max_hp = 1e6, mp = 0", "max_hp = 1e6, hp = 1e5, flee_below = 50");
    let (server, _folder) = arena(&world);
    let mut ann = Client::log_in(server.address(), "ann");
    assert!(ann.ask("kill dummy", "The dummy leaves").contains("leaves north"));
    ann.until("The dummy arrives.").unwrap();
}

#[test]
fn an_echo_is_refused_unless_offered_and_a_ping_is_answered() {
    let (server, _folder) = arena(WORLD);
    let mut stream = TcpStream::connect(server.address()).unwrap();
    stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    let mut exchange = |sent: &[u8], end: &[u8]| {
        stream.write_all(sent).unwrap();
        let mut received = Vec::new();
        while !received.ends_with(end) {
            let mut byte = [0];
            stream.read_exact(&mut byte).unwrap();
            received.extend(byte);
        }
        received
    };
    exchange(&[IAC, DO, ECHO], &[IAC, WONT, ECHO]);
    exchange(b"ann\r\n", &[IAC, WILL, ECHO]);
    let sent = [&[IAC, DO, ECHO], &gmcp("core.ping 120")[..]].concat();
    assert!(!exchange(&sent, &gmcp("Core.Ping")).contains(&WONT));
}

fn study(ask: Value) -> Value {
    let request =
        json!({ "subject": { "text": DEFAULT_WORLD }, "sampling": { "battles": 400 }, "ask": ask });
    json!(Warmath::new().answer(&Request::from_json(&request).unwrap()).unwrap())
}

#[test]
fn each_early_level_has_a_fight_that_is_neither_trivial_nor_hopeless() {
    let table = study(json!({ "zone": { "levels": "1..6" } }));
    for level in 1..=6 {
        let is_fair = |it: &Value| {
            let health_left = it["figures"]["hp_left"]["mean"].as_f64().unwrap_or_default();
            it["level"] == level
                && it["win_rate"]["mean"].as_f64() > Some(0.8)
                && health_left < 0.65
        };
        assert!(table["encounters"].as_array().unwrap().iter().any(is_fair), "level {level}");
    }
}

#[test]
fn a_world_is_a_scenario_in_which_the_player_is_equipped() {
    let tour = study(json!({ "fight": {} }));
    assert_eq!(tour["cast"]["groups"][0]["id"], "adventurer");
    assert!(
        tour["log"].to_string().contains("dagger") && !tour["cast"].to_string().contains("keeper")
    );
}
