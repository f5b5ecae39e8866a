//! Finding an installed game.

use std::env::var_os;
use std::path::{Path, PathBuf};

use super::casc::BUILD_INFO;
use crate::files::{Files, file_name};

/// The install that `map` lies in, or else one in the places where the game is usually put.
pub fn find_install(files: &dyn Files, map: Option<&Path>) -> Option<PathBuf> {
    let map = map.and_then(|map| map.ancestors().find_map(|part| files.entry(part).ok()));
    let around = map.iter().flat_map(|map| map.real.ancestors()).map(Path::to_owned);
    let is_marker = |path: &PathBuf| [BUILD_INFO, "war3.mpq"].contains(&&*file_name(path));
    let is_install =
        |folder: &PathBuf| files.list(folder).is_ok_and(|all| all.iter().any(is_marker));
    around.chain(registered()).chain(usual_places()).find(is_install)
}

fn usual_places() -> impl Iterator<Item = PathBuf> {
    let variable = |name| var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let in_home = |folder| Some(std::env::home_dir()?.join(folder));
    // Windows's drive as Wine, Lutris and WSL show it.
    let prefixes = [variable("WINEPREFIX"), in_home(".wine"), in_home("Games/battlenet")];
    let drives =
        prefixes.into_iter().flatten().map(|it| it.join("drive_c")).chain(["/mnt/c".into()]);
    let on_drives =
        drives.flat_map(|it| ["Program Files (x86)", "Program Files"].map(|name| it.join(name)));
    let own = [
        variable("ProgramFiles(x86)"),
        variable("ProgramFiles"),
        Some("/Applications".into()),
        in_home("Applications"),
    ];
    own.into_iter().flatten().chain(on_drives).map(|folder| folder.join("Warcraft III"))
}

#[cfg(windows)]
fn registered() -> impl Iterator<Item = PathBuf> {
    use windows_registry::{CURRENT_USER, LOCAL_MACHINE};
    let reforged = r"SOFTWARE\WOW6432Node\Microsoft\Windows\CurrentVersion\Uninstall\Warcraft III";
    let classic = r"Software\Blizzard Entertainment\Warcraft III";
    [(LOCAL_MACHINE, reforged, "InstallLocation"), (CURRENT_USER, classic, "InstallPath")]
        .into_iter()
        .filter_map(|(root, key, name)| root.open(key).ok()?.get_string(name).ok())
        .map(PathBuf::from)
}

#[cfg(not(windows))]
fn registered() -> impl Iterator<Item = PathBuf> {
    std::iter::empty()
}
