//! What a ruleset offers a study of towers against waves.

use serde_json::{Map, Value};

use crate::army::Troop;
use crate::{Path, Problems, Scenario};

/// The ground of a tower defence.
#[derive(Clone, Copy, Debug)]
pub struct Ground {
    /// How far the creeps walk, in place of the document's own route.
    pub length: Option<f64>,
    /// The most towers that will stand on it.
    pub room: u32,
}

/// Creeps that set off one after another. What is missing is for the study to fill in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wave {
    /// Its place in the game, from 1.
    pub number: u32,
    pub name: String,
    /// Each unit by its id. A count of 0 is one that the document does not tell.
    pub army: Vec<Troop>,
    /// Seconds between creeps.
    pub every: Option<f64>,
    pub leaks_allowed: Option<u32>,
    /// What a player has to spend by then.
    pub gold: Option<f64>,
}

/// One wave against one defence.
#[derive(Clone, Copy, Debug)]
pub struct Assault<'a> {
    /// The first entry takes the best places. A second entry is one tower that supports them.
    pub towers: &'a [Troop],
    pub wave: &'a Wave,
    /// What each creep's life is multiplied by.
    pub toughness: f64,
}

/// A document read as a tower defence, on a [`Ground`].
pub trait Lane {
    /// How far the creeps walk.
    fn length(&self) -> f64;

    /// The ids of the units that stand still and seem meant for the defence, each with whether a player can build it.
    fn towers(&self) -> Vec<(String, bool)>;

    /// Those that the document lists, or else the units that seem meant as creeps, in order.
    fn waves(&self) -> Result<Vec<Wave>, Problems>;

    /// The life of the wave's first creep.
    fn life(&self, wave: &Wave) -> f64;

    /// The values that multiply the life of the wave's creeps by `toughness`.
    fn toughened(&self, wave: &Wave, toughness: f64) -> Vec<(Path, Value)>;

    /// The keys that make the document's own fight this one. The towers are the first side.
    fn stage(&self, towers: &[Troop], wave: &Wave) -> Map<String, Value>;

    /// Its second side has a metric `leaks`.
    fn scenario(&self, assault: Assault) -> Result<Box<dyn Scenario>, Problems>;
}
