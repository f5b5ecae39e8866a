//! Which file wins: the map's own, else the balance overlay's, else the game's.

use std::path::Path;

use warmath_core::Problem;

use super::catalog::Kind;
use super::format::info::Info;
use super::format::strings::Strings;
use super::source::{File, Source, unreadable};
use super::{DataSet, Request};

const RACES: [&str; 6] = ["Campaign", "Human", "Orc", "Undead", "NightElf", "Neutral"];
const WHAT_TO_EXTRACT: &str = "name a classic install, or a folder with the game's extracted `Units`, \
    `UI` and `Custom_V1`; from Reforged, extract `units`, `_locales` and `_balance` with a CASC viewer";

/// Every file that the definitions are made from.
#[derive(Default)]
pub struct Layers {
    pub tables: Vec<Layer<String>>,
    /// The game's lists of objects, where the map replaces them.
    pub hidden_tables: Vec<Layer<String>>,
    /// Main files, then Skin files.
    pub objects: Vec<Layer<Vec<u8>>>,
    /// An earlier one wins, key by key.
    pub profiles: Vec<File<String>>,
    /// An earlier one wins, key by key.
    pub constants: Vec<File<String>>,
    pub editor_strings: Option<File<String>>,
    pub map_strings: String,
    pub map_name: Option<String>,
    /// The folder that replaced stock files, such as `Custom_V1`.
    pub overlay: Option<&'static str>,
    /// `None` if the tables are a map's own.
    pub data_set: Option<DataSet>,
    pub has_map: bool,
    pub warnings: Vec<Problem>,
}

pub struct Layer<T> {
    pub kind: Kind,
    pub file: File<T>,
    pub is_from_map: bool,
}

struct Stack<'a> {
    game: Source<'a>,
    map: Option<Source<'a>>,
    overlay: Option<&'static str>,
}

impl Layers {
    pub fn read(request: &Request) -> Result<Self, Problem> {
        let mut layers = Self::default();
        let in_game = |problem: Problem| problem.at("game");
        let mut game = Source::game(request.game, request.files).map_err(in_game)?;
        let is_unpacked_map = game.read("war3map.w3i").map_err(in_game)?.is_some();
        let map_path = request.map.or(is_unpacked_map.then_some(request.game));
        let mut map = None;
        let mut info = None;
        if let Some(path) = map_path {
            let key = if request.map.is_some() { "map" } else { "game" };
            let mut read = || {
                let source = map.insert(Source::map(path, request.files)?);
                layers.read_map(source, path)
            };
            info = read().map_err(|problem| problem.at(key))?;
        }
        let mut stack = Stack { game, map, overlay: None };
        stack.require(Kind::Unit.tables()[0], request.game)?;
        if request.map.is_some() || !is_unpacked_map {
            layers.choose_overlay(&mut stack, request, info)?;
        }
        layers.read_tables(&mut stack, request.game)?;
        layers.read_profiles(&mut stack)?;
        layers.read_constants(&mut stack)?;
        Ok(layers)
    }

    /// Reads the files that only a map has. The inner error says why its data set is unknown.
    fn read_map(
        &mut self,
        map: &mut Source,
        path: &Path,
    ) -> Result<Option<Result<Info, String>>, Problem> {
        self.has_map = true;
        for stem in ["war3map", "war3mapSkin"] {
            for kind in Kind::ALL {
                let file = map.read(&format!("{stem}.{}", kind.extension()))?;
                self.objects.extend(file.map(|file| Layer { kind, file, is_from_map: true }));
            }
        }
        if let Some(file) = map.read("war3mapMisc.txt")? {
            self.constants.push(plain_text(file)?);
        }
        let info = match map.read("war3map.w3i")? {
            Some(file) => {
                Info::parse(&file.contents).map_err(|cause| unreadable(file.place, cause).message)
            }
            None if map.is_packed() || self.objects.is_empty() && self.constants.is_empty() => {
                let message = format!("{} is not a map: it has no war3map.w3i", path.display());
                return Err(Problem::new(message)
                    .help("name a .w3x or .w3m, a map saved as a folder, or an object file such as a .w3u"));
            }
            None => Err("there is no war3map.w3i".into()),
        };
        if let Some(file) = map.read("war3map.wts")? {
            let File { place, contents } = text(file);
            let strings = Strings::parse(&contents).map_err(|cause| unreadable(place, cause))?;
            self.map_name = info.as_ref().ok().map(|info| strings.resolve(&info.name).into());
            self.map_strings = contents;
        } else {
            self.map_name = info.as_ref().ok().map(|info| info.name.clone());
        }
        Ok(Some(info))
    }

