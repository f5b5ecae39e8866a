//! The functions as a C program calls them. `.ci/hosts.sh` runs the real C and JavaScript.
#![expect(unsafe_code, reason = "they take C's pointers")]

use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};

use serde_json::{Value, json};
use warmath_ffi::*;

/// Releases the reply. Null gives `None`.
fn take(reply: *mut c_char) -> Option<Value> {
    let text = (!reply.is_null()).then(|| unsafe { CStr::from_ptr(reply) })?;
    let value: Value = serde_json::from_slice(text.to_bytes()).unwrap();
    assert_eq!(unsafe { warmath_is_error(reply) }, value.get("error").is_some());
    unsafe { warmath_free(reply.cast()) };
    Some(value)
}

#[track_caller]
fn refused(reply: *mut c_char, cause: &str) {
    let reply = take(reply).unwrap();
    assert!(reply["error"].as_str().is_some_and(|error| error.contains(cause)), "{reply}");
    assert!(reply["problems"][0]["message"].is_string());
}

const DUEL: &CStr = cr#"{ "armies": ["2 footmen", "1 grunt"] }"#;

fn start(subject: &CStr) -> WarmathBattle {
    let mut battle = 0;
    assert!(
        take(unsafe { warmath_start(subject.as_ptr(), 1, 0, true, &raw mut battle) })
            .unwrap()
            .is_array()
    );
    battle
}

#[test]
fn a_battle_of_each_ruleset_saves_copies_and_ends_as_sim_counts_it() {
    for subject in [
        DUEL,
        cr#"{ "rules": "mud", "armies": ["1 squire", "2 wolves"] }"#,
        cr#"{ "rules": "warlaw", "armies": ["2 legionaries", "3 marauders"] }"#,
    ] {
        let (battle, mut restored, mut copy) = (start(subject), 0, 0);
        assert_eq!(take(warmath_next(battle)), None);
        let (mut bytes, mut length) = (null_mut(), 0);
        unsafe {
            assert_eq!(take(warmath_save(battle, &raw mut bytes, &raw mut length)), None);
            refused(warmath_restore(bytes, length - 1, null(), &raw mut restored), "damaged");
            assert_eq!(take(warmath_restore(bytes, length, null(), &raw mut restored)), None);
            assert_eq!(take(warmath_copy(battle, &raw mut copy)), None);
            warmath_free(bytes.cast());
        }
        let ends = [battle, restored, copy].map(|battle| {
            assert_eq!(take(warmath_outcome(battle)), Some(Value::Null));
            assert_eq!(take(warmath_step(battle, f64::INFINITY)), None);
            (take(warmath_outcome(battle)).unwrap(), take(warmath_hash(battle)))
        });
        assert!(ends.iter().all(|end| *end == ends[0]));

        let request = format!(
            r#"{{ "subject": {}, "ask": {{ "fight": {{}} }} }}{}"#,
            subject.to_str().unwrap(),
            '\0'
        );
        assert_eq!(
            take(unsafe { warmath_ask(request.as_ptr().cast()) }).unwrap()["outcome"],
            ends[0].0
        );
    }
}

#[test]
fn a_stale_handle_is_an_error_and_never_names_a_later_battle() {
    let battle = start(DUEL);
    assert_eq!(take(warmath_close(battle)), None);
    assert_ne!(start(DUEL), battle);
    for handle in [battle, 0, u64::MAX] {
        for call in [warmath_close, warmath_units, warmath_hash, warmath_next, warmath_take_events]
        {
            refused(call(handle), "no battle has the handle");
        }
    }
}

#[test]
fn bad_input_is_an_error_that_says_why() {
    let (battle, mut other) = (start(DUEL), 7);
    let hash = take(warmath_hash(battle));
    unsafe {
        refused(warmath_ask(null()), "`request` is a null pointer");
        refused(warmath_ask(c"\xff".as_ptr()), "not UTF-8");
        refused(warmath_ask(c"{".as_ptr()), "not JSON");
        refused(
            warmath_ask(cr#"{ "ask": { "sim": {} }, "subjct": {} }"#.as_ptr()),
            "did you mean `subject`",
        );
        refused(warmath_start(DUEL.as_ptr(), 1, 0, true, null_mut()), "`battle` is a null pointer");
        refused(
            warmath_start(
                cr#"{ "armies": ["1 gront", "1 grunt"] }"#.as_ptr(),
                1,
                0,
                true,
                &raw mut other,
            ),
            "gront",
        );
        refused(warmath_order(battle, 9, cr#""hold""#.as_ptr()), "there is no unit 9");
        refused(
            warmath_act(battle, cr#"{ "do": "spawn", "side": 0, "unit": "grunt" }"#.as_ptr()),
            "needs a place",
        );
        refused(warmath_step(battle, f64::NAN), "cannot last NaN");
        warmath_free(null_mut());
    }
    assert_eq!((other, take(warmath_hash(battle))), (0, hash));
    assert_eq!(take(warmath_time(battle)), Some(json!(0.0)));
}

#[test]
fn a_panic_becomes_an_error() {
    refused(crossing::done(|| panic!("a slip")), "a fault in warmath: a slip");
    refused(crossing::done(|| panic!("slip {}", std::hint::black_box(2))), "slip 2");
}
