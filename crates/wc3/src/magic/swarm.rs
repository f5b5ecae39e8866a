//! Locusts. The game steers them, and keeps what each is about in its order: `Move` while it roams, `Follow` while it
//! flies home, and `Hunt` while it bites.

use warmath_core::dice::Dice;

use crate::definition::Targets;
use crate::engine::{Engine, Observer};
use crate::geometry::Point;
use crate::id::UnitId;
use crate::movement::{LOOK_PERIOD, MARGIN};
use crate::spellbook::{Status, Swarm};
use crate::state::{ActiveBuff, Order};
use crate::time::SECOND;

impl<'a, W: Observer> Engine<'a, W> {
    /// The place of the buff that makes it one of a swarm.
    fn swarm_of(&self, id: UnitId) -> Option<(usize, &'a Swarm)> {
        let (book, mut buffs) = (&self.setup.book, self.world.records[id].buffs.iter().enumerate());
        buffs.find_map(|(slot, active)| Some((slot, book.buffs[active.buff].swarm.as_deref()?)))
    }

    /// Makes the decision of one of a swarm. False for any other unit, and for one that is helpless.
    pub fn swarm(&mut self, id: UnitId) -> bool {
        let is_able = !self.stats(id).status.intersects(Status::HELPLESS);
        let Some((slot, swarm)) = self.swarm_of(id).filter(|_| is_able) else { return false };
        let ActiveBuff { source: master, buff, spent: load, .. } =
            self.world.records[id].buffs[slot];
        let is_over = !self.wears(master, self.setup.book.buffs[buff].ability);
        let (order, until) = (self.unit(id).order, self.now() + LOOK_PERIOD);
        let (goal, to_go) = match order {
            _ if is_over || order == Order::Follow(master) => {
                (self.position(master), self.gap(id, master))
            }
            Order::Move(point) => {
                (point, (point - self.position(id)).length() - self.unit(id).radius())
            }
            _ => (self.position(id), 0.0),
        };
        if to_go > MARGIN {
            self.walk(id, goal, to_go, until);
        } else if is_over || order == Order::Follow(master) {
            self.world.records[id].buffs[slot].spent = 0.0;
            self.heal(id, master, load);
            if is_over { self.kill(id, None) } else { self.roam(id, master, swarm) }
        } else if let Some(victim) = self.victim(id, master, swarm) {
            self.unit_mut(id).order = Order::Hunt;
            self.aim(id, Some(victim));
            self.engage(id, victim, false);
        } else {
            self.roam(id, master, swarm);
        }
        true
    }

    /// After a bite it flies off to a new place, or home if it was laden already.
    pub fn carry(&mut self, id: UnitId, dealt: f64) {
        let Some((slot, swarm)) = self.swarm_of(id) else { return };
        let active = &mut self.world.records[id].buffs[slot];
        let (master, was_laden) = (active.source, active.spent >= swarm.load);
        active.spent += dealt * swarm.heals;
        if was_laden {
            self.order(id, Order::Follow(master), None)
        } else {
            self.roam(id, master, swarm)
        }
    }

    /// Sets off for a point that is drawn evenly from the circle round its master.
    fn roam(&mut self, id: UnitId, master: UnitId, swarm: &Swarm) {
        let choices = &mut self.unit_mut(id).choices;
        let (turn, distance) = (choices.uniform() as f32, swarm.radius * choices.uniform().sqrt());
        let point = self.position(master)
            + Point::from_angle(turn * std::f32::consts::TAU) * distance as f32;
        self.order(id, Order::Move(point), None);
        self.pause(id, self.now() + SECOND / 10);
    }

    /// The nearest enemy in the circle on whom there is room for it.
    fn victim(&self, id: UnitId, master: UnitId, swarm: &Swarm) -> Option<UnitId> {
        let mut found = Vec::new();
        self.for_near(
            id,
            self.position(master),
            swarm.radius as f32,
            Targets::ENEMY,
            |other, _| {
                let is_of_the_swarm = |&it: &UnitId| {
                    it != id
                        && self.world.records[it].summoner == Some(master)
                        && self.swarm_of(it).is_some()
                };
                let has_room =
                    (self.attackers(other).filter(is_of_the_swarm).count() as f64) < swarm.most;
                if has_room && self.weapon_against(id, other).is_some() {
                    found.push((other, self.gap(id, other)));
                }
            },
        );
        self.nearest(found)
    }
}
