//! Live battles of any ruleset.

use warmath_core::live::Live;
use warmath_core::save::SaveError;
use warmath_core::{BattleId, Problem};

use crate::{Error, Loaded, Warmath};

impl Loaded {
    /// Starts the battle that `sim` counts under this id, for a host to drive.
    pub fn start(&self, id: BattleId, records_events: bool) -> Result<Box<dyn Live>, Error> {
        self.prepare()?.start(id, records_events).map_err(|problems| self.locate(problems))
    }
}

impl Warmath {
    /// Undoes [`Live::save`], for any of the built-in rules.
    pub fn restore(&self, saved: &[u8]) -> Result<Box<dyn Live>, Problem> {
        let restored = self.rules.iter().find_map(|rules| (rules.restore)(saved));
        restored.unwrap_or_else(|| Err(SaveError::WrongKind("battle").into()))
    }
}
