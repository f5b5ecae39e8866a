//! What WebAssembly lacks, and gets from `js/engine.js`: files, and a way to say why it stopped.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use warmath::core::Problem;
use warmath::files::{Entry, Stream};
use warmath::lab::{Job, Runner, Tally, Watch};
use warmath::{Files, Warmath};

use crate::crossing::Buffer;

#[link(wasm_import_module = "warmath")]
unsafe extern "C" {
    /// Does what some JSON asks, and gives a buffer with `{"Ok": …}` or `{"Err": "…"}`.
    fn use_files(request: *const u8, length: usize) -> *mut u8;
    /// These two throw, and the instance is never used again.
    fn panicked(message: *const u8, length: usize) -> !;
    safe fn out_of_memory() -> !;
}

/// Room for the host to write an argument in. It is released with `warmath_free`.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_allocate(length: usize) -> *mut u8 {
    Buffer::zeroed(length).lend()
}

/// The host calls this first. WebAssembly cannot catch a panic, so it is told of one instead.
#[unsafe(no_mangle)]
pub extern "C" fn warmath_report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        unsafe { panicked(message.as_ptr(), message.len()) }
    }));
}

/// A failed allocation would otherwise be a trap like any other.
struct Telling;

#[global_allocator]
static ALLOCATOR: Telling = Telling;

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { out_of_memory() } else { memory }
}

unsafe impl GlobalAlloc for Telling {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }
}

pub fn library() -> Warmath {
    Warmath::new().with_files(Arc::new(HostFiles))
}

/// Needs neither threads nor a clock.
pub struct ThisThread;

impl Runner for ThisThread {
    fn run(&self, jobs: &[Job], watch: &Watch) -> Vec<Tally> {
        jobs.iter().map(Job::play).inspect(|tally| watch.count(tally.battles())).collect()
    }
}

/// Whatever the host offers: a disk, bytes in memory, or what was dropped on a page.
#[derive(Debug)]
pub struct HostFiles;

fn ask_host<T: DeserializeOwned>(request: Value) -> Result<T, String> {
    let request = request.to_string();
    let reply = unsafe { Buffer::take_back(use_files(request.as_ptr(), request.len())) };
    serde_json::from_slice(reply.expect("the host replies").bytes())
        .map_err(|error| error.to_string())?
}

fn unreadable(path: &Path) -> impl FnOnce(String) -> Problem {
    move |cause| Problem::new(format!("cannot read `{}`: {cause}", path.display()))
}

impl Files for HostFiles {
    fn find(&self, path: &Path) -> Result<Option<Entry>, Problem> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Found {
            real: PathBuf,
            is_folder: bool,
            size: u64,
            revision: u64,
        }
        let found: Option<Found> = ask_host(json!({ "find": path })).map_err(unreadable(path))?;
        Ok(found.map(|Found { real, is_folder, size, revision }| Entry {
            real,
            is_folder,
            size,
            revision: revision.into(),
        }))
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        self.entry(folder)?;
        let names: Vec<String> = ask_host(json!({ "list": folder })).map_err(unreadable(folder))?;
        Ok(names.iter().map(|name| folder.join(name)).collect())
    }

    fn open(&self, file: &Path) -> Result<Box<dyn Stream>, Problem> {
        let Entry { real, is_folder: false, size, .. } = self.entry(file)? else {
            return Err(Problem::new(format!("`{}` is not a file", file.display())));
        };
        // Each reading costs a browser about a millisecond, whatever its length.
        Ok(Box::new(BufReader::with_capacity(1 << 16, HostFile { real, size, position: 0 })))
    }

    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        let part = |(path, bytes): &(PathBuf, Vec<u8>)| {
            json!([path, bytes.as_ptr().expose_provenance(), bytes.len()])
        };
        ask_host(json!({ "write": files.iter().map(part).collect::<Value>() }))
            .map_err(|cause| Problem::new(format!("cannot write: {cause}")))
    }
}

struct HostFile {
    real: PathBuf,
    size: u64,
    position: u64,
}

impl Read for HostFile {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.size.saturating_sub(self.position).min(into.len() as u64);
        if length == 0 {
            return Ok(0);
        }
        let request = json!({ "read": [self.real, self.position, into.as_mut_ptr().expose_provenance(), length] });
        let read: u64 = ask_host(request).map_err(io::Error::other)?;
        self.position += read.min(length);
        Ok(read.min(length) as usize)
    }
}

impl Seek for HostFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
