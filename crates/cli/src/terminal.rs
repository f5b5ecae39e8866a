//! Results go to stdout; errors, warnings and progress to stderr.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use warmath::core::Problem;
use warmath::lab::Watch;
use warmath::{Error, PlacedProblem, Severity, printable};

use crate::INTERRUPTED;

/// A reader that has gone away, as `head` does, is no error.
pub fn print(text: &str) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Problem::new(format!("cannot write the result: {error}")).into())
        }
        _ => Ok(()),
    }
}

/// Colours are dropped unless stderr is a terminal that wants them.
pub fn remark(text: &str) {
    // Nobody is left to tell if this fails.
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn complain(error: &Error) {
    remark(&error.render(true));
}

pub fn warn(warnings: &[PlacedProblem]) {
    const SHOWN: usize = 10;
    for warning in warnings.iter().take(SHOWN) {
        remark(&(warning.render(Severity::Warning, true) + "\n"));
    }
    if warnings.len() > SHOWN {
        remark(&format!("and {} more warnings, which --json lists\n", warnings.len() - SHOWN));
    }
}

fn current() -> MutexGuard<'static, Weak<Watch>> {
    static CURRENT: Mutex<Weak<Watch>> = Mutex::new(Weak::new());
    CURRENT.lock().expect("nothing panics while holding the watch")
}

/// From now on Ctrl-C stops any [`watched`] work, and otherwise quits without leaving half a file.
pub fn handle_ctrl_c() {
    // It fails if there is a handler already. Without one Ctrl-C still ends the program.
    let _ = ctrlc::set_handler(|| match current().upgrade() {
        Some(watch) if !watch.is_stopped() => watch.stop(),
        _ => warmath::exit_between_writes(INTERRUPTED),
    });
}

/// Does `work` under a progress bar. Ctrl-C stops it with the result so far; a second one quits.
pub fn watched<T>(work: impl FnOnce(&Watch) -> T) -> T {
    let watch = Arc::new(Watch::timed());
    *current() = Arc::downgrade(&watch);
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        let watch = &*watch;
        scope.spawn(move || show_progress(watch, &finished));
        work(watch)
    })
}

fn show_progress(watch: &Watch, finished: &mpsc::Receiver<()>) {
    const STEPS: u64 = 1000;
    let is_running = |milliseconds| {
        finished.recv_timeout(Duration::from_millis(milliseconds)) == Err(RecvTimeoutError::Timeout)
    };
    if !is_running(400) {
        return;
    }
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {elapsed}  {msg}");
    let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid"));
    while is_running(100) {
        bar.set_position((watch.progress() * STEPS as f64) as u64);
        let played = indicatif::HumanCount(watch.played());
        let so_far = printable(&watch.so_far());
        bar.set_message(
            format!("{played} battles (Ctrl-C for the result so far)\n{so_far}").trim().to_owned(),
        );
    }
    bar.finish_and_clear();
}
