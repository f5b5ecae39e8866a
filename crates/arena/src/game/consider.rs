//! Real odds for `consider`, from the simulator, on a thread of its own so that rounds do not wait.

use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};

use warmath::core::{Ending, Scenario};
use warmath::mud::events::prose::title;
use warmath::mud::sim::Skirmish;
use warmath::mud::{FighterId, State};

use super::audience::Session;
use crate::outbox::{Colour, Outbox, line};

/// With this many, no count's 95% interval reaches more than about 30 either way.
const BATTLES: u64 = 1000;
/// Questions that may wait for an answer.
const QUEUE: usize = 64;

struct Question {
    duel: Skirmish,
    foe: String,
    outbox: Arc<Outbox>,
    has_colour: bool,
}

pub struct OddsWorker(SyncSender<Question>);

impl OddsWorker {
    /// Its thread ends when it is dropped.
    pub fn start() -> Self {
        let (sender, questions) = sync_channel(QUEUE);
        std::thread::spawn(move || questions.into_iter().for_each(answer));
        Self(sender)
    }

    /// The error is what the player is told.
    pub fn ask(
        &self,
        state: &State,
        player: FighterId,
        foe: FighterId,
        session: &Session,
    ) -> Result<(), &'static str> {
        let duel = Skirmish::between(state, player, foe).ok_or("The dead are past fighting.")?;
        let (outbox, has_colour) = (Arc::clone(&session.outbox), session.has_colour);
        let question = Question { duel, foe: title(state, foe), outbox, has_colour };
        self.0.try_send(question).map_err(|_| "Too many are weighing their chances. Try again.")
    }
}

fn answer(Question { duel, foe, outbox, has_colour }: Question) {
    let (mut wins, mut deaths, mut seconds, mut health) = (0, 0, 0.0, 0.0);
    duel.play(1, 0..BATTLES, &mut |_, outcome| match outcome.ending {
        Ending::Victory(0) => {
            wins += 1;
            seconds += outcome.duration;
            health += outcome.groups[0].health;
        }
        _ => deaths += u64::from(outcome.groups[0].survivors == 0),
    });
    let (colour, verdict) = match (wins * 100 / BATTLES, deaths * 100 / BATTLES) {
        (95.., _) => (Colour::GREEN, "A safe fight"),
        (65.., _) => (Colour::GREEN, "You should win"),
        (_, 95..) => (Colour::ALARM, "All but certain death"),
        (_, 65..) => (Colour::RED, "You would likely die"),
        _ => (Colour::YELLOW, "Anything could happen"),
    };
    let percent = |share: f64| (share * 100.0).round();
    // The wider of the two counts' 95% intervals; 3 is that of a count of none.
    let variance = |count: u64| count * (BATTLES - count) / BATTLES;
    let margin = (4 * variance(wins).max(variance(deaths))).isqrt().max(3);
    let mut text = format!(
        "{verdict}: as you stand, by blows alone, you beat {foe} in {wins} of {BATTLES} simulated fights \
         and die in {deaths}, give or take {margin}."
    );
    if wins > 0 {
        let (seconds, health) = (seconds / wins as f64, percent(health / wins as f64));
        text += &format!(
            " A win takes about {seconds:.0} seconds and leaves you {health}% of your health."
        );
    }
    let colour = if has_colour { colour } else { Colour::PLAIN };
    outbox.send(&[b"\r\n", &line(colour, &text)[..]].concat());
}
