//! Digests the sources of a rule system as it is built, so that nobody has to remember to say that its
//! battles have changed.
//!
//! Call [`emit`] from `build.rs`, and return `Some(warmath_core::fingerprint!())` from
//! `Scenario::fingerprint`.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

/// Digests every file in the package's `folders`, and the versions that `Cargo.lock` gives the
/// `libraries` that battles depend on.
pub fn emit(folders: &[&str], libraries: &[&str]) {
    let mut sources = String::new();
    for folder in folders {
        println!("cargo::rerun-if-changed={folder}");
        gather(Path::new(folder), &mut sources);
    }
    let package = std::env::current_dir().expect("a build script runs in its package");
    let lock = package.ancestors().map(|it| it.join("Cargo.lock")).find(|it| it.exists());
    if let Some(lock) = lock.filter(|_| !libraries.is_empty()) {
        println!("cargo::rerun-if-changed={}", lock.display());
        sources.extend(versions(&read(&lock), libraries));
    }
    println!("cargo::rustc-env=WARMATH_SOURCES={:016x}", xxh3_64(sources.as_bytes()));
}

/// Leaves out what changes no battle: line endings, lines of comment, and hidden files.
fn gather(path: &Path, sources: &mut String) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') {
        return;
    }
    sources.push_str(&name);
    if let Ok(entries) = fs::read_dir(path) {
        let mut paths: Vec<_> =
            entries.map(|it| it.expect("sources can be listed").path()).collect();
        paths.sort();
        paths.iter().for_each(|path| gather(path, sources));
    } else {
        let is_comment = |line: &str| name.ends_with(".rs") && line.trim_start().starts_with("//");
        sources.extend(read(path).lines().filter(|it| !is_comment(it)).flat_map(|it| [it, "\n"]));
    }
}

/// In a lock file, a package's version follows its name.
fn versions<'a>(lock: &'a str, libraries: &[&str]) -> impl Iterator<Item = &'a str> {
    let is_named = |line: &str| libraries.iter().any(|name| line == format!("name = \"{name}\""));
    lock.lines().zip(lock.lines().skip(1)).filter(move |(name, _)| is_named(name)).map(|it| it.1)
}

fn read(file: &Path) -> String {
    let bytes = fs::read(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    String::from_utf8_lossy(&bytes).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_and_data_count_and_comments_do_not() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("src");
        fs::create_dir_all(folder.join("combat")).unwrap();
        let after = |file: &str, text: &str| {
            fs::write(folder.join(file), text).unwrap();
            let mut sources = String::new();
            gather(&folder, &mut sources);
            sources
        };
        let first = after("combat/hit.rs", "const ARMOR: f64 = 0.06;\n");
        assert_eq!(after("combat/hit.rs", "/// Why.\r\nconst ARMOR: f64 = 0.06;\r\n"), first);
        assert_eq!(after(".DS_Store", "icons"), first);
        let second = after("combat/hit.rs", "const ARMOR: f64 = 0.07;\n");
        assert_ne!(second, first);
        assert_ne!(after("charts.toml", "morale = 2"), second);
    }

    #[test]
    fn only_the_named_libraries_count() {
        let lock =
            "name = \"clap\"\nversion = \"4.6.0\"\n\nname = \"libm\"\nversion = \"0.2.16\"\n";
        assert!(versions(lock, &["libm"]).eq(["version = \"0.2.16\""]));
    }
}
