fn main() {
    warmath_fingerprint::emit(&["src"], &["libm"]);
}
