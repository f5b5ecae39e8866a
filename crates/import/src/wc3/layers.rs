//! Which file wins: the map's own, else the balance overlay's, else the game's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use warmath_core::Problem;

use super::catalog::Kind;
use super::format::info::Info;
use super::format::script;
use super::format::strings::Strings;
use super::source::{File, Form, OVERLAYS, Source, unreadable};
use super::{DataSet, Request, project};

const RACES: [&str; 6] = ["Campaign", "Human", "Orc", "Undead", "NightElf", "Neutral"];
const WHERE_TABLES_ARE: &str = "name the folder where the game is installed, or one with its extracted \
    `Units`, `UI` and `Custom_V1` (from Reforged, `units`, `_locales` and `_balance`)";

const SCRIPTS: [&str; 4] = ["war3map.j", "scripts/war3map.j", "war3map.lua", "scripts/war3map.lua"];

/// Every file that the definitions are made from.
#[derive(Default)]
pub struct Layers {
    pub tables: Vec<Layer<String>>,
    /// The game's lists of objects, where the map replaces them.
    pub hidden_tables: Vec<Layer<String>>,
    /// A campaign's object files, which lie under the map's own.
    pub shared_objects: Vec<Layer<Vec<u8>>>,
    pub shared_strings: String,
    /// Main files, then Skin files.
    pub objects: Vec<Layer<Vec<u8>>>,
    /// A w3x2lni project's tables, in place of object files.
    pub project_tables: Vec<Layer<Vec<u8>>>,
    /// An earlier one wins, key by key.
    pub profiles: Vec<File<String>>,
    /// An earlier one wins, key by key.
    pub constants: Vec<File<String>>,
    pub editor_strings: Option<File<String>>,
    pub map_strings: String,
    /// The codes that the map's script mentions. Missing if it has no script that can be read.
    pub mentions: Option<BTreeSet<String>>,
    /// Whether the script hands out the melee game's workers.
    pub starts_as_melee: bool,
    pub map_name: Option<String>,
    pub map_path: Option<PathBuf>,
    /// Known only of an install.
    pub game_version: Option<String>,
    /// The folder that replaced stock files, such as `Custom_V1`.
    pub overlay: Option<String>,
    /// `None` if the tables are a map's own.
    pub data_set: Option<DataSet>,
    pub has_map: bool,
    /// The map uses the custom data set, but is read on the melee or the base tables.
    lacks_own_data_set: bool,
    pub warnings: Vec<Problem>,
}

pub struct Layer<T> {
    pub kind: Kind,
    pub file: File<T>,
    pub is_from_map: bool,
}

pub struct Stack<'a> {
    game: Source<'a>,
    pub map: Option<Source<'a>>,
    overlay: Option<String>,
}

impl Layers {
    pub fn read(request: &Request) -> Result<Self, Problem> {
        Ok(Self::read_and_keep(request)?.0)
    }

