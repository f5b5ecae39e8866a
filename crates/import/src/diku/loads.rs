//! What each mob is wearing once the zones have loaded for the first time.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::record::{Record, SLOTS};

pub(super) struct Reset {
    /// Whether it runs only if the last attempt succeeded.
    pub depends: bool,
    pub action: Action,
}

pub(super) enum Action {
    /// `most` may exist in the world, and `most_here` in the room.
    Spawn {
        mob: i64,
        most: i64,
        room: i64,
        most_here: i64,
    },
    /// `slot` is where the latest mob wears it. `is_optional` if the commands after it run even though it fails.
    Make {
        object: i64,
        most: i64,
        slot: Option<usize>,
        is_optional: bool,
    },
    /// Of the latest mob.
    Trigger(i64),
    Other,
}

#[derive(Default)]
struct Spawned {
    /// Each object with its slot.
    worn: Vec<(i64, usize)>,
    triggers: Vec<i64>,
}

/// The copies of each mob.
#[derive(Default)]
pub(super) struct Loads(BTreeMap<i64, Vec<Spawned>>);

impl Loads {
    pub fn at_boot<'a>(zones: impl Iterator<Item = &'a [Reset]>) -> Self {
        let (mut loads, mut objects, mut in_rooms) =
            (Self::default(), BTreeMap::new(), BTreeMap::new());
        for resets in zones {
            let (mut latest, mut succeeded) = (None, false);
            for Reset { depends, action } in resets {
                if *depends && !succeeded {
                    continue;
                }
                let copy = latest.and_then(|mob| loads.0.get_mut(&mob)?.last_mut());
                succeeded = match *action {
                    Action::Spawn { mob, most, room, most_here } => {
                        let (copies, here) = (
                            loads.0.entry(mob).or_default(),
                            in_rooms.entry((mob, room)).or_insert(0),
                        );
                        let is_allowed = (copies.len() as i64) < most && *here < most_here;
                        if is_allowed {
                            copies.push(Spawned::default());
                            (latest, *here) = (Some(mob), *here + 1);
                        }
                        is_allowed
                    }
                    Action::Make { object, most, slot, is_optional } => {
                        let count = objects.entry(object).or_insert(0);
                        let is_allowed = *count < most;
                        *count += i64::from(is_allowed);
                        if let Some((copy, slot)) = copy.zip(slot).filter(|_| is_allowed) {
                            copy.worn.push((object, slot));
                        }
                        is_allowed || is_optional
                    }
                    Action::Trigger(trigger) => {
                        copy.map(|copy| copy.triggers.push(trigger)).is_some()
                    }
                    Action::Other => true,
                };
            }
        }
        loads
    }

    /// Copies that are dressed alike give a mob its `items`, and otherwise each gives it one of its `kits`.
    pub fn equip(self, mobs: &mut BTreeMap<i64, Record>, objects: &BTreeMap<i64, Record>) {
        const MOST_KITS: usize = 1000;
        for (vnum, copies) in self.0 {
            let Some(mob) = mobs.get_mut(&vnum) else { continue };
            let kits: Vec<_> =
                copies.iter().take(MOST_KITS).map(|copy| copy.kit(mob, objects)).collect();
            match kits.first() {
                Some(first) if kits.iter().any(|kit| kit != first) => mob.put("kits", kits),
                Some(first) if !first.is_empty() => mob.put("items", first.clone()),
                _ => {}
            }
        }
    }
}

impl Spawned {
    fn kit(&self, mob: &mut Record, objects: &BTreeMap<i64, Record>) -> Vec<Value> {
        mob.add("unsimulated_parts", self.triggers.iter().map(|it| format!("trigger {it}")));
        let mut kit = Vec::new();
        for (index, &(vnum, slot)) in self.worn.iter().enumerate().take(100) {
            // The rules give a pair of fingers two places, and cannot tell that one finger was named twice.
            let is_paired = SLOTS.iter().filter(|it| **it == SLOTS[slot]).count() > 1;
            match objects.get(&vnum) {
                None => mob.add(
                    "unsimulated_parts",
                    [format!("object {vnum}, which is in no file that was read")],
                ),
                Some(_) if is_paired && self.worn[..index].iter().any(|it| it.1 == slot) => {}
                Some(object) if object.fields.get("slot").is_some_and(|it| it == SLOTS[slot]) => {
                    kit.push(json!(vnum.to_string()))
                }
                Some(_) => kit.push(json!({ "item": vnum.to_string(), "slot": SLOTS[slot] })),
            }
        }
        kit
    }
}
