//! What changed between two versions, and which outcomes moved by more than noise.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use warmath_core::{Cast, Problem, Problems, Scenario, Sheet, Unsimulated};

use crate::estimate::{Z95, z_for_all};
use crate::matchup::{self, equal_counts, gold, select, usual_budget};
use crate::measure::{Kind, Measure};
use crate::paired::Pair;
use crate::{Base, Estimate, Lab, Measured, flatten};

/// How many opponents test the units of versions that have no sides.
const PANEL: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// Where there are no sides, the opponents that test each unit: names or filters, as for a matrix.
    pub against: Vec<String>,
    /// Gives each version luck of its own, which takes more battles.
    pub unpaired: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    pub changes: Vec<Change>,
    /// Every figure compared, those that moved first.
    pub outcomes: Vec<Shift>,
    pub battles: u64,
    pub unsimulated: Vec<Unsimulated>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// The name of the unit, if the change is to one.
    pub unit: Option<String>,
    /// Empty if the whole unit was added or removed.
    pub field: String,
    /// Null where the version does not have it.
    pub before: Value,
    pub after: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shift {
    /// As in "11 Footman against 8 Grunt", unless the versions have sides of their own.
    pub fight: Option<String>,
    pub measured: Measured,
    pub before: Estimate,
    pub after: Estimate,
    /// The intervals of all the changes hold together 95% of the time.
    pub change: Estimate,
    pub moved: bool,
}

/// The same fight in both versions.
struct Bout {
    name: Option<String>,
    scenarios: [Box<dyn Scenario>; 2],
    /// The first decides when to stop.
    measures: Vec<Measure>,
}

impl Diff {
    pub fn run(&self, versions: [&Base; 2], lab: &Lab) -> Result<Difference, Problems> {
        let units = [versions[0].units(&[])?, versions[1].units(&[])?];
        let units = units.each_ref().map(|units| units.iter().map(|it| (&*it.id, it)).collect());
        let (changes, changed) = changes(versions, &units);
        let (bouts, goal) = match versions.map(Base::has_sides) {
            [true, true] => (vec![own_fight(versions)?], lab.goal(2.0)),
            [false, false] => (self.matchups(versions, &units, &changed)?, lab.goal(5.0)),
            _ => {
                let problem = Problem::new("only one of the versions has sides");
                return Err(problem.help("type the armies after the two files").into());
            }
        };
        let z = z_for_all(bouts.iter().map(|bout| bout.measures.len()).sum());
        let (mut found, stages) = (Difference { changes, ..Difference::default() }, bouts.len());
        for (stage, Bout { name, scenarios, measures }) in bouts.into_iter().enumerate() {
            lab.watch.begin(stage, stages);
            let mut pair = Pair::new(scenarios, lab);
            if self.unpaired {
                pair.unpair();
            }
            if !pair.play(lab, &measures[0], goal)? {
                break;
            }
            found.battles += pair.battles();
            pair.trials.iter().for_each(|trial| trial.note_unsimulated(&mut found.unsimulated));
            found.outcomes.extend(measures.into_iter().filter_map(|measure| {
                let [before, after] = pair.trials.each_ref().map(|it| measure.estimate(it, Z95));
                let change = pair.difference(&measure, z)?;
                // Exact figures may differ by rounding alone.
                let moved = change.side_of(0.0).is_some() && change.mean.abs() > 1e-9;
                let (fight, measured) = (name.clone(), measure.named);
                Some(Shift { fight, measured, before: before?, after: after?, change, moved })
            }));
        }
        let size =
            |shift: &Shift| if shift.fight.is_some() { shift.change.mean.abs() } else { 0.0 };
        found.outcomes.sort_by(|a, b| b.moved.cmp(&a.moved).then(size(b).total_cmp(&size(a))));
        Ok(found)
    }

    /// Each fighting unit against a panel, leaving out the fights that are the same in both versions.
    fn matchups(
        &self,
        versions: [&Base; 2],
        units: &ById,
        changed: &BTreeSet<&str>,
    ) -> Result<Vec<Bout>, Problems> {
        let in_both = |unit: &Sheet| Some([*units[0].get(&*unit.id)?, *units[1].get(&*unit.id)?]);
        let pool: Vec<_> = select(versions[1], &[])?.iter().filter_map(in_both).collect();
        let is_armed = |unit: &&&Sheet| unit.derived.get("armed") != Some(&false.into());
        let others = changed.iter().filter_map(|id| units[1].get(id)).filter(is_armed);
        let others = others.filter(|unit| pool.iter().all(|it| it[1].id != unit.id));
        let tested: Vec<_> =
            pool.iter().copied().chain(others.filter_map(|it| in_both(it))).collect();
        let panel = match self.against.is_empty() {
            true => panel(&pool, changed),
            false => select(versions[1], &self.against)?.iter().filter_map(in_both).collect(),
        };
        let budget = versions[1].budget.or_else(|| usual_budget(pool.iter().map(|it| gold(it[0]))));

        let mut bouts = Vec::new();
        for (unit, enemy) in tested.iter().flat_map(|a| panel.iter().map(move |b| (a, b))) {
            let prices = [0, 1].map(|version| [gold(unit[version]), gold(enemy[version])]);
            let is_priced = prices.as_flattened().iter().all(|&price| price > 0.0);
            let before = budget.filter(|_| is_priced).and_then(|it| equal_counts(prices[0], it));
            // The same gold buys another number once the price has changed.
            let rebuy =
                |count: u32, side: usize| f64::from(count) * prices[0][side] / prices[1][side];
            let after = before.map(|it| {
                [0, 1].map(|side| rebuy(it[side], side).round().clamp(1.0, 1000.0) as u32)
            });
            let counts = [before, after].map(|counts| counts.unwrap_or([1, 1]));
            let prepare =
                |it: usize| matchup::prepare(versions[it], [unit[it], enemy[it]], counts[it]);
            if unit[0].id == enemy[0].id {
                continue;
            }
            let scenarios = [prepare(0)?, prepare(1)?];
            if scenarios[0].pack() == scenarios[1].pack() {
                continue;
            }
            let army = |side: usize, unit: &Sheet| match [counts[0][side], counts[1][side]] {
                [before, after] if before == after => format!("{before} {}", unit.name),
                [before, after] => format!("{before} (now {after}) {}", unit.name),
            };
            let mut measures = [Kind::WinRate, Kind::Margin]
                .map(|kind| Measure::new(kind, 0, scenarios[0].cast()));
            (measures[0].named.label, measures[1].named.label) =
                ("win rate".into(), "lead in health".into());
            let name = Some(format!("{} against {}", army(0, unit[1]), army(1, enemy[1])));
            bouts.push(Bout { name, scenarios, measures: measures.into() });
        }
        Ok(bouts)
    }
}

