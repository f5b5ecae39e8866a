//! `WARMATH_REWRITE=1` writes the generated files afresh, after a change to a request or a result.

use std::path::Path;

use warmath_shapes::{REWRITE, files};

#[test]
fn the_generated_types_are_those_of_the_rust() {
    for (name, text) in files() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name);
        if std::env::var_os("WARMATH_REWRITE").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == text, "{name} is stale: run `{REWRITE}`");
    }
}