    fn choose_overlay(
        &mut self,
        stack: &mut Stack,
        request: &Request,
        info: Option<Result<Info, String>>,
    ) -> Result<(), Problem> {
        let is_reign_of_chaos = matches!(&info, Some(Ok(info)) if info.is_reign_of_chaos());
        let (data_set, why) = match (request.data_set, info) {
            (Some(data_set), _) => (data_set, "the custom data set was asked for".into()),
            (None, None) => (DataSet::Melee, String::new()),
            (None, Some(Ok(info))) if info.is_melee => (DataSet::Melee, String::new()),
            (None, Some(Ok(_))) => (DataSet::Custom, "the map uses the custom data set".into()),
            (None, Some(Err(cause))) => {
                let why = format!("{cause}, so the custom data set is assumed");
                let help = "`--data-set` says which it is";
                self.warnings.push(Problem::new(&why).at("map").help(help));
                (DataSet::Custom, why)
            }
        };
        let [old, new] = match data_set {
            DataSet::Melee => [Some("Melee_V0"), None],
            DataSet::Custom => [Some("Custom_V0"), Some("Custom_V1")],
        };
        if is_reign_of_chaos && stack.has_overlay(old)? {
            stack.overlay = old;
        } else if stack.has_overlay(new)? {
            stack.overlay = new;
            if let (true, Some(old)) = (is_reign_of_chaos, old) {
                let message = format!(
                    "this is a Reign of Chaos map, but the game tables have no `{old}`, \
                     so The Frozen Throne's figures are used"
                );
                self.warnings.push(Problem::new(message).at("map"));
            }
        } else {
            let game = request.game.display();
            return Err(Problem::new(format!("{why}, but {game} does not have its tables"))
                .at("game")
                .help(
                    "extract `Custom_V1` too (from Reforged, `_balance`), or pass \
                     `--data-set melee` to use the melee figures, which differ",
                ));
        }
        (self.overlay, self.data_set) = (stack.overlay, Some(data_set));
        Ok(())
    }

    fn read_tables(&mut self, stack: &mut Stack, game: &Path) -> Result<(), Problem> {
        for kind in Kind::ALL {
            for name in kind.tables() {
                let path = format!("Units\\{name}");
                match stack.read(&path)? {
                    Some((file, is_from_map)) => {
                        if is_from_map && self.data_set.is_some() && *name == kind.tables()[0] {
                            let layer = |file| Layer { kind, file: text(file), is_from_map: false };
                            self.hidden_tables.extend(stack.read_game(&path)?.map(layer));
                        }
                        self.tables.push(Layer { kind, file: text(file), is_from_map });
                    }
                    None if matches!(kind, Kind::Unit | Kind::Ability) => {
                        return Err(no_table(name, game));
                    }
                    None => self.lacks(path, format!("no {kind}s")),
                }
            }
        }
        Ok(())
    }

