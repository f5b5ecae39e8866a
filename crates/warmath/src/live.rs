//! Live battles of any ruleset.

use warmath_core::live::Live;
use warmath_core::save::SaveError;
use warmath_core::{BattleId, Problem, Problems, Scenario};

use crate::{Error, Loaded, PlacedProblem, Subject, Warmath};

impl Loaded {
    /// Starts the battle that `sim` counts under this id, for a host to drive.
    pub fn start(&self, id: BattleId, records_events: bool) -> Result<Box<dyn Live>, Error> {
        self.prepare()?.start(id, records_events).map_err(|problems| self.locate(problems))
    }

    /// What is doubtful in the files, and in the `scenario` that was prepared from them.
    pub fn doubts(&self, scenario: &dyn Scenario) -> Vec<PlacedProblem> {
        [self.warnings.clone(), self.locate(Problems(scenario.warnings())).0].concat()
    }
}

impl Warmath {
    /// Undoes [`Live::save`], for any of the built-in rules.
    pub fn restore(&self, saved: &[u8]) -> Result<Box<dyn Live>, Problem> {
        let restored = self.rules.iter().find_map(|rules| (rules.restore)(saved));
        restored.unwrap_or_else(|| Err(SaveError::WrongKind("battle").into()))
    }

    /// Restores a battle that can take more units, abilities and items from the stock of `subject`.
    pub fn restore_with(&self, saved: &[u8], subject: &Subject) -> Result<Box<dyn Live>, Error> {
        let mut battle = self.restore(saved)?;
        battle.supply_from(&*self.load(subject)?.prepare()?);
        Ok(battle)
    }

    /// Undoes [`Scenario::pack`], for any of the rules.
    pub fn unpack(&self, packed: &[u8]) -> Result<Box<dyn Scenario>, Problem> {
        let mut rulesets = self.rule_names().filter_map(|name| self.ruleset(name).ok());
        let scenario = rulesets.find_map(|ruleset| ruleset.unpack(packed).ok());
        scenario.ok_or_else(|| Problem::new("no ruleset of this warmath can open the scenario"))
    }
}
