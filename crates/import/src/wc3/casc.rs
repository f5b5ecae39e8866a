//! CASC, the storage of an installed game from patch 1.30 on.
//!
//! `.build.info` names the build, whose configuration names the encoding table and the list of files.
//! The list gives a file's key, the encoding table joins its two keys, and the index says where it lies.

mod blte;
pub mod tvfs;

use std::collections::BTreeMap;
use std::io::{Read, SeekFrom};
use std::path::{Path, PathBuf};

use md5::{Digest, Md5};
use rustc_hash::FxHashMap;
use warmath_core::Problem;

use super::format::bytes::Bytes;
use super::source::unreadable;
use crate::files::{Files, file_name};

/// Marks the folder of an install.
pub const BUILD_INFO: &str = ".build.info";
/// In bytes: of an index, the encoding table or a list of files.
const LARGEST_TABLE: usize = 128 << 20;

/// The MD5 of a file's contents.
type ContentKey = [u8; 16];
/// The start of the MD5 of a file as it is stored.
type StoredKey = [u8; 9];

pub struct Storage<'a> {
    files: &'a dyn Files,
    pub folder: PathBuf,
    /// As in `2.0.3.23101`.
    pub version: String,
    /// The entries of the newest index of each bucket.
    index: Vec<[u8; 18]>,
    /// The keys of the tables and texts, by their paths in lower case with forward slashes.
    names: BTreeMap<String, Vec<Keys>>,
}

/// A file may be stored in several ways, or be listed and not installed.
#[derive(Clone, Default)]
struct Keys {
    content: ContentKey,
    stored: Vec<StoredKey>,
}

impl<'a> Storage<'a> {
    pub fn open(folder: &Path, files: &'a dyn Files) -> Result<Self, Problem> {
        let (index, names, version) = Default::default();
        let mut storage = Self { files, folder: folder.into(), version, index, names };
        storage.load().map_err(|cause| {
            unreadable(format_args!("the game in {}", folder.display()), cause)
                .help("let its launcher finish updating it, or scan and repair it")
        })?;
        Ok(storage)
    }

    fn load(&mut self) -> Result<(), String> {
        let build;
        (build, self.version) = active_build(&self.plain_file(&self.folder.join(BUILD_INFO))?)?;
        let name = hex::encode(build);
        let config = self.plain_file(&self.folder.join(format!(
            "Data/config/{}/{}/{name}",
            &name[..2],
            &name[2..4]
        )))?;
        verify(&config, build).map_err(|cause| format!("its build configuration: {cause}"))?;
        let config = String::from_utf8_lossy(&config);
        let config: BTreeMap<_, _> = (config.lines().filter_map(|line| line.split_once('=')))
            .filter_map(|(name, value)| Some((name.trim(), Keys::parse(value)?)))
            .collect();
        let named = |name| config.get(name).ok_or(format!("its build has no `{name}`"));

        self.read_index()?;
        let in_encoding = |cause| format!("its encoding table: {cause}");
        let encoding = self.fetch(named("encoding")?, LARGEST_TABLE).map_err(in_encoding)?;
        let encoding = parse_encoding(&encoding).map_err(in_encoding)?;
        let listed = match named("vfs-root") {
            Ok(root) => self.read_tree(root, &config, &encoding),
            Err(_) => self.read_list(named("root")?.content, &encoding),
        };
        listed.map_err(|cause| format!("its list of files: {cause}"))
    }

    fn plain_file(&self, file: &Path) -> Result<Vec<u8>, String> {
        self.files.read_up_to(file, LARGEST_TABLE as u64).map_err(|problem| problem.message)
    }

    fn read_index(&mut self) -> Result<(), String> {
        let mut paths = self.files.list(&self.folder.join("Data/data")).map_err(|it| it.message)?;
        paths.retain(|path| file_name(path).ends_with(".idx"));
        paths.sort_by_key(|path| file_name(path));
        // A name is two digits for the bucket, then eight for the version.
        let bucket = |path: &PathBuf| file_name(path).chars().take(2).collect::<String>();
        for path in paths.iter().map(|it| (bucket(it), it)).collect::<BTreeMap<_, _>>().values() {
            let file = self.plain_file(path)?;
            let entries =
                index_entries(&file).map_err(|it| format!("{}: {it}", file_name(path)))?;
            self.index.extend(entries);
            if size_of_val(&self.index[..]) > LARGEST_TABLE {
                return Err("its index is too large".into());
            }
        }
        self.index.sort_unstable();
        Ok(())
    }

