//! What changed between two versions, and which outcomes moved by more than noise.

mod fights;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Change, Model, Participants, Path, Problem, Problems, Scenario, Unsimulated};

use self::fights::PlannedFight;
use crate::estimate::{Z95, z_for_all};
use crate::measure::{Kind, Measure};
use crate::paired::Pair;
use crate::sampling::Trial;
use crate::{Estimate, Lab, Measured};

#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// Where there are no sides, the opponents that test each unit: names or filters, as for a matrix.
    pub against: Vec<String>,
    /// Gives each version luck of its own, which takes more battles.
    pub unpaired: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// Every parameter that differs, of units, abilities, upgrades, items and constants alike.
    pub changes: Vec<TriedChange>,
    /// Every figure compared, those that moved first.
    pub outcomes: Vec<Shift>,
    /// The fights that are not the same in both versions.
    pub fights: usize,
    /// How many of those a stop left unplayed.
    pub unplayed: usize,
    pub battles: u64,
    pub unsimulated: Vec<Unsimulated>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TriedChange {
    #[serde(flatten)]
    pub change: Change,
    /// Whether it came into play: undone alone, it altered a battle of some fight. Null if a stop came first.
    pub exercised: Option<bool>,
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

/// One fight in both versions.
struct Comparison {
    /// Missing for the versions' own sides.
    planned: Option<PlannedFight>,
    /// The first decides when to stop.
    measures: Vec<Measure>,
}

impl Comparison {
    fn scenario(&self, version: &Model) -> Result<Box<dyn Scenario>, Problems> {
        self.planned.as_ref().map_or_else(|| version.scenario(), |it| it.scenario(version))
    }
}

impl Diff {
    pub fn run(&self, versions: [&Model; 2], lab: &Lab) -> Result<Difference, Problems> {
        let changes = versions[0].changes_to(versions[1]);
        let (comparisons, goal) = match versions.map(Model::has_sides) {
            [true, true] => (vec![own_fight(versions)?], lab.goal(2.0)),
            [false, false] => (self.planned_fights(versions, &changes)?, lab.goal(5.0)),
            _ => {
                let problem = Problem::new("only one of the versions has sides");
                return Err(problem.help("type the armies after the two files").into());
            }
        };
        let z = z_for_all(comparisons.iter().map(|it| it.measures.len()).sum());
        let fights = comparisons.len();
        let mut found = Difference { fights, unplayed: fights, ..Difference::default() };
        for (stage, comparison) in comparisons.iter().enumerate() {
            lab.watch.begin(stage, fights + changes.len().min(1));
            let mut pair = Pair::new(
                [comparison.scenario(versions[0])?, comparison.scenario(versions[1])?],
                lab,
            );
            if self.unpaired {
                pair.unpair();
            }
            if !pair.play(lab, &comparison.measures[0], goal)? {
                break;
            }
            found.unplayed -= usize::from(!lab.watch.is_stopped());
            found.battles += pair.battles();
            pair.trials.iter().for_each(|trial| trial.note_unsimulated(&mut found.unsimulated));
            let fight = comparison.planned.as_ref().map(|it| it.name(versions)).transpose()?;
            found.outcomes.extend(comparison.measures.iter().filter_map(|measure| {
                let [before, after] = pair.trials.each_ref().map(|it| measure.estimate(it, Z95));
                let change = pair.difference(measure, z)?;
                // Exact figures may differ by rounding alone.
                let moved = change.side_of(0.0).is_some() && change.mean.abs() > 1e-9;
                let (fight, measured) = (fight.clone(), measure.named.clone());
                Some(Shift { fight, measured, before: before?, after: after?, change, moved })
            }));
        }
        let size =
            |shift: &Shift| if shift.fight.is_some() { shift.change.mean.abs() } else { 0.0 };
        found.outcomes.sort_by(|a, b| b.moved.cmp(&a.moved).then(size(b).total_cmp(&size(a))));
        for change in changes {
            let exercised = is_exercised(&change, versions, &comparisons, lab)?;
            found.changes.push(TriedChange { change, exercised });
        }
        Ok(found)
    }

    /// Leaves out the fights that are the same in both versions.
    fn planned_fights(
        &self,
        versions: [&Model; 2],
        changes: &[Change],
    ) -> Result<Vec<Comparison>, Problems> {
        let mut comparisons = Vec::new();
        for planned in fights::plan(versions, changes, &self.against)? {
            let [before, after] = [planned.scenario(versions[0])?, planned.scenario(versions[1])?];
            if before.pack() != after.pack() {
                let measures = [(Kind::WinRate, "win rate"), (Kind::Margin, "lead in health")].map(
                    |(kind, label)| {
                        let mut measure =
                            Measure::new(kind, planned.is_swapped.into(), before.cast());
                        measure.named.label = label.into();
                        measure
                    },
                );
                comparisons.push(Comparison { planned: Some(planned), measures: measures.into() });
            }
        }
        Ok(comparisons)
    }
}

fn own_fight(versions: [&Model; 2]) -> Result<Comparison, Problems> {
    let scenarios = [versions[0].scenario()?, versions[1].scenario()?];
    let cast: &Participants = scenarios[1].cast();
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
    Ok(Comparison { planned: None, measures })
}

/// Undoes one change in the later version, and looks for a battle that then goes otherwise.
fn is_exercised(
    change: &Change,
    versions: [&Model; 2],
    comparisons: &[Comparison],
    lab: &Lab,
) -> Result<Option<bool>, Problems> {
    /// Of a map's fights, this many of each battles are looked at. A scenario's one fight gets them all.
    const FIGHTS: usize = 32;
    const BATTLES: u64 = 8;
    let users = fights::users(versions[1], change);
    let is_general = versions[1].section(&Path::parse(&change.path).0[0]).is_none();
    let is_users = |it: &PlannedFight| {
        users
            .iter()
            .any(|user| (&user.army, &user.options) == (&it.tested().army, &it.tested().options))
    };
    let fights: Vec<_> = comparisons
        .iter()
        .filter(|it| is_general || it.planned.as_ref().is_none_or(is_users))
        .collect();
    // What cannot be undone alone, such as a whole new unit, is judged with the other changes.
    let undone = versions[1].with([(Path::parse(&change.path), change.before.clone())]);
    let undone = undone.as_ref().unwrap_or(versions[0]);
    let battles = BATTLES * (FIGHTS / fights.len().max(1)).max(1) as u64;
    for fight in fights.iter().step_by(fights.len().div_ceil(FIGHTS).max(1)) {
        let without = fight.scenario(undone).or_else(|_| fight.scenario(versions[0]))?;
        let mut trials = [without, fight.scenario(versions[1])?].map(Trial::from);
        lab.sample(&mut trials, |_| battles)?;
        if lab.watch.is_stopped() {
            break;
        }
        let [without, with] = trials.each_ref().map(|it| (it.digest(), &it.scenario.cast().groups));
        let gold = |groups: &[warmath_core::Group]| groups.iter().map(|it| it.gold).sum::<f64>();
        if without.0 != with.0 || fight.planned.is_none() && gold(without.1) != gold(with.1) {
            return Ok(Some(true));
        }
    }
    Ok((!lab.watch.is_stopped()).then_some(false))
}
