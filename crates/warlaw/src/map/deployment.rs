//! Where units stand at the start: foot in the centre, horse on the wings, shooters behind.

use warmath_core::{Checker, Path, Problem, Problems};

use super::field::LONGEST_SIDE;
use super::{Field, Hex, Map, Place};
use crate::settings::Rules;
use crate::troops::Troops;

const USUAL_GAP: u32 = 8;
const USUAL_RANK: u32 = 12;
/// Room on each wing for going round it.
const WING: u32 = 4;
/// Room behind the last rank for rallying.
const REAR: u32 = 3;

/// A unit that needs a hex.
pub struct UnplacedUnit<'a> {
    pub side: usize,
    pub troops: &'a Troops,
    /// The hex that the scenario asks for, and where it does so.
    pub wish: Option<(Place, Path)>,
    /// It is not the first of its army entry, so it stands beside the hex asked for.
    pub follows: bool,
    /// It comes on in a later round, and takes no hex until then (L53).
    pub is_awaited: bool,
    /// Its side is to keep its ground.
    pub defends: bool,
}

/// The map, and a hex for each of the `recruits`.
pub fn deploy(
    field: &Field,
    rules: &Rules,
    recruits: &[UnplacedUnit],
) -> Result<(Map, Vec<Hex>), Problems> {
    if field.duel {
        let mut map = Map::open(1, 2);
        let hexes = vec![map.hex(Place(0, 0))?, map.hex(Place(0, 1))?];
        for (&hex, recruit) in hexes.iter().zip(recruits) {
            map.ground_mut(hex).terrain = recruit.troops.unit.terrain;
        }
        map.survey(rules);
        return Ok((map, hexes));
    }
    let pitch = field.spacing + 1;
    let plan = |widest: u32| {
        let largest = [0, 1].map(|side| recruits.iter().filter(|unit| unit.side == side).count());
        let rank = field.rank.unwrap_or(USUAL_RANK.max(largest[0].max(largest[1]) as u32 / 4));
        let ranks = [0, 1].map(|side| ranks(recruits, side, rank.min(widest.div_ceil(pitch))));
        let depth = ranks[0].len().max(ranks[1].len()).max(1) as u32;
        let width = ranks.iter().flatten().map(Vec::len).max().unwrap_or(1) as u32 * pitch;
        (ranks, width, depth)
    };
    let (_, width, depth) = plan(field.columns.unwrap_or(LONGEST_SIDE - 2 * WING));
    let open_rows = field.gap.unwrap_or(USUAL_GAP) + 2 * (depth + REAR);
    let open_columns = (width + 2 * WING).max(USUAL_RANK);
    let mut map = field.map(open_columns.min(LONGEST_SIDE), open_rows.min(LONGEST_SIDE))?;
    map.survey(rules);

    let (ranks, _, depth) = plan(map.columns);
    let has_own_depth = field.map.is_some() || field.rows.is_some();
    let front = match field.gap.or((!has_own_depth).then_some(USUAL_GAP)) {
        Some(gap) if gap + 2 > map.rows => {
            let problem = Problem::new(format!("a gap of {gap} does not fit in {} rows", map.rows));
            return Err(problem.at("field.gap").into());
        }
        Some(gap) => (map.rows - gap - 2) / 2,
        None => depth.max(2).min(map.rows / 4).max(depth - 1).min(map.rows / 2 - 1),
    };
    let mut zone =
        DeploymentZone { map: &map, rules, is_taken: vec![false; map.span()], threat: None };
    let mut hexes = vec![0; recruits.len()];
    let mut checker = Checker::default();
    for follows in [false, true] {
        for (hex, recruit) in
            hexes.iter_mut().zip(recruits).filter(|(_, unit)| unit.follows == follows)
        {
            if let Some((place, path)) = &recruit.wish {
                let placed = match follows {
                    _ if recruit.is_awaited => map.hex(*place),
                    true => zone.near(*place, recruit),
                    false => zone.exactly(*place),
                };
                *hex =
                    checker.keep(placed.map_err(|problem| problem.at(path.clone()))).unwrap_or(0);
            } else if recruit.is_awaited {
                *hex = map.hex(home(&map, recruit.side))?;
            }
        }
    }
    checker.verdict()?;
    for (side, ranks) in ranks.iter().enumerate() {
        let defends = recruits.iter().any(|recruit| recruit.side == side && recruit.defends);
        zone.threat =
            Some(map.hex(home(&map, 1 - side))?).filter(|_| has_walls(&map, side, defends));
        for (behind, rank) in (0..).zip(ranks) {
            for (file, &index) in (0u32..).zip(rank) {
                let (centre, out) = ((map.columns - 1) / 2, file.div_ceil(2) * pitch);
                let column = if file % 2 == 1 { centre + out } else { centre.saturating_sub(out) };
                let place = Place(column.min(map.columns - 1), front.saturating_sub(behind));
                let place = if side == 0 { place } else { opposite(&map, place) };
                hexes[index] = zone.near(place, &recruits[index]).map_err(|p| p.at("field"))?;
            }
        }
    }
    Ok((map, hexes))
}