    /// Lines of `path|content key|locale|install path`.
    fn read_list(&mut self, root: ContentKey, encoding: &Encoding) -> Result<(), String> {
        let keys = |content| {
            let stored = encoding.get(&content).copied().unwrap_or_default().iter();
            Keys { content, stored: stored.map(shortened).collect() }
        };
        let list = self.fetch(&keys(root), LARGEST_TABLE)?;
        let list = String::from_utf8_lossy(&list);
        let mut rows = Vec::new();
        for line in list.lines().filter(|line| !line.is_empty()) {
            let mut cells = line.split('|');
            let (path, content) = (cells.next().unwrap_or_default(), cells.next().and_then(key));
            let content = content.ok_or("it is in a form that warmath does not know")?;
            let is_foreign = cells.next().is_some_and(|locale| !["", "enUS"].contains(&locale));
            rows.extend(table_name(path.as_bytes()).map(|name| (is_foreign, name, content)));
        }
        rows.sort_by_key(|&(is_foreign, ..)| is_foreign);
        for (_, name, content) in rows {
            self.names.entry(name).or_default().push(keys(content));
        }
        Ok(())
    }

    /// A tree whose files may be further trees, each of which the configuration names.
    fn read_tree(
        &mut self,
        root: &Keys,
        config: &BTreeMap<&str, Keys>,
        encoding: &Encoding,
    ) -> Result<(), String> {
        let trees = config.iter().filter(|(name, _)| name.starts_with("vfs-"));
        let trees: FxHashMap<_, _> =
            trees.filter_map(|(_, keys)| Some((*keys.stored.first()?, keys))).collect();
        let contents: FxHashMap<_, _> = (encoding.iter())
            .flat_map(|(content, stored)| stored.iter().map(move |it| (shortened(it), *content)))
            .collect();
        // Several paths may lead to one tree, or a tree to itself.
        let (mut waiting, mut room) = (vec![(Vec::new(), root)], LARGEST_TABLE);
        let mut visits = 0;
        while let Some((folder, keys)) = waiting.pop() {
            // Languages that were not chosen are listed and not installed.
            if !folder.is_empty() && self.place(keys).is_none() {
                continue;
            }
            let tree = self.fetch(keys, room)?;
            (room, visits) = (room - tree.len(), visits + 1);
            tvfs::walk(&tree, &mut |path, stored| {
                let path = [&folder, path].concat();
                if let Some(tree) = trees.get(&stored) {
                    waiting.push(([&path[..], b"/"].concat(), tree));
                } else if let Some(name) = table_name(&path) {
                    let content = contents.get(&stored).copied().unwrap_or_default();
                    self.names
                        .entry(name)
                        .or_default()
                        .push(Keys { content, stored: vec![stored] });
                }
            })?;
            if visits + waiting.len() > 10_000 || folder.len() > 1000 {
                return Err("it leads back to itself".into());
            }
        }
        Ok(())
    }

    /// The paths of the tables and texts that are installed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_installed = |keys: &Keys| self.place(keys).is_some();
        self.names.iter().filter(move |(_, all)| all.iter().any(is_installed)).map(|(it, _)| &**it)
    }

    /// `None` only if the game has no such file.
    pub fn read(&self, name: &str, limit: usize) -> Result<Option<Vec<u8>>, String> {
        let Some(all) = self.names.get(name) else { return Ok(None) };
        let installed = all.iter().find(|keys| self.place(keys).is_some());
        self.fetch(installed.unwrap_or(&all[0]), limit).map(Some)
    }

    /// The number of its archive, and its offset and size there.
    fn place(&self, keys: &Keys) -> Option<(u64, u64, u32)> {
        let find = |key: &StoredKey| self.index.binary_search_by(|it| it[..9].cmp(key)).ok();
        let [.., a, b, c, d, e, s0, s1, s2, s3] = self.index[keys.stored.iter().find_map(find)?];
        let place = u64::from_be_bytes([0, 0, 0, a, b, c, d, e]);
        Some((place >> 30, place & ((1 << 30) - 1), u32::from_le_bytes([s0, s1, s2, s3])))
    }

    fn fetch(&self, keys: &Keys, limit: usize) -> Result<Vec<u8>, String> {
        /// It repeats what the index says, but real installs may hold anything there.
        const HEADER: u64 = 30;
        let (archive, offset, size) = self.place(keys).ok_or("it has not been downloaded")?;
        let archive = self.folder.join(format!("Data/data/data.{archive:03}"));
        let mut file = self.files.open(&archive).map_err(|problem| problem.message)?;
        let size = u64::from(size).saturating_sub(HEADER).min(LARGEST_TABLE as u64);
        let mut wrapped = Vec::new();
        (file.seek(SeekFrom::Start(offset + HEADER)))
            .and_then(|_| file.take(size).read_to_end(&mut wrapped))
            .map_err(|error| error.to_string())?;
        let contents = blte::decode(&wrapped, limit)?;
        verify(&contents, keys.content).map(|()| contents)
    }
}

