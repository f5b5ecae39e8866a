//! What holds whatever players type.

use std::time::Duration;

use warmath::core::BattleId;
use warmath::core::dice::{Dice, Stream};

use crate::*;

const VERBS: &str = "attack attack attack attack look stop use loot get get drop eat wield wear \
                     remove score skills inventory who revive north south flee assist give group ungroup";
const NOUNS: &str = "rat rat rat ogre ogre ann bob corpse maul dagger jerkin tusk all motes 2.rat";

fn one_of<'a>(words: &'a str, dice: &mut Stream) -> &'a str {
    let words: Vec<_> = words.split_whitespace().collect();
    words[dice.roll(words.len() as u32) as usize - 1]
}

#[test]
fn random_play_is_answered_and_keeps_life_within_bounds() {
    let mut lives: Vec<f64> = Vec::new();
    for seed in 0..6 {
        let mut dice = Stream::new(BattleId { seed, index: 0 }, 0, 0);
        let folder = tempfile::tempdir().unwrap();
        // Rats that fight back, for a few blows.
        let world = WORLD.replace("hp = 1, mp = 0", "hp = 20");
        let server = start(&world, &folder.path().join("arena.db"), 500.0);
        let mut players = ["Ann", "Bob"].map(|name| Client::log_in(server.address(), name));
        // Each player stays within one burst of the limit on lines.
        for turn in 0..80 {
            let player = &mut players[turn % 2];
            let (verb, noun) = (one_of(VERBS, &mut dice), one_of(NOUNS, &mut dice));
            player.send(&if dice.chance(0.3) { verb.into() } else { format!("{verb} {noun}") });
            player.ask(&format!("say turn {turn}"), &format!("turn {turn}"));
            // About a round.
            std::thread::sleep(Duration::from_millis(4));
        }
        let vitals = players.iter().flat_map(|player| &player.gmcp);
        let vitals = vitals.filter(|(_, package, _)| package == "Char.Vitals");
        lives.extend(vitals.filter_map(|(.., vitals)| vitals["hp"].as_str()?.parse::<f64>().ok()));
    }
    // A ghost shows -1.
    assert!(lives.iter().all(|hp| (-1.0..=100.0).contains(hp)), "{lives:?}");
    assert!(lives.iter().any(|&hp| hp < 100.0), "nobody was hurt");
}
