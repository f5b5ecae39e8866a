//! Answers the library's requests, and tells the odds so far while their battles are played.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use warmath::core::Participants;
use warmath::lab::sim::Odds;
use warmath::lab::{self, Runner, Tally, Watch};
use warmath::{Answer, Ask, Error, Finding, Notable, Request, Subject};

use crate::Workbench;
use crate::job::{Host, Job};
use crate::offers::offers;
use crate::recipe::Recipe;
use crate::report::{Detail, Report};

/// Read only here, so that a slip in it is refused in the library's words.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Unread(#[schemars(with = "Request")] Value);

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    subject: Subject,
    seed: u64,
    /// Later battles to consider as well.
    #[serde(default)]
    also: Vec<u64>,
}

pub fn notable(bench: &Workbench, mut search: Search, job: &Job) -> Result<Notable, Error> {
    bench.folder.anchor(&mut search.subject);
    let scenario = bench.warmath.load(&search.subject)?.prepare()?;
    Ok(Notable::find(&*scenario, search.seed, &search.also, &job.watch))
}

pub fn ask(bench: &Workbench, Unread(request): Unread, job: &Job) -> Result<Report, Error> {
    let (Workbench { warmath, folder, .. }, mut request) = (bench, Request::from_json(&request)?);
    let asked = request.clone();
    folder.anchor(&mut request.subject);
    match &mut request.ask {
        Ask::Diff { after, .. } => folder.anchor(after),
        Ask::Apply(apply) => apply.out.iter_mut().for_each(|it| *it = folder.root().join(&it)),
        Ask::Test { files } => files.iter_mut().for_each(|it| *it = folder.root().join(&it)),
        _ => {}
    }
    let mut answer = if let Ask::Sim(_) = request.ask {
        let loaded = warmath.load(&request.subject)?;
        let detail = Cell::new(Detail::Tables);
        let tell = |cast: &Participants, tally: &Tally| {
            let answer = Answer {
                rules: loaded.rules.clone(),
                data: loaded.data.clone(),
                seed: request.sampling.seed,
                finding: Finding::Sim(Odds::from_tally(cast, tally)),
                interrupted: false,
                shard: request.sampling.shard,
                warnings: Vec::new(),
            };
            // The first figures do not wait for their charts.
            job.interim(Report::new(answer, detail.replace(Detail::Charts)));
        };
        warmath.answer_on(&request, &InterimOdds::new(job.host, tell), &job.watch)?
    } else {
        warmath.answer_on(&request, job.host.runner(), &job.watch)?
    };
    answer.warnings = folder.shorten(answer.warnings);
    // The page draws a battle from the answer itself.
    if let Ask::Fight { .. } = request.ask {
        return Ok(Report::new(answer, Detail::Verdict));
    }
    let offers = offers(&answer.finding, || warmath.load(&request.subject))?;
    let game = warmath.default_game().filter(|_| answer.data.contains("game tables"));
    Ok(Report::exported(answer, &Recipe::of(&asked, game), offers))
}

/// Plays one scenario's battles in slices, and now and then tells the tally so far.
/// Tallies merge exactly, so the result is that of any other runner.
struct InterimOdds<'a, Tell> {
    host: &'a dyn Host,
    tell: Tell,
    so_far: RefCell<Option<Tally>>,
    /// Battles in the next slice.
    slice: Cell<u64>,
    due: Cell<Duration>,
}

impl<'a, Tell> InterimOdds<'a, Tell> {
    const UNTIL_FIRST: Duration = Duration::from_millis(25);
    const BETWEEN: Duration = Duration::from_millis(300);

    fn new(host: &'a dyn Host, tell: Tell) -> Self {
        let (slice, due) = (host.width().get() as u64, host.clock() + Self::UNTIL_FIRST);
        Self { host, tell, so_far: RefCell::default(), slice: slice.into(), due: due.into() }
    }

    /// Sizes the next slice to end when a report is due.
    fn pace(&self, battles: u64, took: Duration) {
        let left = self.due.get().saturating_sub(self.host.clock());
        let growth = left.div_duration_f64(took).min(16.0);
        self.slice.set(((battles as f64 * growth) as u64).max(self.host.width().get() as u64));
    }
}

impl<Tell: Fn(&Participants, &Tally)> Runner for InterimOdds<'_, Tell> {
    fn run(&self, jobs: &[lab::Job], watch: &Watch) -> Vec<Tally> {
        let play = |job: &lab::Job| {
            let (cast, mut so_far) = (job.scenario.cast(), self.so_far.borrow_mut());
            let so_far = so_far.get_or_insert_with(|| Tally::new(cast));
            let (mut tally, mut next) = (Tally::new(cast), job.battles.start);
            while next < job.battles.end && !watch.is_stopped() {
                let (began, end) =
                    (self.host.clock(), job.battles.end.min(next + self.slice.get()));
                let slice = lab::Job { battles: next..end, ..job.clone() };
                let more = self.host.runner().run(&[slice], watch).swap_remove(0);
                let took = self.host.clock() - began;
                tally.merge(&more);
                so_far.merge(&more);
                if so_far.battles() > 0 && self.host.clock() >= self.due.get() {
                    (self.tell)(cast, so_far);
                    self.due.set(self.host.clock() + Self::BETWEEN);
                }
                self.pace(end - next, took);
                next = end;
            }
            tally
        };
        jobs.iter().map(play).collect()
    }
}