impl Keys {
    /// A content key, and perhaps a stored key after it.
    fn parse(text: &str) -> Option<Self> {
        let mut keys = text.split_whitespace().map_while(key);
        Some(Self { content: keys.next()?, stored: keys.map(|it| shortened(&it)).collect() })
    }
}

fn key(digits: &str) -> Option<[u8; 16]> {
    hex::FromHex::from_hex(digits).ok()
}

fn shortened(key: &[u8; 16]) -> StoredKey {
    std::array::from_fn(|index| key[index])
}

fn verify(contents: &[u8], key: ContentKey) -> Result<(), String> {
    let is_sound = Md5::digest(contents)[..] == key;
    is_sound.then_some(()).ok_or_else(|| "it does not match its MD5".into())
}

/// `None` for models, sounds and the rest, which are most of the game.
fn table_name(path: &[u8]) -> Option<String> {
    let end = path.last_chunk::<4>()?;
    (end.eq_ignore_ascii_case(b".slk") || end.eq_ignore_ascii_case(b".txt"))
        .then(|| String::from_utf8_lossy(path).to_lowercase().replace([':', '\\'], "/"))
}

/// The key and version of the build in use, from a table with titles such as `Build Key!HEX:16`.
fn active_build(info: &[u8]) -> Result<(ContentKey, String), String> {
    let info = String::from_utf8_lossy(info);
    let mut lines = info.lines().filter(|line| !line.trim().is_empty()).take(100);
    let titles = lines.next().unwrap_or_default().split('|').filter_map(|it| it.split('!').next());
    let rows = lines.map(|line| titles.clone().zip(line.split('|')).collect::<BTreeMap<_, _>>());
    // The test realm's build may be listed too.
    let row =
        rows.min_by_key(|row| (row.get("Active") != Some(&"1"), row.get("Product") != Some(&"w3")));
    let build = |row: BTreeMap<&str, &str>| {
        Some((key(row.get("Build Key")?)?, row.get("Version").copied().unwrap_or_default().into()))
    };
    row.and_then(build).ok_or_else(|| format!("{BUILD_INFO} names no build"))
}

/// Each has a stored key, five bytes for its place and four for its size.
fn index_entries(index: &[u8]) -> Result<&[[u8; 18]], String> {
    let mut bytes = Bytes::new(index);
    if !matches!(bytes.take(32)?[8..], [7, 0, _, 0, 4, 5, 9, 30, ..]) {
        return Err("it is no index of version 7".into());
    }
    let (size, _checksum) = (bytes.int()?.cast_unsigned(), bytes.int()?);
    Ok(bytes.take(size as usize)?.as_chunks().0)
}

/// The whole stored keys of each content key.
type Encoding<'a> = FxHashMap<ContentKey, &'a [[u8; 16]]>;

fn parse_encoding(table: &[u8]) -> Result<Encoding<'_>, String> {
    let mut bytes = Bytes::new(table);
    if bytes.take(5)? != b"EN\x01\x10\x10" {
        return Err("it is in a form that warmath does not know".into());
    }
    let (page_size, _, pages) = (1024 * bytes.big_endian(2)?, bytes.take(2)?, bytes.big_endian(4)?);
    let (_, recipes) = (bytes.take(5)?, bytes.big_endian(4)?);
    let _recipes_and_page_index = (bytes.take(recipes)?, bytes.take(pages.saturating_mul(32))?);
    let mut encoding = Encoding::default();
    for _ in 0..pages {
        let mut page = Bytes::new(bytes.take(page_size)?);
        while let Ok(count @ 1..) = page.big_endian(1) {
            let (_size, content) = (page.take(5)?, page.array()?);
            encoding.insert(content, page.take(16 * count)?.as_chunks().0);
        }
    }
    Ok(encoding)
}