    /// With where they came from, for reading more.
    pub fn read_and_keep<'a>(request: &Request<'a>) -> Result<(Self, Stack<'a>), Problem> {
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
                layers.read_map(source).map(Some)
            };
            info = read().map_err(|problem| problem.at(key))?;
        }
        layers.game_version = game.version();
        let mut stack = Stack { game, map, overlay: None };
        stack.require(Kind::Unit.tables()[0], request.game)?;
        if request.map.is_some() || !is_unpacked_map {
            layers.choose_overlay(&mut stack, request, info)?;
        }
        layers.read_stock(&mut stack, request.game)?;
        Ok((layers, stack))
    }

    /// Reads the game's files under each of its overlays in turn.
    pub fn survey(request: &Request) -> Result<(), Problem> {
        let (mut layers, mut stack) = Self::read_and_keep(request)?;
        for overlay in OVERLAYS {
            if stack.has_overlay(overlay)? {
                stack.overlay = Some(overlay.into());
                layers.read_stock(&mut stack, request.game)?;
            }
        }
        Ok(())
    }

    fn read_stock(&mut self, stack: &mut Stack, game: &Path) -> Result<(), Problem> {
        self.read_tables(stack, game)?;
        self.read_profiles(stack)?;
        self.read_constants(stack)
    }

    /// Reads the files that only a map has. The inner error says why its data set is unknown.
    fn read_map(&mut self, map: &mut Source) -> Result<Result<Info, String>, Problem> {
        (self.has_map, self.map_path) = (true, Some(map.path.clone()));
        if map.has_campaign {
            self.shared_objects = read_objects(map, "war3campaign")?;
            self.shared_strings = read_strings(map, "war3campaign.wts")?;
        }
        self.objects = read_objects(map, "war3map")?;
        self.map_strings = read_strings(map, "war3map.wts")?;
        // A protector may have spoilt the script, which is no reason to refuse the objects.
        let script = SCRIPTS.into_iter().find_map(|name| map.read(name).ok()?);
        self.starts_as_melee =
            script.as_ref().is_some_and(|it| script::starts_as_melee(&it.contents));
        self.mentions = script.map(|file| script::mentions(&file.contents));
        let mut info = read_info(map)?;
        if map.form == Form::Project {
            for kind in Kind::ALL {
                let file = map.read(&project::table_of(kind))?;
                self.project_tables.extend(file.map(|file| Layer {
                    kind,
                    file,
                    is_from_map: true,
                }));
            }
            if let Some(File { place, contents }) = map.read(project::CONSTANTS)? {
                let contents =
                    project::constants(&contents).map_err(|it| unreadable(&place, it))?;
                self.constants.push(File { place, contents });
            }
        }
        if let Some(file) = map.read("war3mapMisc.txt")? {
            self.constants.push(plain_text(file)?);
        }
        let has_changes = !self.objects.is_empty() || !self.constants.is_empty();
        match &info {
            Some(info) => {
                let strings = Strings::parse(&self.map_strings).unwrap_or_default();
                self.map_name = info.as_ref().ok().map(|info| strings.resolve(&info.name).into());
            }
            None if map.has_campaign && super::container(&map.path) == map.path => {
                info = self.survey_campaign(map)?;
            }
            None if map.form == Form::Project || map.form != Form::Packed && has_changes => {}
            None => {
                let message = format!("{} is not a map: it has no war3map.w3i", map.path.display());
                return Err(Problem::new(message)
                    .help("name a .w3x or .w3m, a map saved as a folder, or an object file such as a .w3u"));
            }
        }
        Ok(info.unwrap_or_else(|| Err("there is no war3map.w3i".into())))
    }

    /// A campaign by itself gives its shared objects, on the tables that its first map selects.
    fn survey_campaign(
        &mut self,
        campaign: &mut Source,
    ) -> Result<Option<Result<Info, String>>, Problem> {
        let chapters = campaign.chapters()?;
        let Some(first) = chapters.first() else { return Ok(None) };
        let names = chapters.join(", ");
        let message =
            format!("only the campaign's shared objects count, and not those of its maps: {names}");
        let help = format!("name a map in it, as in `{}`", campaign.path.join(first).display());
        self.warnings.push(Problem::new(message).at("map").help(help));
        read_info(&mut campaign.chapter(first)?)
    }

    fn choose_overlay(
        &mut self,
        stack: &mut Stack,
        request: &Request,
        info: Option<Result<Info, String>>,
    ) -> Result<(), Problem> {
        let version = info.iter().flatten().next().map_or(1, |info| info.data_version);
        let has_map = info.is_some();
        let is_custom_map = matches!(&info, Some(Ok(info)) if !info.is_melee);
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
        let set = if data_set == DataSet::Melee { "Melee" } else { "Custom" };
        let mut overlay = |version| -> Result<_, Problem> {
            let name = format!("{set}_V{version}");
            Ok(stack.has_overlay(&name)?.then_some(name))
        };
        // Without a map, the melee figures are the game's newest.
        let is_newest = !has_map && data_set == DataSet::Melee;
        self.overlay = if is_newest { None } else { overlay(version)? };
        if self.overlay.is_none() && version == 0 {
            let message = format!(
                "this is a Reign of Chaos map, but the game tables have no `{set}_V0`, \
                 so The Frozen Throne's figures are used"
            );
            self.warnings.push(Problem::new(message).at("map"));
            self.overlay = overlay(1)?;
        }
        // Every game has this overlay, so it was not extracted. For the others, it reads its base tables.
        if self.overlay.is_none() && data_set == DataSet::Custom && version < 2 {
            let game = request.game.display();
            return Err(Problem::new(format!("{why}, but {game} does not have its tables"))
                .at("game")
                .help(
                    "extract `Custom_V1` too (from Reforged, `_balance`), or pass \
                     `--data-set melee` to use the melee figures, which differ",
                ));
        }
        self.lacks_own_data_set =
            is_custom_map && (data_set == DataSet::Melee || self.overlay.is_none());
        (stack.overlay, self.data_set) = (self.overlay.clone(), Some(data_set));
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
                Some((file, is_from_map)) => {
                    // The map's prices were written for the custom set's way of charging for upgrades.
                    if name == MAIN && self.lacks_own_data_set && !is_from_map {
                        let contents = "[Misc]\nRelativeUpgradeCost=1\n".into();
                        self.constants.push(File { place: file.place.clone(), contents });
                    }
                    self.constants.push(plain_text(file)?);
                }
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
    /// Empty if there is no such file.
    pub fn text(&mut self, name: &str) -> Result<String, Problem> {
        Ok(self.read(name)?.map(|(file, _)| text(file).contents).unwrap_or_default())
    }

    /// The file, and whether the map supplied it.
    fn read(&mut self, name: &str) -> Result<Option<(File, bool)>, Problem> {
        if let Some(map) = &mut self.map
            && let Some(file) = map.read(name).map_err(|problem| problem.at("map"))?
        {
            return Ok(Some((file, true)));
        }
        let overlaid = self.overlay.as_ref().map(|overlay| format!("{overlay}\\{name}"));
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

    fn has_overlay(&mut self, overlay: &str) -> Result<bool, Problem> {
        Ok(self.read_game(&format!("{overlay}\\Units\\UnitBalance.slk"))?.is_some())
    }
}

fn read_objects(map: &mut Source, stem: &str) -> Result<Vec<Layer<Vec<u8>>>, Problem> {
    let mut layers = Vec::new();
    for part in ["", "Skin"] {
        for kind in Kind::ALL {
            let file = map.read(&format!("{stem}{part}.{}", kind.extension()))?;
            layers.extend(file.map(|file| Layer { kind, file, is_from_map: true }));
        }
    }
    Ok(layers)
}

pub fn read_strings(map: &mut Source, name: &str) -> Result<String, Problem> {
    let Some(File { place, contents }) = map.read(name)?.map(text) else {
        return Ok(String::new());
    };
    Strings::parse(&contents).map_err(|cause| unreadable(place, cause))?;
    Ok(contents)
}

/// The inner error says why the map's choice of tables is unknown.
fn read_info(map: &mut Source) -> Result<Option<Result<Info, String>>, Problem> {
    let written = if map.form == Form::Project { map.read(project::INFO)? } else { None };
    let parse = if written.is_some() { project::info } else { Info::parse };
    let file = if written.is_some() { written } else { map.read("war3map.w3i")? };
    Ok(file
        .map(|file| parse(&file.contents).map_err(|cause| unreadable(file.place, cause).message)))
}

fn no_table(name: &str, game: &Path) -> Problem {
    Problem::new(format!("{} has no Units\\{name}", game.display()))
        .at("game")
        .help(WHERE_TABLES_ARE)
}

/// The refusal of a map that comes without game tables.
pub fn needs_game() -> Problem {
    Problem::new("a map holds only its changes to the game's tables, and no installed game was found, so it needs `--game`")
        .at("map")
        .help(WHERE_TABLES_ARE)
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