/// The ranks of a side's units that have no hex of their own, front first, each from the centre out.
fn ranks(recruits: &[UnplacedUnit], side: usize, longest: u32) -> Vec<Vec<usize>> {
    let (mut shooters, mut fighters): (Vec<_>, Vec<_>) = (0..recruits.len())
        .filter(|&index| recruits[index].side == side && recruits[index].wish.is_none())
        .filter(|&index| !recruits[index].is_awaited)
        .partition(|&index| recruits[index].troops.is_shooter());
    let mut ranks = Vec::new();
    for units in [&mut fighters, &mut shooters] {
        units.sort_by_key(|&index| recruits[index].troops.unit.mounted);
        ranks.extend(units.chunks(longest as usize).map(Vec::from));
    }
    ranks
}

/// The middle of a side's home row.
fn home(map: &Map, side: usize) -> Place {
    let first = Place((map.columns - 1) / 2, 0);
    if side == 0 { first } else { opposite(map, first) }
}

/// Whether the walls are a side's to stand in: all in its half of the map or, if it `defends`, any.
fn has_walls(map: &Map, side: usize, defends: bool) -> bool {
    let mut walled = map.hexes().filter(|&hex| map.ground(hex).is_at_wall());
    let is_in_its_half = |hex| map.place(hex).1.abs_diff(home(map, side).1) * 2 < map.rows;
    map.has_barriers
        && if defends { walled.any(is_in_its_half) } else { walled.all(is_in_its_half) }
}

/// The hex that `place` becomes when the map is turned about, so that two armies stand alike.
fn opposite(map: &Map, Place(column, row): Place) -> Place {
    let shift = row % 2 * (map.rows % 2);
    Place((map.columns - 1 - column).saturating_sub(shift), map.rows - 1 - row)
}

struct DeploymentZone<'a> {
    map: &'a Map,
    rules: &'a Rules,
    is_taken: Vec<bool>,
    /// Units are to stand with a wall between them and this hex.
    threat: Option<Hex>,
}

impl DeploymentZone<'_> {
    fn exactly(&mut self, place: Place) -> Result<Hex, Problem> {
        let hex = self.map.hex(place)?;
        if std::mem::replace(&mut self.is_taken[hex], true) {
            return Err(Problem::new(format!("two units cannot both stand at {place} (L28)")));
        }
        Ok(hex)
    }

    /// Takes the free hex nearest to `place`: in its row before others, on ground that the unit can enter, and inside its walls.
    fn near(&mut self, place: Place, recruit: &UnplacedUnit) -> Result<Hex, Problem> {
        let (map, unit) = (self.map, &recruit.troops.unit);
        let wanted = map.hex(place)?;
        let pace = self.rules.settings.pace(unit.formation, unit.morale_state);
        let is_barred = |hex| {
            self.rules.charts.terrain[map.ground(hex).terrain].mp[pace].half_points().is_none()
        };
        let nearest = map.cheapest_near(wanted, |hex| {
            let from_home = if recruit.side == 0 { hex } else { map.span() - hex };
            let off_row = map.place(hex).1.abs_diff(place.1);
            let cost = map.distance(wanted, hex) + off_row + 6 * u32::from(is_barred(hex));
            let is_exposed =
                self.threat.is_some_and(|from| map.barrier_between(from, hex).is_none());
            let cost = cost + u32::from(is_exposed) * 2 * map.rows;
            (!self.is_taken[hex]).then_some((cost, from_home))
        });
        let hex =
            nearest.ok_or_else(|| Problem::new("the map has fewer hexes than there are units"))?;
        self.is_taken[hex] = true;
        Ok(hex)
    }
}
