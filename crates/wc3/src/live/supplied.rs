//! Units, abilities, items and upgrades that a host names, and the scenario does not.

use serde_json::Value;
use warmath_core::{Problem, Problems};

use super::{Battle, drive};
use crate::command::Command;
use crate::engine::Engine;
use crate::id::UnitId;
use crate::scenario::{RealTime, Supply};
use crate::setup::Setup;

impl Battle {
    /// Brings on an entry of an army, written as in a scenario, such as `{ "unit": "grunt", "at": [0, 300] }`.
    /// Its `start` counts from now. Its units keep their side in the battle, and are counted as summons are.
    pub fn spawn(&mut self, side: usize, entry: &Value) -> Result<Vec<UnitId>, Problems> {
        self.check_is_on()?;
        let (setup, squad) = self.supply()?.for_entry(&self.scenario.setup, side, entry)?;
        Ok(self.with_setup(setup, |battle| drive!(battle, engine => engine.spawn(&squad)))?)
    }

    /// A save holds only the definitions in use. This lets a restored battle take others from the
    /// stock of `scenario` again.
    pub fn supply_from(&mut self, scenario: &RealTime) {
        self.scenario.supply.clone_from(&scenario.supply);
    }

    /// Whether `command` names an ability, item or upgrade that the setup lacks.
    #[inline]
    pub(super) fn lacks_name_of(&self, command: &Command) -> bool {
        let Setup { book, items, upgrades, .. } = &*self.scenario.setup;
        let is =
            |wanted: &str, id: &str, name: &str| wanted.eq_ignore_ascii_case(name) || wanted == id;
        match command {
            Command::Invoke { ability, .. } => {
                book.abilities.find(|it| is(ability, &it.id, &it.name)).is_none()
            }
            Command::GiveItem(item) => items.find(|it| is(item, &it.id, &it.name)).is_none(),
            Command::Research { upgrade, .. } => {
                upgrades.find(|it| is(upgrade, &it.id, &it.name)).is_none()
            }
            _ => false,
        }
    }

    #[cold]
    pub(super) fn command_from_stock(
        &mut self,
        unit: UnitId,
        command: &Command,
    ) -> Result<(), Problem> {
        let mut command = command.clone();
        let setup = self.supply()?.for_command(&self.scenario.setup, &mut command);
        let setup = setup.map_err(|mut problems| problems.0.swap_remove(0))?;
        self.with_setup(setup, |battle| drive!(battle, engine => engine.command(unit, &command)))
    }

    fn supply(&self) -> Result<&Supply, Problem> {
        self.scenario.supply.as_ref().ok_or_else(|| {
            Problem::new("this battle was restored without the stock that it would take that from")
                .help("restore it together with its subject")
        })
    }

    /// Does `change` on a wider setup, which is kept only if it succeeds.
    fn with_setup<T>(
        &mut self,
        setup: Setup,
        change: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let (old, mut wider) = (self.scenario.clone(), self.clone());
        drive!(wider, engine => engine.unsettle_all());
        wider.scenario = old.widened(setup);
        drive!(wider, engine => engine.catch_up_with(&old.setup));
        let result = change(&mut wider)?;
        let (earlier, later) = (self.take_events(), wider.take_events());
        wider.trace.iter_mut().for_each(|trace| trace.events = [&earlier[..], &later].concat());
        wider.original.get_or_insert(old.into());
        *self = wider;
        Ok(result)
    }
}
