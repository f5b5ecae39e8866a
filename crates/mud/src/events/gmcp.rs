//! GMCP messages (M103, M104). Every scalar is a JSON string.

use std::fmt;

use serde_json::{Value, json};

use super::Event;
use crate::fighter::{CAPACITY, Fighter};
use crate::{FighterId, State, Vital};

const STATUS: &str = "Char.Status";
const VITALS: &str = "Char.Vitals";

/// Displays as it goes over the wire: the package, a space, and the JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub package: &'static str,
    pub data: Value,
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.package, self.data)
    }
}

/// The player or ghost to whom this event sends GMCP, if it sends any.
pub fn recipient(state: &State, event: Event) -> Option<FighterId> {
    match event {
        Event::RoundEnded { fighter, .. }
        | Event::StatusCleared { fighter }
        | Event::ExperienceChanged { fighter }
        | Event::WealthChanged { fighter }
        | Event::LoadChanged { fighter }
        | Event::VitalChanged { fighter, .. }
        | Event::MaximumSet { fighter, .. }
        | Event::MaximumAdjusted { fighter, .. }
        | Event::FullVitals { fighter }
        | Event::Embodied { fighter } => state[fighter].is_player.then_some(fighter),
        _ => None,
    }
}

/// What this event sends to its [`recipient`].
pub fn messages(state: &State, event: Event) -> Vec<Message> {
    let Some(player) = recipient(state, event).map(|id| &state[id]) else { return Vec::new() };
    let book = state.book();
    let current = |vital| format!("{:.2}", player.vital(vital));
    let base = |vital: Vital| format!("{:.2}", player.vitals[vital as usize].base);
    let tnl = || book.settings.to_next_level(player.level).to_string();
    let fill = || player.goods.mass(book).to_string();
    let wealth = || -> Value {
        player.goods.coins.iter().map(|&(coin, count)| (&book[coin], count.to_string())).collect()
    };
    let (package, data) = match event {
        Event::RoundEnded { target, .. } => {
            let enemies = player.enemies.iter().filter(|foe| state.fighter(foe.id).is_some());
            let status = json!({
                "current_enemy": state.name(target),
                "current_enemy_health": format!("{:.2}", state[target].ratio(Vital::Hp)),
                "current_enemies": enemies.map(|foe| state.name(foe.id)).collect::<Value>(),
            });
            (STATUS, status)
        }
        Event::StatusCleared { .. } => {
            (STATUS, json!({ "current_enemy": "", "current_enemies": [] }))
        }
        Event::ExperienceChanged { .. } => {
            let level = format!("{:.6}", player.level);
            (STATUS, json!({ "xp": player.xp.to_string(), "tnl": tnl(), "level": level }))
        }
        Event::WealthChanged { .. } => (STATUS, json!({ "wealth": wealth() })),
        Event::LoadChanged { .. } => {
            (STATUS, json!({ "fill": fill(), "capacity": CAPACITY.to_string() }))
        }
        Event::VitalChanged { vital, .. } => (VITALS, json!({ vital.key(): current(vital) })),
        Event::MaximumSet { vital, .. } => (VITALS, json!({ vital.maximum_key(): base(vital) })),
        Event::MaximumAdjusted { vital, .. } => {
            (VITALS, json!({ vital.key(): current(vital), vital.maximum_key(): base(vital) }))
        }
        Event::Embodied { .. } => {
            let labels = json!({
                "name": "Name", "fill": "Fill", "capacity": "Capacity",
                "xp": "XP", "tnl": "TNL", "wealth": "Wealth",
            });
            let status = json!({
                "name": book[player.name], "fill": fill(), "capacity": CAPACITY.to_string(),
                "xp": player.xp.to_string(), "tnl": tnl(), "wealth": wealth(),
            });
            return [("Char.StatusVars", labels), (STATUS, status), (VITALS, full_vitals(player))]
                .map(|(package, data)| Message { package, data })
                .into();
        }
        _ => (VITALS, full_vitals(player)),
    };
    vec![Message { package, data }]
}

fn full_vitals(player: &Fighter) -> Value {
    let pair = |vital: Vital| {
        [(vital.key(), player.vital(vital)), (vital.maximum_key(), player.maximum(vital))]
    };
    Vital::ALL.into_iter().flat_map(pair).map(|(key, value)| (key, format!("{value:.2}"))).collect()
}