type ById<'a> = [BTreeMap<&'a str, &'a Sheet>; 2];

/// Units from across the range of prices: unchanged and priced ones, if there are enough.
fn panel<'a>(pool: &[[&'a Sheet; 2]], changed: &BTreeSet<&str>) -> Vec<[&'a Sheet; 2]> {
    let mut panel = pool.to_vec();
    let is_unchanged = |unit: &[&Sheet; 2]| !changed.contains(&*unit[0].id);
    let is_priced = |unit: &[&Sheet; 2]| gold(unit[0]) > 0.0;
    for is_wanted in [&is_priced as &dyn Fn(&[&Sheet; 2]) -> bool, &is_unchanged] {
        if panel.iter().filter(|unit| is_wanted(unit)).count() >= 2 {
            panel.retain(is_wanted);
        }
    }
    panel.sort_by(|a, b| gold(a[0]).total_cmp(&gold(b[0])));
    let size = PANEL.min(panel.len());
    (0..size).map(|place| panel[(2 * place + 1) * panel.len() / (2 * size)]).collect()
}

fn own_fight(versions: [&Base; 2]) -> Result<Bout, Problems> {
    let scenarios = [versions[0].prepare()?, versions[1].prepare()?];
    let cast: &Cast = scenarios[1].cast();
    if scenarios[0].cast().sides.len() != cast.sides.len() {
        return Err(Problem::new("the two versions have different numbers of sides").into());
    }
    let of_sides = |kind| (0..cast.sides.len()).map(move |side| Measure::new(kind, side, cast));
    let has_prices = cast.groups.iter().any(|group| group.gold > 0.0);
    let measures = (of_sides(Kind::WinRate).chain(of_sides(Kind::DrawRate).take(1)))
        .chain(of_sides(Kind::Survivors).chain(of_sides(Kind::Health)))
        .chain(of_sides(Kind::GoldLost).filter(|_| has_prices))
        .chain(of_sides(Kind::Duration).take(1))
        .chain(cast.metrics.iter().map(|metric| Measure::own(metric, cast)))
        .collect();
    Ok(Bout { name: None, scenarios, measures })
}

/// The changes, and the ids of the units that they touch.
fn changes<'a>(versions: [&Base; 2], units: &ById<'a>) -> (Vec<Change>, BTreeSet<&'a str>) {
    let (mut changes, mut changed) = (Vec::new(), BTreeSet::new());
    let ids: BTreeSet<_> = units.iter().flat_map(|units| units.keys().copied()).collect();
    for id in ids {
        let count = changes.len();
        match units.each_ref().map(|units| units.get(id)) {
            [Some(before), Some(after)] => {
                let fields = [before, after].map(|unit| {
                    let mut fields = flatten(&unit.fields);
                    fields.insert("name".into(), unit.name.clone().into());
                    fields
                });
                changes.extend(compare(Some(&after.name), &fields));
            }
            either => {
                let unit = either.iter().flatten().next().map(|unit| unit.name.clone());
                let [before, after] = either.map(|unit| unit.map(|_| "defined").into());
                changes.push(Change { unit, field: String::new(), before, after });
            }
        }
        changed.extend((changes.len() > count).then_some(id));
    }
    let rest = versions.map(|base| {
        let mut document = base.document.as_object().cloned().unwrap_or_default();
        document.shift_remove("units");
        document.insert("budget".into(), base.budget.into());
        document.values_mut().for_each(number_entries);
        flatten(&document)
    });
    changes.extend(compare(None, &rest));
    (changes, changed)
}

/// Turns lists of tables into tables keyed by position, so that one entry can differ alone.
fn number_entries(value: &mut Value) {
    if let Some(list) = value.as_array_mut().filter(|list| list.iter().any(Value::is_object)) {
        *value =
            list.drain(..).enumerate().map(|(index, item)| (index.to_string(), item)).collect();
    }
    value.as_object_mut().into_iter().flat_map(Map::values_mut).for_each(number_entries);
}

fn compare(
    unit: Option<&String>,
    versions: &[Map<String, Value>; 2],
) -> impl Iterator<Item = Change> {
    let added = versions[1].keys().filter(|field| !versions[0].contains_key(*field));
    versions[0].keys().chain(added).filter_map(move |field| {
        let [before, after] =
            versions.each_ref().map(|it| it.get(field).cloned().unwrap_or_default());
        let is_same = before == after || before.is_number() && before.as_f64() == after.as_f64();
        (!is_same).then(|| Change { unit: unit.cloned(), field: field.clone(), before, after })
    })
}
