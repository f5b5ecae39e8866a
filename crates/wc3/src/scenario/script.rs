//! Reads `[[script]]`: commands given at set times.

use warmath_core::{Path, Problem, Problems};

use super::file::{self, Verb};
use super::prepare::{Preparation, side_name};
use crate::command::{Aimed, Command};
use crate::id::{Id, KindId, UnitId};
use crate::setup::{ScriptEntry, Squad};
use crate::spellbook::Names;
use crate::time::ticks;

const LONGEST_SCRIPT: usize = 10_000;

pub(super) fn read_script(work: &mut Preparation) -> Vec<ScriptEntry> {
    if work.file.script.len() > LONGEST_SCRIPT {
        work.checker.report(
            Problem::new(format!("the script has more than {LONGEST_SCRIPT} entries")).at("script"),
        );
        return Vec::new();
    }
    let mut entries = Vec::new();
    for (index, entry) in work.file.script.iter().enumerate() {
        let path = Path::from("script").join(index);
        work.checker.within(&path, "time", entry.time, 0.0..=86_400.0);
        work.check_points(&entry.point, path.join("point"));
        let read = work.read_script_entry(entry, &path).map_err(|problems| problems.or_at(&path));
        entries.extend(work.checker.keep(read));
    }
    entries.sort_by_key(|entry| entry.time);
    entries
}

