//! Lines the armies up as a player would: melee in front, then ranged, then siege.

use std::f32::consts::{PI, TAU};

use warmath_core::Real;

use super::file::{Field, Places};
use super::opened::Opened;
use crate::definition::Unit;
use crate::geometry::Point;
use crate::id::{KindId, Table};
use crate::setup::{Kind, Squad};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Melee,
    Ranged,
    Siege,
    Unarmed,
}

fn role(unit: &Unit) -> Role {
    /// A huntress stands with the melee units.
    const SHORTEST_SHOT: f64 = 250.0;
    let weapons = || unit.weapons().into_iter().flatten().filter(|weapon| weapon.enabled);
    match weapons().map(|weapon| weapon.range).reduce(f64::greater) {
        None => Role::Unarmed,
        Some(_) if unit.min_range > 0.0 || weapons().any(|weapon| weapon.class.is_shell()) => {
            Role::Siege
        }
        Some(range) if range < SHORTEST_SHOT => Role::Melee,
        Some(_) => Role::Ranged,
    }
}

/// One unit to be placed.
struct Recruit {
    squad: usize,
    member: usize,
    role: Role,
    width: f32,
}

/// Where a formation stands.
#[derive(Clone, Copy)]
struct Front {
    middle: Point,
    forward: Point,
    /// The direction in which ranks are filled.
    along: Point,
}

impl Front {
    /// Two sides that face each other along the x axis are exact mirror images, which keeps a mirror match fair.
    fn new(middle: Point, forward: Point) -> Self {
        Self {
            middle,
            forward,
            along: if forward == Point::new(-1.0, 0.0) { -forward.left() } else { forward.left() },
        }
    }
}

/// Fills in the places of the armies' squads.
pub(super) fn deploy(file: &Opened, kinds: &Table<KindId, Kind>, squads: &mut [Squad]) {
    let (field, sides) = (&*file.field, file.sides.len());
    let recruits = |index: usize, squad: &Squad| {
        let unit = &kinds[squad.kind].unit;
        let width = unit
            .footprint
            .map_or(2.0 * unit.collision, |[width, depth]| 32.0 * f64::from(width.max(depth)))
            + 2.0;
        let (role, width) = (role(unit), width.greater(field.spacing) as f32);
        (0..squad.places.len()).map(move |member| Recruit { squad: index, member, role, width })
    };
    let widest = (0..sides).map(|side| {
        let army: Vec<_> = squads
            .iter()
            .filter(|squad| usize::from(squad.side) == side)
            .flat_map(|squad| recruits(0, squad))
            .collect();
        army.iter().fold(0.0, |widest, recruit| recruit.width.greater(widest))
            * rank_length(field, army.len()).min(army.len()) as f32
    });
    let widest = widest.fold(0.0, f32::greater);

    for (side_index, side) in file.sides.iter().enumerate() {
        let middle = side
            .at
            .or(side.route.first().copied())
            .unwrap_or_else(|| station(side_index, sides, field.gap as f32, widest));
        let toward = side.route.get(1).map_or(-middle, |&next| next - middle).direction();
        let forward = side.facing.map_or(toward, |degrees| {
            Point::from_angle(degrees.rem_euclid(360.0).to_radians() as f32)
        });
        let mut line = Vec::new();
        for index in 0..squads.len() {
            let squad = &mut squads[index];
            if usize::from(squad.side) != side_index {
                continue;
            }
            squad.facing = forward.angle();
            match &side.army.0[squad.entry].at {
                Some(Places::Each(points)) => squad.places.clone_from(points),
                at if squad.every > 0 => {
                    squad.places.fill(at.as_ref().map_or(middle, |at| at.all()[0]))
                }
                Some(Places::One(at)) => form_up(
                    recruits(index, squad).collect(),
                    Front::new(*at, forward),
                    field,
                    squads,
                ),
                None => line.extend(recruits(index, squad)),
            }
        }
        form_up(line, Front::new(middle, forward), field, squads);
    }
}

/// Two sides face each other across the gap; more stand round a circle with the gap between neighbours' flanks.
fn station(side: usize, sides: usize, gap: f32, width: f32) -> Point {
    if sides == 2 {
        return Point::new(if side == 0 { -gap / 2.0 } else { gap / 2.0 }, 0.0);
    }
    let half_angle = Point::from_angle(PI / sides as f32);
    Point::from_angle(PI + TAU * side as f32 / sides as f32)
        * ((gap + width * half_angle.x) / 2.0 / half_angle.y)
}

fn rank_length(field: &Field, units: usize) -> usize {
    field.rank.map_or_else(|| (4 * units).isqrt().max(12), |rank| rank as usize)
}

fn form_up(mut recruits: Vec<Recruit>, front: Front, field: &Field, squads: &mut [Squad]) {
    recruits.sort_by_key(|recruit| recruit.role);
    let length = rank_length(field, recruits.len()).min(recruits.len());
    let (mut depth, mut last_thickness) = (0.0, None);
    let ranks = recruits.chunk_by(|a, b| a.role == b.role).flat_map(|role| {
        // Files are filled one by one, so that units with neighbouring ids stand together: scans are quicker.
        let mut ranks: Vec<Vec<&Recruit>> = vec![Vec::new(); role.len().div_ceil(length)];
        let (last, spare) = (ranks.len() - 1, ranks.len() * length - role.len());
        let has_room = |&(file, rank): &(usize, usize)| {
            rank < last || (spare / 2..length - spare.div_ceil(2)).contains(&file)
        };
        let places =
            (0..length).flat_map(|file| (0..=last).map(move |rank| (file, rank))).filter(has_room);
        places.zip(role).for_each(|((_, rank), recruit)| ranks[rank].push(recruit));
        ranks
    });
    for rank in ranks {
        let thickness = rank.iter().fold(0.0, |thickest, recruit| recruit.width.greater(thickest));
        depth += last_thickness.replace(thickness).map_or(0.0, |last| (last + thickness) / 2.0);
        let mut edge = -rank.iter().map(|recruit| recruit.width).sum::<f32>() / 2.0;
        for recruit in rank {
            squads[recruit.squad].places[recruit.member] =
                front.middle - front.forward * depth + front.along * (edge + recruit.width / 2.0);
            edge += recruit.width;
        }
    }
}
