//! `WARMATH_REWRITE=1` writes the digests afresh, after a change that is meant to alter battles.

#[path = "../src/digests.rs"]
mod digests;

#[test]
fn battles_give_the_committed_digests() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/digests.txt");
    let found = digests::digests();
    if std::env::var_os("WARMATH_REWRITE").is_some() {
        std::fs::write(path, &found).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    let changed: Vec<_> = found.lines().filter(|line| !committed.contains(line)).collect();
    assert!(
        found.lines().eq(committed.lines()),
        "if battles are meant to change, run this with WARMATH_REWRITE=1: {changed:#?}"
    );
}
