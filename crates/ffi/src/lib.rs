//! warmath for any language that can call C. `include/warmath.h` is generated from this file.
//!
//! Text is UTF-8 and ends in a zero byte. Every `char *` that is returned is JSON, and is released with
//! [`warmath_free`]. A call that fails returns `{"error": "…", "problems": […]}` and changes nothing. A call with
//! nothing to tell returns null when it succeeds.
//!
//! # Safety
//!
//! Each pointer is null, or valid for what its function reads or writes. Null is refused with an error.
#![expect(unsafe_code, reason = "C's pointers cannot be checked")]
#![expect(clippy::missing_safety_doc, reason = "all the functions have the contract above")]

mod battles;
/// cbindgen:ignore
#[doc(hidden)]
pub mod crossing;
/// cbindgen:ignore
#[cfg(any(target_family = "wasm", clippy))]
#[doc(hidden)]
pub mod web;

use std::ffi::{c_char, c_void};
use std::sync::LazyLock;

use warmath::core::BattleId;
use warmath::core::live::StepLength;
use warmath::lab::{Runner, Watch};
use warmath::{Finding, Request, Warmath};

use crate::crossing::{Buffer, done, json, out, pretty, reply, slice, text};

/// It remembers the maps and tables that it has read.
static LIBRARY: LazyLock<Warmath> = LazyLock::new(|| {
    #[cfg(target_family = "wasm")]
    return web::library();
    #[cfg(not(target_family = "wasm"))]
    Warmath::new().with_default_game(Warmath::usual_game())
});

fn runner() -> impl Runner {
    #[cfg(target_family = "wasm")]
    return web::ThisThread;
    #[cfg(not(target_family = "wasm"))]
    warmath::lab::Threads::default()
}

/// Names a live battle. It is never 0, and never names another once the battle is closed.
pub type WarmathBattle = u64;

/// Answers a request, such as `{"subject": {"armies": ["12 footmen", "8 grunts"]}, "ask": {"sim": {}}}`,
/// with what the command's `--json` prints. It plays on every core.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_ask(request: *const c_char) -> *mut c_char {
    pretty(|| {
        let request: Request = unsafe { json("request", request) }?;
        let answer = LIBRARY.answer_on(&request, &runner(), &Watch::default())?;
        Ok(match &answer.finding {
            Finding::Units { units } => serde_json::to_string_pretty(units),
            _ => serde_json::to_string_pretty(&answer),
        })
    })
}

/// Releases a reply or a save. NULL is let be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_free(reply: *mut c_void) {
    drop(unsafe { Buffer::take_back(reply.cast()) });
}

/// Whether a reply tells of a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_is_error(reply: *const c_char) -> bool {
    unsafe { text("reply", reply) }.is_ok_and(|reply| reply.starts_with(crossing::FAILURE))
}

/// The library's version, as a JSON string.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_version() -> *mut c_char {
    reply(|| Ok(env!("CARGO_PKG_VERSION")))
}

/// Starts the battle that `sim` counts under this seed and index, and puts its handle in `battle`.
/// `subject` is that of a request. Returns the list of warnings about it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_start(
    subject: *const c_char,
    seed: u64,
    index: u64,
    records_events: bool,
    battle: *mut WarmathBattle,
) -> *mut c_char {
    reply(|| {
        let handle = unsafe { out("battle", battle, 0) }?;
        let loaded = LIBRARY.load(&unsafe { json("subject", subject) }?)?;
        let scenario = loaded.prepare()?;
        let started = scenario.start(BattleId { seed, index }, records_events);
        *handle = battles::keep(started.map_err(|problems| loaded.locate(problems))?);
        Ok(loaded.doubts(&*scenario))
    })
}

/// Opens a save, and puts the battle's handle in `battle`. `subject` may be NULL. With it, the battle
/// can again take units, abilities and items that it has not used so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_restore(
    bytes: *const u8,
    length: usize,
    subject: *const c_char,
    battle: *mut WarmathBattle,
) -> *mut c_char {
    done(|| {
        let handle = unsafe { out("battle", battle, 0) }?;
        let saved = unsafe { slice("bytes", bytes, length) }?;
        *handle = battles::keep(match subject.is_null() {
            true => LIBRARY.restore(saved)?,
            false => LIBRARY.restore_with(saved, &unsafe { json("subject", subject) }?)?,
        });
        Ok(())
    })
}

