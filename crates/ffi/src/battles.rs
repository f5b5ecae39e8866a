//! The live battles, by handle. A handle that is stale or made up finds nothing.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use warmath::Error;
use warmath::core::Problem;
use warmath::core::live::Live;

use crate::WarmathBattle;

/// Each has a lock of its own, so that threads play different battles at once.
type Kept = Arc<Mutex<Box<dyn Live>>>;

struct Battles {
    last: WarmathBattle,
    open: BTreeMap<WarmathBattle, Kept>,
}

fn battles() -> MutexGuard<'static, Battles> {
    static BATTLES: Mutex<Battles> = Mutex::new(Battles { last: 0, open: BTreeMap::new() });
    BATTLES.lock().expect("nothing panics while holding the list")
}

pub fn keep(battle: Box<dyn Live>) -> WarmathBattle {
    let Battles { last, open } = &mut *battles();
    *last += 1;
    open.insert(*last, Arc::new(Mutex::new(battle)));
    *last
}

pub fn with<T>(
    handle: WarmathBattle,
    work: impl FnOnce(&mut dyn Live) -> Result<T, Error>,
) -> Result<T, Error> {
    let kept = battles().open.get(&handle).cloned().ok_or_else(|| stale(handle))?;
    let mut battle = kept.lock().map_err(|_| {
        Problem::new("a fault in warmath has spoilt this battle")
            .help("close it, and restore a save")
    })?;
    work(&mut **battle)
}

pub fn close(handle: WarmathBattle) -> Result<(), Error> {
    let kept = battles().open.remove(&handle);
    kept.map(drop).ok_or_else(|| stale(handle))
}

fn stale(handle: WarmathBattle) -> Error {
    Problem::new(format!("no battle has the handle {handle}")).help("has it been closed?").into()
}
