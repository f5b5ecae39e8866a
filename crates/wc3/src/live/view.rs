//! What a host may read of a unit.

use serde::Serialize;
use warmath_core::Real;

use super::Battle;
use crate::geometry::Point;
use crate::id::UnitId;
use crate::spellbook::Status;
use crate::state::Unit;
use crate::stats::Stats;
use crate::time::{SECOND, seconds};

/// One unit, as it is at the battle's time.
#[derive(Clone, Copy)]
pub struct UnitView<'a> {
    battle: &'a Battle,
    id: UnitId,
    state: &'a Unit,
    pub(crate) stats: &'a Stats,
}

impl<'a> UnitView<'a> {
    #[inline]
    pub(super) fn new(battle: &'a Battle, id: UnitId) -> Self {
        Self { battle, id, state: &battle.world.units[id], stats: battle.world.stats_of(id) }
    }

    pub(super) fn setup(self) -> &'a crate::setup::Setup {
        &self.battle.scenario.setup
    }

    pub(super) fn record(self) -> &'a crate::state::Record {
        &self.battle.world.records[self.id]
    }

    pub(crate) fn kind(self) -> &'a crate::setup::Kind {
        &self.battle.scenario.setup.kinds[self.state.kind]
    }

    #[inline]
    pub fn id(self) -> UnitId {
        self.id
    }

    /// The id of its definition, such as `hfoo`.
    pub fn kind_id(self) -> &'a str {
        &self.kind().id
    }

    /// Its position in [`Battle::kinds`].
    #[inline]
    pub fn kind_number(self) -> usize {
        self.state.kind.0.into()
    }

    pub fn name(self) -> &'a str {
        &self.kind().name
    }

    /// `None` for an obstacle.
    #[inline]
    pub fn side(self) -> Option<usize> {
        Some(self.state.side())
            .filter(|&side| side != self.battle.scenario.setup.neutral())
            .map(usize::from)
    }

    /// Its group in [`Battle::cast`]; `None` for an obstacle.
    pub fn group(self) -> Option<usize> {
        self.side().map(|_| self.state.group.into())
    }

    /// False before it arrives, and after it dies or leaves.
    #[inline]
    pub fn is_present(self) -> bool {
        self.state.is_present()
    }

    #[inline]
    pub fn position(self) -> Point {
        self.state.leg().at(self.battle.world.now())
    }

    /// World units a second.
    pub fn velocity(self) -> Point {
        self.state.leg().velocity_at(self.battle.world.now()) * SECOND as f32
    }

    /// Radians from the x axis.
    pub fn facing(self) -> f32 {
        self.state.facing.at(self.battle.world.now(), self.stats.turn_rate).radians()
    }

    #[inline]
    pub fn radius(self) -> f32 {
        self.state.radius()
    }

    /// Half its width and depth, if it is a building or a tree.
    #[inline]
    pub fn extent(self) -> Option<Point> {
        Some(self.state.extent()).filter(|extent| extent.x > 0.0)
    }

    #[inline]
    pub fn life(self) -> f64 {
        let now = if self.is_present() { self.battle.world.now() } else { self.state.life_at };
        self.state.life_by(now, self.stats.regen, self.stats.max_life).greater(0.0)
    }

    #[inline]
    pub fn max_life(self) -> f64 {
        self.stats.max_life
    }

    #[inline]
    pub fn mana(self) -> f64 {
        self.battle.world.mana_of(self.id)
    }

    #[inline]
    pub fn max_mana(self) -> f64 {
        self.stats.max_mana
    }

    #[inline]
    pub fn armor(self) -> f64 {
        self.stats.protection.armor
    }

    /// World units a second.
    #[inline]
    pub fn speed(self) -> f64 {
        f64::from(self.stats.speed) * f64::from(SECOND)
    }

    pub fn level(self) -> u32 {
        self.record().level
    }

    pub fn experience(self) -> f64 {
        self.record().experience
    }

    /// Strength, agility and intelligence, bonuses included.
    pub fn attributes(self) -> [f64; 3] {
        self.stats.attributes
    }

    pub fn status(self) -> Status {
        self.stats.status
    }

    /// The names of the abilities whose buffs it wears, apart from its own passives.
    pub fn buffs(self) -> Vec<&'a str> {
        let book = &self.battle.scenario.setup.book;
        self.record()
            .active_buffs(book)
            .filter(|(active, _)| !active.is_passive)
            .map(|(_, buff)| &*book.abilities[buff.ability].name)
            .collect()
    }

    #[inline]
    pub fn target(self) -> Option<UnitId> {
        self.state.target()
    }

    /// Its damage as the game shows it, such as `12 - 18 +3`, for its first weapon that is on (W14).
    pub fn shown_damage(self) -> Option<String> {
        self.stats.weapons.iter().find(|weapon| weapon.is_on()).map(|weapon| weapon.shown())
    }

    /// The mean roll and the range of its first weapon that is on.
    #[inline]
    pub fn damage_and_range(self) -> Option<(f64, f32)> {
        let weapon = self.stats.weapons.iter().find(|weapon| weapon.is_on())?;
        Some((weapon.mean_damage(), weapon.range))
    }

    /// Seconds until it can next start a swing.
    #[inline]
    pub fn cooldown_left(self) -> f64 {
        let (unit, now) = (self.state, self.battle.world.now());
        seconds(unit.cooldown_end(self.stats, now).saturating_sub(now))
    }

    /// The distance between its edge and the other's (W40).
    #[inline]
    pub fn gap_to(self, other: Self) -> f32 {
        self.state.gap_to(other.state, self.battle.world.now())
    }

    /// The range of the weapon with which it could attack `other`, if it could (W38).
    #[inline]
    pub fn range_against(self, other: Self) -> Option<f32> {
        let allegiance =
            self.state.allegiance_of(other.state, self.battle.scenario.setup.neutral());
        let slot = self.stats.weapon_against(other.stats.description | allegiance)?;
        other.is_present().then(|| self.stats.weapon(slot).range)
    }
}

/// Its figures, as a host in another language wants them.
impl Serialize for UnitView<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(None)?;
        macro_rules! entries {
            ($($figure:ident)*) => { $(map.serialize_entry(stringify!($figure), &self.$figure())?;)* };
        }
        entries!(id kind_id name side group is_present position velocity facing radius life max_life mana max_mana);
        entries!(armor speed level experience attributes status buffs target shown_damage cooldown_left);
        map.end()
    }
}