/// Puts in `copy` the handle of a battle in the same state, with no events waiting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_copy(
    battle: WarmathBattle,
    copy: *mut WarmathBattle,
) -> *mut c_char {
    done(|| {
        let handle = unsafe { out("copy", copy, 0) }?;
        *handle = battles::keep(battles::with(battle, |live| Ok(live.copy()))?);
        Ok(())
    })
}

/// Releases a battle.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_close(battle: WarmathBattle) -> *mut c_char {
    done(|| battles::close(battle))
}

/// Orders the unit at this position of `warmath_units`, as in `{"attack": 2}`. The error says why it was refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_order(
    battle: WarmathBattle,
    unit: u32,
    order: *const c_char,
) -> *mut c_char {
    done(|| {
        let order = unsafe { json("order", order) }?;
        battles::with(battle, |live| Ok(live.order(unit as usize, &order)?))
    })
}

/// Does what is no one unit's order, as in `{"do": "spawn", "side": 0, "unit": "grunt", "at": [0, 300]}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_act(battle: WarmathBattle, action: *const c_char) -> *mut c_char {
    done(|| {
        let action = unsafe { json("action", action) }?;
        battles::with(battle, |live| Ok(live.act(&action)?))
    })
}

/// Answers one of the ruleset's own questions, such as War Law's `{"moves": 0}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_query(
    battle: WarmathBattle,
    question: *const c_char,
) -> *mut c_char {
    reply(|| {
        let question = unsafe { json("question", question) }?;
        battles::with(battle, |live| Ok(live.query(&question)?))
    })
}

/// Plays on for some seconds, or rounds in War Law, or until the battle ends. INFINITY plays it out.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_step(battle: WarmathBattle, time: f64) -> *mut c_char {
    done(|| battles::with(battle, |live| Ok(live.step(StepLength::new(Some(time))?)?)))
}

/// Plays the ruleset's natural step: a second, or in War Law up to the next decision.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_next(battle: WarmathBattle) -> *mut c_char {
    done(|| battles::with(battle, |live| Ok(live.step(StepLength::default())?)))
}

/// Seconds since the start, or the round in War Law.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_time(battle: WarmathBattle) -> *mut c_char {
    reply(|| battles::with(battle, |live| Ok(live.time())))
}

/// How it ended. Until then, the JSON `null`.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_outcome(battle: WarmathBattle) -> *mut c_char {
    reply(|| battles::with(battle, |live| Ok(live.outcome())))
}

/// The sides, their groups of units, and what is not simulated.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_cast(battle: WarmathBattle) -> *mut c_char {
    reply(|| battles::with(battle, |live| Ok(live.cast().clone())))
}

/// Every unit so far, dead or alive, as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_units(battle: WarmathBattle) -> *mut c_char {
    reply(|| battles::with(battle, |live| Ok(live.units())))
}

/// What has happened since the last call, oldest first. Each event has a `time` and a `kind`.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_take_events(battle: WarmathBattle) -> *mut c_char {
    reply(|| battles::with(battle, |live| Ok(live.take_events())))
}

/// A checksum of the whole state, the same on every machine, as a JSON string of 16 hexadecimal digits.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_hash(battle: WarmathBattle) -> *mut c_char {
    reply(|| battles::with(battle, |live| Ok(format!("{:016x}", live.hash()))))
}

/// Puts the battle with its scenario in `bytes`, which are released with `warmath_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warmath_save(
    battle: WarmathBattle,
    bytes: *mut *mut u8,
    length: *mut usize,
) -> *mut c_char {
    done(|| {
        let bytes = unsafe { out("bytes", bytes, std::ptr::null_mut()) }?;
        let length = unsafe { out("length", length, 0) }?;
        let saved = battles::with(battle, |live| Ok(live.save()))?;
        (*length, *bytes) = (saved.len(), Buffer::holding(&saved).lend());
        Ok(())
    })
}
