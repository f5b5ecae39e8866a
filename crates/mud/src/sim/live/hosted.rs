//! A MUD battle behind the trait that every host shares.

use serde::Deserialize;
use serde_json::{Value, json};
use warmath_core::live::{Live, Restore, StepLength, no_such_unit};
use warmath_core::{Outcome, Participants, Path, Problem, Problems, read};

use super::{Arrival, LiveBattle};
use crate::stored::LIVE_BATTLE;
use crate::{Command, Vital};

/// Opens a saved [`LiveBattle`] for a host.
pub const RESTORE: Restore =
    |saved| LIVE_BATTLE.is_kind_of(saved).then(|| Ok(Box::new(LiveBattle::restore(saved)?) as _));

/// A [`Command`] with fighters by their order of arrival, and abilities by name.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Order {
    Attack(usize),
    Use {
        ability: String,
        #[serde(default)]
        target: Option<usize>,
    },
    Equip(usize),
    Unequip(usize),
    Eat(usize),
    Flee,
}

/// The natural step is a second.
impl Live for LiveBattle {
    fn order(&mut self, unit: usize, order: &Value) -> Result<(), Problems> {
        let id = |unit| {
            self.arrivals().get(unit).map(|it: &Arrival| it.id).ok_or_else(|| no_such_unit(unit))
        };
        let (state, book, own) = (self.state(), self.state().book(), id(unit)?);
        let fighter =
            state.fighter(own).ok_or_else(|| Problem::new(format!("unit {unit} has fallen")))?;
        if self.outcome().is_some() {
            return Err(Problem::new("the battle is over").into());
        }
        let command = match read(order, &Path::default())? {
            Order::Attack(target) => Command::Attack(id(target)?),
            Order::Use { ability: name, target } => {
                let known = || book[fighter.kind].abilities.iter().copied();
                let is_meant = |word: &String| word.eq_ignore_ascii_case(&name);
                let ability =
                    known().find(|&it| is_meant(&book[it].id) || is_meant(&book[it].name));
                let unknown = || {
                    Problem::unknown("ability of this unit", &name, known().map(|it| &*book[it].id))
                };
                Command::Use {
                    ability: ability.ok_or_else(unknown)?,
                    target: target.map(id).transpose()?,
                }
            }
            Order::Equip(thing) => Command::Equip(thing),
            Order::Unequip(thing) => Command::Unequip(thing),
            Order::Eat(thing) => Command::Eat(thing),
            Order::Flee => Command::Flee,
        };
        Ok(self.command(own, command).map_err(Problem::new)?)
    }

    fn step(&mut self, length: StepLength) -> Result<(), Problems> {
        self.advance(length.time().unwrap_or(1.0));
        Ok(())
    }

    fn time(&self) -> f64 {
        self.state().now()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome().cloned()
    }

    fn cast(&self) -> &Participants {
        self.cast()
    }

    fn units(&self) -> Vec<Value> {
        let (state, book) = (self.state(), self.state().book());
        let position = |id| self.arrivals().iter().position(|arrival| arrival.id == id);
        let unit = |(index, &Arrival { id, group }): (usize, &Arrival)| {
            let (kind, fighter) = (&self.cast().groups[group], state.fighter(id));
            let [hp, sp, mp] = Vital::ALL.map(|vital| fighter.map_or(0.0, |it| it.vital(vital)));
            let abilities = fighter.into_iter().flat_map(|it| &book[it.kind].abilities);
            let things = fighter.into_iter().flat_map(|it| &it.goods.things);
            json!({
                "id": index, "kind_id": kind.id, "name": kind.name, "side": kind.side, "group": group,
                "has_fled": self.parts().1.ranks[kind.side].fled.contains(&id),
                "is_present": fighter.is_some(), "hp": hp, "sp": sp, "mp": mp,
                "level": fighter.map(|it| it.level),
                "target": fighter.and_then(|it| position(it.enemies.highest()?.id)),
                "abilities": abilities.map(|&it| &book[it].id).collect::<Vec<_>>(),
                "things": things.map(|thing| &book[thing.item].name).collect::<Vec<_>>(),
            })
        };
        self.arrivals().iter().enumerate().map(unit).collect()
    }

    fn take_events(&mut self) -> Vec<Value> {
        self.take_log().iter().map(|line| json!(line)).collect()
    }

    fn hash(&self) -> u64 {
        self.hash()
    }

    fn save(&self) -> Vec<u8> {
        self.save()
    }

    fn copy(&self) -> Box<dyn Live> {
        let mut copy = self.clone();
        copy.take_log();
        Box::new(copy)
    }
}
