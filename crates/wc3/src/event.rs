//! What a battle tells whoever watches it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::ledger::Step;

use crate::geometry::Point;
use crate::id::UnitId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Seconds.
    pub time: f64,
    #[serde(flatten)]
    pub what: What,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum What {
    /// A unit joins the battle after its start, or returns from the dead.
    Enter {
        unit: UnitId,
        at: Point,
        life: f64,
    },
    /// It goes straight on at `velocity`, in world units a second, until its next `walk`. Zero means that it stands.
    Walk {
        unit: UnitId,
        from: Point,
        velocity: Point,
    },
    /// The "attacked" event of W53. A swing at the ground has no target.
    Swing {
        unit: UnitId,
        target: Option<UnitId>,
    },
    /// A missile sets off, or changes its course.
    Launch(Flight),
    /// A missile's flight is over. `radius` is that of its splash, and `lingers` the seconds for its Death sequence.
    Impact {
        missile: u32,
        at: Point,
        radius: f32,
        lingers: f64,
    },
    Miss {
        unit: UnitId,
        target: UnitId,
        reason: String,
    },
    Deflect {
        unit: UnitId,
        shooter: UnitId,
    },
    /// The "damaged" event of W31. `damage` includes overkill, and `lost` does not. `ability` is absent for a weapon's hit.
    Hit {
        unit: UnitId,
        target: UnitId,
        damage: f64,
        lost: f64,
        life_left: f64,
        ability: Option<String>,
        steps: Vec<Step>,
    },
    Heal {
        unit: UnitId,
        target: UnitId,
        amount: f64,
        life: f64,
    },
    Cast {
        unit: UnitId,
        ability: String,
        target: Option<UnitId>,
        at: Point,
    },
    /// A unit gains or loses a buff. One that comes of a command is named after its status.
    Buff {
        unit: UnitId,
        name: String,
        is_gained: bool,
        /// Who gave it.
        source: UnitId,
        /// While it lasts, the unit is inside its source, as after Devour.
        holds: bool,
    },
    /// `summoned` enters next.
    Summon {
        unit: UnitId,
        summoned: UnitId,
    },
    /// A unit takes another form, which has this name.
    Morph {
        unit: UnitId,
        name: String,
    },
    /// A unit fights for `side` from now on.
    ChangeSides {
        unit: UnitId,
        side: usize,
    },
    LevelUp {
        unit: UnitId,
        level: u32,
    },
    Death {
        unit: UnitId,
        killer: Option<UnitId>,
    },
    /// A unit reaches the end of its route and leaves.
    Leak {
        unit: UnitId,
    },
    /// A host takes a unit off the field.
    Leave {
        unit: UnitId,
    },
    /// It could not take a command of the script.
    Refusal {
        unit: UnitId,
        reason: String,
    },
}

/// All that a host needs to draw a missile (W72, W73). It cannot be selected and casts no shadow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Flight {
    /// The same through every change of course.
    pub missile: u32,
    pub source: UnitId,
    /// The side whose team colour it shows.
    pub owner: usize,
    pub target: Option<UnitId>,
    pub model: String,
    /// x, y and height.
    pub from: [f32; 3],
    pub to: [f32; 3],
    /// The times, in seconds, at which it left `from` and at which it will reach `to` unless its course changes.
    pub started: f64,
    pub arrives: f64,
    /// The height of the arc as a share of the distance. Absent where missiles have neither arc nor pitch.
    pub arc: Option<f32>,
}

/// A missile's place and attitude, in radians.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: [f32; 3],
    pub yaw: f32,
    pub pitch: f32,
}

impl Flight {
    /// `progress` runs from 0 to 1.
    pub fn pose(&self, progress: f32) -> Pose {
        let [dx, dy, dz] = std::array::from_fn(|axis| self.to[axis] - self.from[axis]);
        let ground = Point::new(dx, dy);
        let peak = self.arc.unwrap_or_default() * ground.length();
        let [x, y, z] = self.from;
        Pose {
            position: [
                x + dx * progress,
                y + dy * progress,
                z + dz * progress + 4.0 * peak * progress * (1.0 - progress),
            ],
            yaw: ground.angle(),
            pitch: self.arc.map_or(0.0, |_| {
                libm::atan2f(dz + 4.0 * peak * (1.0 - 2.0 * progress), ground.length())
            }),
        }
    }

    /// Which of a model's `sequences` to play, from its first frame: Stand, or else Birth.
    pub fn sequence<'a>(sequences: &[&'a str]) -> Option<&'a str> {
        let named = |wanted: &str| {
            sequences.iter().copied().find(|name| name.to_lowercase().starts_with(wanted))
        };
        named("stand").or_else(|| named("birth"))
    }
}