impl Preparation<'_> {
    fn read_script_entry(
        &mut self,
        entry: &file::ScriptEntry,
        path: &Path,
    ) -> Result<ScriptEntry, Problems> {
        let side = self.find_side(entry.side.as_deref(), path.join("side"))?;
        let mut actors = self.find_units(entry.unit.as_deref(), side, path.join("unit"))?;
        actors.retain(|(_, squad)| {
            usize::from(squad.side) < self.sides.len() || entry.unit.is_some()
        });
        actors.truncate(entry.count.unwrap_or(u32::MAX) as usize);
        let actor_sides: Vec<_> = actors.iter().map(|(_, squad)| squad.side).collect();
        if entry.research.is_some() && actor_sides.iter().any(|&side| side != actor_sides[0]) {
            return Err(Problem::new("`research` needs a `side`").into());
        }
        let mut targets = Vec::new();
        if entry.target.is_some() {
            let side = self.find_side(entry.target_side.as_deref(), path.join("target_side"))?;
            targets = self.find_units(entry.target.as_deref(), side, path.join("target"))?;
            if targets.iter().any(|(_, squad)| !actor_sides.contains(&squad.side)) {
                targets.retain(|(_, squad)| !actor_sides.contains(&squad.side));
            }
        }
        let actor_kinds: Vec<_> = actors.iter().map(|(_, squad)| squad.kind).collect();
        let ids = |units: Vec<(UnitId, &Squad)>| units.into_iter().map(|(id, _)| id).collect();
        let (actors, targets) = (ids(actors), ids(targets));
        Ok(ScriptEntry {
            time: ticks(entry.time),
            actors,
            targets,
            command: self.read_command(entry, &actor_kinds, path)?,
        })
    }

    fn find_side(&self, name: Option<&str>, path: Path) -> Result<Option<u8>, Problem> {
        let names: Vec<_> = (0..self.sides.len()).map(|side| side_name(self.file, side)).collect();
        let find = |name: &str| {
            let found = names.iter().position(|known| known.to_lowercase() == name.to_lowercase());
            found.map(|side| side as u8).ok_or_else(|| {
                Problem::unknown("side", name, names.iter().map(String::as_str)).at(path)
            })
        };
        name.map(find).transpose()
    }

    /// The units, in order of id, of that kind and side.
    fn find_units(
        &self,
        name: Option<&str>,
        side: Option<u8>,
        path: Path,
    ) -> Result<Vec<(UnitId, &Squad)>, Problem> {
        let (stock, kinds) = (self.catalog.stock, &self.catalog.kinds);
        let ids = name.map(|name| {
            [&stock.units, &stock.destructables]
                .map(|roster| roster.find(name).ok().map(|entry| &entry.id))
        });
        let is_wanted = |squad: &Squad| {
            side.is_none_or(|side| side == squad.side)
                && ids.is_none_or(|ids| ids.contains(&Some(&kinds[squad.kind].id)))
        };
        let units = self
            .squads
            .iter()
            .flat_map(|squad| std::iter::repeat_n(squad, squad.places.len()))
            .enumerate();
        let found: Vec<_> = units
            .filter(|(_, squad)| is_wanted(squad))
            .map(|(index, squad)| (UnitId::new(index), squad))
            .collect();
        if found.is_empty() {
            let present =
                self.squads.iter().filter(|squad| side.is_none_or(|side| side == squad.side));
            return Err(Problem::unknown(
                "unit on the field",
                name.unwrap_or_default(),
                present.map(|squad| &*kinds[squad.kind].name),
            )
            .at(path));
        }
        Ok(found)
    }

    /// A target in the command is a placeholder for the nearest of the entry's targets.
    fn read_command(
        &mut self,
        entry: &file::ScriptEntry,
        actors: &[KindId],
        path: &Path,
    ) -> Result<Command, Problems> {
        let (level, at) =
            (entry.level.unwrap_or(1), entry.point.map_or(Aimed::Caster, Aimed::Point));
        let at_key = |key: &str| {
            let path = path.join(key);
            move |problems: Problems| problems.or_at(&path)
        };
        let mut commands = Vec::new();
        if let Some(verb) = entry.order {
            commands.push(read_order(verb, entry)?);
        }
        if let Some(name) = &entry.cast {
            commands.push(Command::Cast {
                ability: self.find_ability(name, actors).map_err(at_key("cast"))?,
                at,
            });
        }
        if let Some(name) = &entry.apply {
            commands.push(Command::Invoke {
                ability: self.find_ability(name, actors).map_err(at_key("apply"))?,
                level,
                at,
            });
        }
        if let Some(status) = entry.status {
            let seconds = entry
                .duration
                .ok_or_else(|| Problem::new("`status` needs a `duration` in seconds"))?;
            commands.push(Command::Afflict { status, seconds });
        }
        if let Some(name) = &entry.research {
            let upgrade = self.catalog.upgrade(name).map_err(at_key("research"))?;
            self.checker.within(path, "level", level, 0..=self.catalog.upgrades[upgrade].levels);
            commands.push(Command::Research {
                upgrade: self.catalog.upgrades[upgrade].id.clone(),
                level,
            });
        }
        for (key, name, command) in [
            ("give", &entry.give, Command::GiveItem as fn(_) -> _),
            ("drop", &entry.drop, Command::DropItem),
        ] {
            if let Some(name) = name {
                let item = self.catalog.item(name).map_err(at_key(key))?;
                commands.push(command(self.catalog.items[item].id.clone()));
            }
        }
        commands.extend(
            entry
                .damage
                .map(Command::Damage)
                .into_iter()
                .chain(entry.experience.map(Command::GainExperience)),
        );
        for (key, figure) in [
            ("duration", entry.duration),
            ("damage", entry.damage),
            ("experience", entry.experience),
        ] {
            self.checker.within(
                path,
                key,
                figure.unwrap_or_default(),
                0.0..=crate::definition::LARGEST,
            );
        }
        match (commands.pop(), commands.is_empty()) {
            (Some(command), true) => Ok(command),
            _ => Err(Problem::new("a script entry does exactly one thing")
                .help("give one of `order`, `cast`, `apply`, `status`, `damage`, `research`, `give`, `drop` and `experience`")
                .into()),
        }
    }

    /// The ability's id. The actors' own abilities come before others of the same name.
    fn find_ability(&mut self, name: &str, actors: &[KindId]) -> Result<String, Problems> {
        let catalog = &mut self.catalog;
        let mut own = actors.iter().flat_map(|&kind| {
            catalog.kinds[kind].abilities.iter().chain(&catalog.kinds[kind].skills)
        });
        let own = own
            .find(|&&ability| catalog.book.abilities[ability].name.eq_ignore_ascii_case(name))
            .copied();
        let ability = own.map_or_else(|| catalog.ability(name), Ok)?;
        match &catalog.book.abilities[ability] {
            ability if ability.behaviours.is_empty() => {
                Err(Problem::new(format!("{} is not simulated, or is switched off", ability.name))
                    .into())
            }
            ability => Ok(ability.id.clone()),
        }
    }
}

fn read_order(verb: Verb, entry: &file::ScriptEntry) -> Result<Command, Problem> {
    Ok(match (verb, entry.point, entry.target.is_some()) {
        (Verb::Stop, None, false) => Command::Stop,
        (Verb::Hold, None, false) => Command::Hold,
        (Verb::Resume, None, false) => Command::Resume,
        (Verb::Move | Verb::Smart, Some(point), false) => Command::Move(point),
        (Verb::AttackMove | Verb::Attack, Some(point), false) => Command::AttackMove(point),
        (Verb::AttackGround, Some(point), false) => Command::AttackGround(point),
        (Verb::Patrol, Some(point), false) => Command::Patrol(point),
        (Verb::Attack, None, true) => Command::Attack(UnitId(0)),
        (Verb::Smart, None, true) => Command::Smart(UnitId(0)),
        (Verb::Stop | Verb::Hold | Verb::Resume, ..) => {
            return Err(Problem::new("this order takes no `point` or `target`"));
        }
        (Verb::Attack | Verb::Smart, ..) => {
            return Err(Problem::new("this order takes either a `point` or a `target`"));
        }
        _ => return Err(Problem::new("this order takes a `point`, as in `point = [0, 300]`")),
    })
}
