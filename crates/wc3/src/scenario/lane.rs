//! A scenario read as a tower defence: towers beside a route, and waves that walk it.

mod layout;
mod lineup;

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use warmath_core::army::Troop;
use warmath_core::defence::{Assault, Ground, Lane, Wave};
use warmath_core::{Checker, Path, Problem, Problems, Real, Scenario, table};

use self::layout::{Build, Layout};
use super::deploy::width;
use super::opened::Opened;
use super::research::Scope;
use crate::definition::{LARGEST, Unit};

pub(super) struct Defence<'a> {
    file: &'a Opened,
    layout: Layout,
}

impl<'a> Defence<'a> {
    const USUAL_LENGTH: f64 = 6000.0;

    pub fn new(file: &'a Opened, ground: Ground) -> Result<Self, Problems> {
        let routes = file.sides.iter().map(|side| &side.route);
        let own = [&*file.lane].into_iter().chain(routes).find(|route| route.len() > 1);
        let route = match (ground.length, own) {
            (None, Some(route)) => route.clone(),
            (length, _) => layout::winding(length.unwrap_or(Self::USUAL_LENGTH) as f32),
        };
        let layout = Layout::new(route, ground.room as usize);
        if !(1.0..=Layout::LONGEST).contains(&layout.length) {
            let problem = Problem::new(format!("the lane is {} long", layout.length));
            let help = format!("a lane is from 1 to {} long", Layout::LONGEST);
            return Err(problem.at("lane").help(help).into());
        }
        Ok(Self { file, layout })
    }

    fn unit(&self, troop: &Troop) -> &Unit {
        &self.file.stock.units.get(&troop.unit).expect("a troop has a unit's id").definition
    }

    fn life_of(&self, troop: &Troop) -> f64 {
        let (unit, level) = (self.unit(troop), number(troop, "level").unwrap_or(1.0));
        let str = unit.hero.as_ref().map_or(0.0, |it| it.str + it.str_per_level * (level - 1.0));
        unit.hp + self.file.stock.settings.str_hit_point_bonus * str.floor()
    }

    /// The wave's entries, each setting off after the one before, and the time by which all have.
    fn column(&self, wave: &Wave) -> (Vec<Troop>, f64) {
        let (mut army, mut next, mut last) = (wave.army.clone(), 0.0, 0.0);
        for troop in &mut army {
            let start = number(troop, "start").unwrap_or(next);
            let every = number(troop, "every").or(wave.every).unwrap_or_default();
            troop.options.extend([("start".into(), json!(start)), ("every".into(), json!(every))]);
            next = start + every * f64::from(troop.count);
            last = next.greater(last);
        }
        (army, last)
    }

    fn placed(&self, towers: &[Troop], wave: &Wave) -> Vec<Troop> {
        let widest = |troops: &[Troop]| {
            troops.iter().map(|it| width(self.unit(it))).fold(0.0, f64::greater) as f32
        };
        let weapons = self.unit(&towers[0]).weapons().into_iter().flatten();
        let range = weapons.filter(|it| it.enabled).map(|it| it.range).fold(0.0, f64::greater);
        let mut spots = self.layout.spots(Build::new(widest(towers), widest(&wave.army), range));
        // The second-best spot is kept for a supporting tower, so that the others stand the same without it.
        let kept = spots.remove(1);
        let places = [&spots[..towers[0].count as usize], &[kept]];
        let place = |(troop, at): (&Troop, _)| {
            let mut troop = troop.clone();
            troop.options.insert("at".into(), json!(at));
            troop
        };
        towers.iter().zip(places).map(place).collect()
    }

    /// After this long, creeps that are still in the lane are being held there for good.
    fn time_limit(&self, wave: &Wave) -> f64 {
        const LONGEST_DELAY: f64 = 8.0;
        let settings = &self.file.stock.settings;
        let speeds = wave.army.iter().map(|it| self.unit(it).speed);
        let slowest = speeds.fold(settings.max_unit_speed, f64::lesser).greater(1.0);
        let walk = f64::from(self.layout.length) / slowest;
        (self.column(wave).1 + LONGEST_DELAY * walk).lesser(86_400.0)
    }
}

fn number(troop: &Troop, key: &str) -> Option<f64> {
    troop.options.get(key)?.as_f64()
}

impl Lane for Defence<'_> {
    fn length(&self) -> f64 {
        self.layout.length.round().into()
    }

    fn towers(&self) -> Vec<(String, bool)> {
        self.file.towers()
    }

    fn waves(&self) -> Result<Vec<Wave>, Problems> {
        self.file.waves_in_order()
    }

    fn life(&self, wave: &Wave) -> f64 {
        self.life_of(&wave.army[0])
    }

    fn toughened(&self, wave: &Wave, toughness: f64) -> Vec<(Path, Value)> {
        let mut seen = BTreeSet::new();
        let change = |troop: &Troop| {
            let hp = self.unit(troop).hp + self.life_of(troop) * (toughness - 1.0);
            // The dust of multiplying must not cost a whole point.
            let hp = (hp + 1e-6).clamp(1.0, LARGEST) as u64;
            (Path::from("units").join(&troop.unit).join("hp"), json!(hp))
        };
        wave.army.iter().filter(|it| seen.insert(&it.unit)).map(change).collect()
    }

    fn stage(&self, towers: &[Troop], wave: &Wave) -> Map<String, Value> {
        let stock = &self.file.stock;
        let built = towers.iter().filter_map(|it| stock.units.get(&it.unit));
        let research = self.file.research.unwrap_or(Scope::Abilities).of(stock, built);
        let defenders = json!({
            "name": "Towers",
            "tactics": "guard",
            "army": self.placed(towers, wave),
            "upgrades": research,
        });
        let creeps = json!({
            "name": wave.name,
            "army": self.column(wave).0,
            "route": self.layout.route,
            "leaks_allowed": wave.leaks_allowed.unwrap_or_default(),
        });
        let sides = Value::Array(vec![defenders, creeps]);
        let keys = [("sides", sides), ("field", json!({})), ("script", json!([]))];
        keys.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }

    fn scenario(&self, assault: Assault) -> Result<Box<dyn Scenario>, Problems> {
        let Assault { towers, wave, toughness } = assault;
        let mut layer = Value::Object(self.stage(towers, wave));
        if toughness != 1.0 {
            for (path, hp) in self.toughened(wave, toughness) {
                table::set(&mut layer, &path, hp)?;
            }
        }
        let mut staged = self.file.with(&layer)?;
        staged.stock.settings.time_limit = self.time_limit(wave);
        Ok(Box::new(staged.prepare()?))
    }
}

impl Opened {
    /// Reports what is wrong with the keys `lane` and `waves`.
    pub(super) fn check_lane(&self, checker: &mut Checker) {
        if self.lane.len() == 1 || !self.lane.iter().all(|point| point.is_on_field()) {
            checker.report(Problem::new("a lane needs 2 or more points on the field").at("lane"));
        }
        checker.keep(self.listed_waves());
    }
}