    fn read_profiles(&mut self, stack: &mut Stack) -> Result<(), Problem> {
        let by_race = |kind| RACES.map(|race| format!("{race}{kind}")).to_vec();
        let others = ["Item", "ItemAbility", "CommonAbility"].map(String::from).to_vec();
        for (stems, loss) in [
            (by_race("Unit"), Some(("Units\\*UnitFunc.txt", "no missile speeds"))),
            (
                by_race("Ability"),
                Some(("Units\\*AbilityFunc.txt", "no research requirements on abilities")),
            ),
            (by_race("Upgrade"), None),
            (others, None),
        ] {
            let mut has_figures = false;
            for stem in stems {
                has_figures |= self.read_profile(stack, &format!("{stem}Func"))?;
                self.read_profile(stack, &format!("{stem}Strings"))?;
            }
            if let (false, Some((files, loss))) = (has_figures, loss) {
                self.lacks(files, loss);
            }
        }
        for reforged in [
            "UnitWeaponsFunc",
            "UnitWeaponsSkin",
            "UnitSkin",
            "UnitSkinStrings",
            "AbilitySkin",
            "AbilitySkinStrings",
            "ItemSkinStrings",
            "UpgradeSkinStrings",
            "DestructableSkin",
            "DestructableSkinStrings",
        ] {
            self.read_profile(stack, reforged)?;
        }
        if let Some((file, _)) = stack.read("UI\\WorldEditGameStrings.txt")? {
            self.editor_strings = Some(text(file));
        }
        Ok(())
    }

    fn read_profile(&mut self, stack: &mut Stack, stem: &str) -> Result<bool, Problem> {
        let Some((file, _)) = stack.read(&format!("Units\\{stem}.txt"))? else { return Ok(false) };
        self.profiles.push(plain_text(file)?);
        Ok(true)
    }

    fn read_constants(&mut self, stack: &mut Stack) -> Result<(), Problem> {
        const MAIN: &str = "Units\\MiscGame.txt";
        for name in [MAIN, "Units\\MiscData.txt", "UI\\MiscData.txt"] {
            match stack.read(name)? {
                Some((file, _)) => self.constants.push(plain_text(file)?),
                None if name == MAIN => self.lacks(name, "the built-in constants"),
                None => {}
            }
        }
        Ok(())
    }

    fn lacks(&mut self, files: impl AsRef<str>, loss: impl AsRef<str>) {
        let (files, loss) = (files.as_ref(), loss.as_ref());
        let message = format!("the game tables have no {files}, which leaves {loss}");
        self.warnings.push(Problem::new(message).at("game"));
    }
}

impl Stack<'_> {
    /// The file, and whether the map supplied it.
    fn read(&mut self, name: &str) -> Result<Option<(File, bool)>, Problem> {
        if let Some(map) = &mut self.map
            && let Some(file) = map.read(name).map_err(|problem| problem.at("map"))?
        {
            return Ok(Some((file, true)));
        }
        let overlaid = self.overlay.map(|overlay| format!("{overlay}\\{name}"));
        for name in overlaid.as_deref().into_iter().chain([name]) {
            if let Some(file) = self.read_game(name)? {
                return Ok(Some((file, false)));
            }
        }
        Ok(None)
    }

    fn read_game(&mut self, name: &str) -> Result<Option<File>, Problem> {
        self.game.read(name).map_err(|problem| problem.at("game"))
    }

    fn require(&mut self, table: &str, game: &Path) -> Result<(), Problem> {
        let file = self.read_game(&format!("Units\\{table}"))?;
        file.map(drop).ok_or_else(|| no_table(table, game))
    }

    fn has_overlay(&mut self, overlay: Option<&str>) -> Result<bool, Problem> {
        let Some(overlay) = overlay else { return Ok(true) };
        Ok(self.read_game(&format!("{overlay}\\Units\\UnitBalance.slk"))?.is_some())
    }
}

fn no_table(name: &str, game: &Path) -> Problem {
    Problem::new(format!("{} has no Units\\{name}", game.display()))
        .at("game")
        .help(WHAT_TO_EXTRACT)
}

/// The refusal of a map that comes without game tables.
pub fn needs_game() -> Problem {
    Problem::new("a map holds only its changes to the game's tables, so it needs `--game`")
        .at("map")
        .help(WHAT_TO_EXTRACT)
}

fn text(File { place, contents }: File) -> File<String> {
    File { place, contents: encoding_rs::UTF_8.decode(&contents).0.into_owned() }
}

/// Profile text has no structure to check, so this is the one sign that a file is something else.
fn plain_text(file: File) -> Result<File<String>, Problem> {
    let file = text(file);
    if file.contents.trim_end_matches('\0').contains('\0') {
        return Err(unreadable(file.place, "it is not text"));
    }
    Ok(file)
}
