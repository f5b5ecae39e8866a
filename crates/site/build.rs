fn main() {
    let is = |name, value| std::env::var(name).is_ok_and(|it| it == value);
    // Otherwise every call and address in the module is padded to five bytes. Debug information rules it out.
    if is("CARGO_CFG_TARGET_ARCH", "wasm32") && is("PROFILE", "release") {
        println!("cargo::rustc-link-arg-cdylib=--compress-relocations");
    }
}
