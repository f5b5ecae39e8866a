//! Runs the commands that the manual shows.

use std::path::{Path, PathBuf};

use warmath::files::{Disk, Files};

use crate::{Folder, repository};

fn pages() -> Vec<PathBuf> {
    let mut pages = Disk.under(&repository().join("docs"), &["md"]).unwrap();
    pages.extend(["README.md", "ARCHITECTURE.md"].map(|name| repository().join(name)));
    pages
}

/// The arguments of each `$ warmath` line in a `console` block, without any pipe that follows.
fn commands(page: &str) -> Vec<String> {
    let page = page.replace("\r\n", "\n").replace("\\\n", " ");
    let blocks = page.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
    let lines =
        blocks.flat_map(str::lines).filter_map(|line| line.trim().strip_prefix("$ warmath "));
    lines.filter_map(|line| line.split(" | ").next()).map(String::from).collect()
}

/// A copy of the examples, so that reports are not written into the repository.
fn scratch_repository() -> Folder {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir(to).unwrap();
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            match entry.path().is_dir() {
                true => copy(&entry.path(), &to.join(entry.file_name())),
                false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
            }
        }
    }
    let folder = Folder::with(&[]);
    copy(&repository().join("examples"), &folder.path("examples"));
    folder
}

#[test]
fn every_command_in_the_manual_runs() {
    let mut ran = 0;
    for page in pages() {
        let folder = scratch_repository();
        for command in commands(&std::fs::read_to_string(&page).unwrap()) {
            println!("{}: warmath {command}", page.display());
            match command.split_once(" > ") {
                Some((arguments, file)) => folder.write(file.trim(), folder.ok(arguments)),
                None => drop(folder.ok(&command)),
            }
            ran += 1;
        }
    }
    assert!(ran >= 10, "only {ran} commands were found");
}

/// Rustdoc compiles and runs the blocks of the pages that the library includes. Pytest runs the Python.
#[test]
fn every_page_with_rust_is_one_of_the_librarys_doctests() {
    let library = std::fs::read_to_string(repository().join("crates/warmath/src/lib.rs")).unwrap();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let mut fences = text.lines().filter(|line| line.starts_with("```rust")).peekable();
        let included = format!("/{}\")]", page.file_name().unwrap().display());
        assert!(fences.peek().is_none() || library.contains(&included), "{}", page.display());
        assert!(fences.all(|fence| fence == "```rust"), "{} skips a block", page.display());
    }
}

#[test]
fn the_guides_outlier_fails_its_test_until_it_has_the_solved_price() {
    let (folder, map) = (scratch_repository(), "examples/wc3/guide/my-map.toml");
    let priced = folder.json(&format!("prices {map} tier=1 --error 15 --no-skill --no-search"));
    assert!(priced["units"][0]["id"] == "champion" && priced["units"][0]["flag"] == "strong");
    let solve = format!(
        "solve {map} champion grunt --budget 2000 --vary units.champion.gold=150..400 -n 64"
    );
    assert_eq!(folder.json(&solve)["value"], 250.0);
    assert_eq!(folder.run("test examples/wc3/guide").code, Some(1));
    folder.ok("test examples/wc3/guide --strict --set units.champion.gold=250");
}

#[test]
fn every_example_and_starter_is_valid() {
    let folder = scratch_repository();
    for rules in warmath::Warmath::new().rule_names() {
        folder.ok(&format!("new {rules} {rules}.toml"));
        folder.ok(&format!("sim {rules}.toml -n 2"));
    }
    for example in Disk.under(&folder.path("examples"), &["toml"]).unwrap() {
        assert!(
            folder.command("check").arg(&example).output().unwrap().status.success(),
            "{example:?}"
        );
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.contains("://")) {
            assert!(page.with_file_name(link).exists(), "{} links to {link}", page.display());
        }
    }
}
