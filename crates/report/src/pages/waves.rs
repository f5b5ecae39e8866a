use std::collections::BTreeMap;

use warmath::lab::Estimate;
use warmath::lab::waves::{
    Defence, Defended, HeldWave, LEAST_SUPPORT, Stand, Tower, TowerFlag, Unused,
};

use crate::Style::{Given, Percent, Rounded};
use crate::page::{counted, listed};
use crate::{Bar, Cell, Chart, Page, Plot, Series, Table};

pub(super) fn page(study: &Defended) -> Page {
    let mut page = Page::new("Towers against waves", verdict(study));
    if study.waves.is_empty() {
        return page;
    }
    page.table(curve_table(study));
    notes_on_waves(study, &mut page);
    with_gold_given(study, &mut page);
    page.long_table(towers(study), 20);
    notes_on_towers(study, &mut page);
    let grid = Grid::new(study);
    grid.tables(&mut page);
    curve(study, &mut page);
    grid.charts(&mut page);
    page
}

fn gold(defence: &Option<Defence>) -> Option<Estimate> {
    defence.as_ref().map(|it| it.gold)
}

/// As in `6 Arrow Tower, 1 Frost Tower`.
fn built(defence: &Defence) -> String {
    listed(defence.towers.iter().map(|it| format!("{} {}", it.count, it.name)), 2)
}

/// As in `1 to 4, 6, 9`.
fn ranges(numbers: &[u32]) -> String {
    let runs =
        numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b) || a == b).map(|run| match run {
            [first, .., last] if last - first > 1 => format!("{first} to {last}"),
            [first, .., last] if last > first => format!("{first}, {last}"),
            _ => run[0].to_string(),
        });
    listed(runs, 8)
}

fn waves_where(study: &Defended, is_so: impl Fn(&HeldWave) -> bool) -> Option<String> {
    let numbers: Vec<_> = study.waves.iter().filter(|it| is_so(it)).map(|it| it.number).collect();
    let word = if numbers.len() == 1 { "wave" } else { "waves" };
    (!numbers.is_empty()).then(|| format!("{word} {}", ranges(&numbers)))
}

/// What each wave usually costs, over what the one before it does.
fn steps(study: &Defended) -> Vec<Option<f64>> {
    let step = |pair: &[HeldWave]| Some(gold(&pair[1].usual)?.mean / gold(&pair[0].usual)?.mean);
    [None].into_iter().chain(study.waves.windows(2).map(step)).collect()
}

fn verdict(study: &Defended) -> String {
    let mut sentences = Vec::new();
    let held: Vec<_> =
        study.waves.iter().filter_map(|it| Some((it.number, gold(&it.usual)?.mean))).collect();
    let dearest = held.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    match (held.first(), dearest) {
        _ if study.waves.is_empty() => return "No wave was played.".into(),
        (Some((number, gold)), _) if held.len() == 1 => {
            sentences.push(format!("Wave {number} takes {} gold to hold.", Rounded.write(*gold)));
        }
        (Some(first), Some(dearest)) => {
            let [from, to] = [first, dearest]
                .map(|it| format!("{} gold for wave {}", Rounded.write(it.1), it.0));
            sentences.push(match first.1 < dearest.1 {
                true => format!("Holding takes from {from} up to {to}."),
                false => format!("Holding takes {from}, and no more for any later one."),
            });
        }
        _ => {}
    }
    let steps =
        study.waves.iter().zip(steps(study)).filter_map(|(wave, it)| Some((wave.number, it?)));
    if let Some((number, step)) =
        steps.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 >= 1.5 && held.len() > 2)
    {
        sentences.push(format!(
            "The steepest step is to wave {number}, at {step:.1} times the one before."
        ));
    }
    let unheld = waves_where(study, |it| it.cheapest.is_none());
    sentences.extend(
        unheld.map(|it| format!("No {} of a kind hold {it}.", counted(study.room, "tower"))),
    );
    match waves_where(study, HeldWave::leaks) {
        Some(leaking) => sentences.push(format!("The gold given does not hold {leaking}.")),
        None if study.waves.iter().all(|it| it.gold.is_some()) => {
            sentences.push("The gold given holds each.".into())
        }
        None => {}
    }
    if study.unplayed > 0 {
        sentences.push(format!(
            "With {} still to play, no tower is judged.",
            counted(study.unplayed, "wave")
        ));
    }
    sentences.join(" ")
}

fn curve_table(study: &Defended) -> Table {
    let differ = study.waves.iter().any(|it| gold(&it.usual) != gold(&it.cheapest));
    let rows = study.waves.iter().zip(steps(study)).map(|(wave, step)| {
        let count: u32 = wave.creeps.iter().map(|it| it.count).sum();
        [
            Cell::given(wave.number),
            Cell::text(format!("{count} {}", wave.name)),
            Cell::Number(wave.life, Rounded),
            gold(&wave.usual).map(Cell::mean).into(),
            step.map(|it| Cell::given((it * 10.0).round() / 10.0)).into(),
            breaking_life(wave).filter(|_| wave.gold.is_none()).into(),
            gold(&wave.cheapest).filter(|_| differ).map(|it| Cell::given(it.mean)).into(),
            Cell::text(wave.cheapest.as_ref().map_or("nothing holds it".into(), built)),
        ]
    });
    let header = [
        "Wave",
        "Creeps",
        "Life",
        "Gold to hold",
        "Step",
        "Leaks above life",
        "Least gold",
        "Cheapest defence",
    ];
    Table::new("Waves", header, rows)
}

fn breaking_life(wave: &HeldWave) -> Option<Cell> {
    Some(Cell::Number(wave.limit.as_ref()?.life?.mean, Rounded))
}

fn notes_on_waves(study: &Defended, page: &mut Page) {
    let usual = match study.towers.len() > 10 {
        true => {
            "Gold to hold is the most that the best tenth of the towers need, each kind alone, since no player has them all."
        }
        false => "Gold to hold is what the best single kind of tower needs.",
    };
    let limit = match study.waves.iter().all(|it| it.gold.is_some()) {
        true => "",
        false => " Creeps leak past that defence above the life given.",
    };
    let first = &study.waves[0];
    let pace = match study.waves.iter().all(|it| it.every == first.every) {
        true => format!(", {} s apart", Given.write(first.every)),
        false => String::new(),
    };
    let assumed = study.waves.iter().find(|it| it.is_count_assumed);
    let assumed = assumed.map(|it| {
        format!(" Nothing says how many creeps come, so {} are assumed.", it.creeps[0].count)
    });
    page.note(format!("{usual}{limit}"));
    page.note(format!(
        "Creeps walk {}{pace}, past up to {} in the spots that reach the most of the lane. Gold depends on all of that.{}",
        study.length,
        counted(study.room, "tower"),
        assumed.unwrap_or_default()
    ));
}

fn with_gold_given(study: &Defended, page: &mut Page) {
    let rows = study.waves.iter().filter_map(|wave| {
        let limit = wave.limit.as_ref();
        Some([
            Cell::given(wave.number),
            Cell::given(wave.gold?),
            Cell::text(limit.map_or("no tower that hurts it".into(), |it| built(&it.defence))),
            limit.map(|it| Cell::mean(it.leaks)).into(),
            Cell::Number(wave.life, Rounded),
            breaking_life(wave).into(),
        ])
    });
    let header =
        ["Wave", "Gold given", "The strongest that it buys", "Leaks", "Life", "Leaks above life"];
    page.table(Table::new("Waves with the gold given", header, rows));
    let rows = study.changes.iter().map(|it| {
        [
            Cell::text(&it.label),
            Cell::value(&it.before),
            Cell::value(&it.after),
            Cell::text(&it.path),
        ]
    });
    let title = "To hold with the gold given";
    page.table(Table::new(title, [title, "From", "To", "Path"], rows));
}

fn flag(tower: &Tower) -> &'static str {
    match tower.flag {
        Some(TowerFlag::Strong) => "strong",
        Some(TowerFlag::Weak) => "weak",
        Some(TowerFlag::Specialist) => "for some waves",
        Some(TowerFlag::Unstacking) => "only the first pays",
        Some(TowerFlag::Support) => "supports others",
        Some(TowerFlag::Unjudged) => "not all simulated",
        Some(TowerFlag::Idle) => "does nothing here",
        None => "",
    }
}

fn towers(study: &Defended) -> Table {
    let rows = study.towers.iter().map(|tower| {
        let caveat = tower.is_unstretched.then_some("one is enough");
        [
            Cell::text(&tower.name),
            Cell::given(tower.price),
            tower.efficiency.map(Cell::mean).into(),
            Cell::text(listed(
                caveat.into_iter().chain([flag(tower)]).filter(|it| !it.is_empty()),
                2,
            )),
            (tower.support.mean.abs() >= LEAST_SUPPORT).then(|| Cell::rate(tower.support)).into(),
            tower.best_wave.filter(|_| study.waves.len() > 1).map(Cell::given).into(),
            Cell::text(ranges(&tower.holds)),
            Cell::text(if tower.efficiency.is_some() {
                ranges(&tower.cannot_hurt)
            } else {
                "any".into()
            }),
        ]
    });
    let header = [
        "Tower",
        "Cost",
        "Efficiency",
        "For its cost",
        "Adds to others",
        "Best wave",
        "Holds waves",
        "Cannot hurt",
    ];
    Table::new("Towers", header, rows)
}

fn notes_on_towers(study: &Defended, page: &mut Page) {
    page.note("A tower's cost includes what it was upgraded from. Efficiency is its damage per gold over the middle tower's, on the waves that it takes several to hold; where one is always enough, it is at least that. One tower's slow or aura adds the given share to the damage of six others.");
    if study.towers.iter().any(|it| matches!(it.flag, Some(TowerFlag::Weak | TowerFlag::Idle))) {
        page.note("A tower that does its work through a map's triggers reads as weak, or as doing nothing.");
    }
    if let Some(rate) = study.lumber.filter(|&rate| rate != 1.0) {
        page.note(format!("One lumber counts as {rate} gold."));
    }
    if study.towers.len() > 20 {
        let flagged = |flag| study.towers.iter().filter(move |it| it.flag == Some(flag));
        let mut supports: Vec<_> = flagged(TowerFlag::Support).collect();
        supports.sort_by(|a, b| b.support.mean.total_cmp(&a.support.mean));
        let groups = [
            flagged(TowerFlag::Strong).collect(),
            flagged(TowerFlag::Weak).rev().collect(),
            flagged(TowerFlag::Specialist).collect(),
            flagged(TowerFlag::Unstacking).collect(),
            supports,
            flagged(TowerFlag::Unjudged).collect(),
            flagged(TowerFlag::Idle).collect(),
        ];
        let rows = groups.iter().filter(|it| !it.is_empty()).map(|towers| {
            let names = listed(towers.iter().map(|it| &it.name), 3);
            [Cell::text(flag(towers[0])), Cell::count(towers.len() as u64), Cell::text(names)]
        });
        page.table(Table::new(
            "Towers that stand out",
            ["For their cost", "Towers", "Such as"],
            rows,
        ));
    }
    let why = |reason| match reason {
        Unused::Unbuilt => "nothing builds them",
        Unused::Unpriced => "they cost nothing",
    };
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    study.left_out.iter().for_each(|it| by_reason.entry(it.reason).or_default().push(&it.name));
    for (reason, names) in by_reason {
        page.note(format!("Left out because {}: {}.", why(reason), listed(names, 3)));
    }
    let rows = study.left_out.iter().map(|it| [&it.id, &it.name, why(it.reason)].map(Cell::text));
    page.details(Table::new("Towers left out", ["id", "Tower", "Because"], rows));
}

fn curve(study: &Defended, page: &mut Page) {
    let series = |name: &str, figure: fn(&HeldWave) -> Option<Estimate>| Series {
        name: name.into(),
        points: study.waves.iter().filter_map(|it| Some((it.number.into(), figure(it)?))).collect(),
    };
    let mut draw = |title, y: &str, mut series: Vec<Series>| {
        series.dedup_by(|a, b| a.points == b.points);
        series.retain(|it| it.points.len() > 1);
        if !series.is_empty() {
            let chart = Chart::new(title, Rounded, Plot::Lines { series, mark: None });
            page.chart(chart.axes("wave", y).logarithmic());
        }
    };
    let golds = vec![
        series("gold to hold", |it| gold(&it.usual)),
        series("least gold", |it| gold(&it.cheapest)),
        series("gold given", |it| it.gold.filter(|&gold| gold > 0.0).map(Estimate::exactly)),
    ];
    draw("The gold that holds each wave", "gold", golds);
    if study.waves.iter().any(|it| it.gold.is_some()) {
        let lives = vec![
            series("life", |it| Some(Estimate::exactly(it.life))),
            series("leaks above", |it| it.limit.as_ref()?.life.filter(|it| it.interval[0] > 0.0)),
        ];
        draw("The life at which each wave begins to leak", "life", lives);
    }
}

/// Each tower's stands, by wave.
struct Grid<'a> {
    study: &'a Defended,
    rows: Vec<(&'a Tower, Vec<&'a Stand>)>,
}

impl<'a> Grid<'a> {
    fn new(study: &'a Defended) -> Self {
        let mut stands = BTreeMap::<_, Vec<_>>::new();
        study.cells.iter().for_each(|it| stands.entry(&it.tower).or_default().push(it));
        let rows = study.towers.iter().map(|it| (it, stands.remove(&it.id).unwrap_or_default()));
        Self { study, rows: rows.collect() }
    }

    fn tables(&self, page: &mut Page) {
        let waves = &self.study.waves;
        let fits_a_terminal = waves.len() <= 12 && self.rows.len() <= 20;
        let mut add = |title: &str, figure: fn(&Stand) -> Option<f64>| {
            let header = [title.to_owned()]
                .into_iter()
                .chain(waves.iter().map(|it| format!("Wave {}", it.number)));
            let rows = self.rows.iter().map(|(tower, stands)| {
                let cells =
                    stands.iter().map(|it| figure(it).map(|it| Cell::given(brief(it))).into());
                [Cell::text(&tower.name)].into_iter().chain(cells)
            });
            let table = Table::new(title, header, rows);
            if fits_a_terminal { page.table(table) } else { page.details(table) }
        };
        add("Damage per gold", |it| Some(it.damage_per_gold.mean));
        add("Gold to hold", |it| Some(it.gold?.mean));
        add("Leaks for the same gold", |it| Some(it.leaks?.mean));
        if fits_a_terminal {
            page.note("Leaks are past as many as the gold given buys, or else the wave's gold to hold. A blank is a tower that cannot hold the wave, or that the gold does not buy.");
        }
        let rows =
            self.rows.iter().flat_map(|(tower, stands)| stands.iter().map(move |it| (tower, it)));
        let rows = rows.map(|(tower, stand)| {
            [
                Cell::text(&tower.name),
                Cell::given(waves[stand.wave].number),
                Cell::mean(stand.damage_per_gold),
                stand.count.map(Cell::given).into(),
                stand.gold.map(Cell::mean).into(),
                Cell::Estimate(stand.support, Percent),
                Cell::given(stand.bought),
                stand.leaks.map(Cell::mean).into(),
            ]
        });
        let header = [
            "Tower",
            "Wave",
            "Damage per gold",
            "Towers to hold",
            "Gold to hold",
            "Adds to others",
            "Bought",
            "Leaks",
        ];
        page.details(Table::new("Each tower against each wave", header, rows));
    }

    fn charts(&self, page: &mut Page) {
        /// Past this, a chart shows only the best and the worst.
        const MOST_SHOWN: usize = 40;
        let mut shown: Vec<_> = self.rows.iter().filter(|it| it.0.efficiency.is_some()).collect();
        let cut = shown.len() > MOST_SHOWN;
        if cut {
            shown.drain(MOST_SHOWN * 3 / 4..shown.len() - MOST_SHOWN / 4);
        }
        let which = if cut { " (the most and least efficient)" } else { "" };
        let bars = shown.iter().filter_map(|(tower, _)| {
            let colour =
                [TowerFlag::Strong, TowerFlag::Weak].iter().position(|it| tower.flag == Some(*it));
            Some(Bar::new(&tower.name, tower.efficiency?, colour))
        });
        if shown.is_empty() {
            return;
        }
        let plot = Plot::Bars { bars: bars.collect(), mark: Some(1.0) };
        page.chart(Chart::new(format!("Efficiency{which}"), Rounded, plot));
        let heat = |title: &str, figure: fn(&Stand) -> Option<f64>| {
            let plot = Plot::Heat {
                rows: shown.iter().map(|it| it.0.name.clone()).collect(),
                columns: self.study.waves.iter().map(|it| it.number.to_string()).collect(),
                cells: shown
                    .iter()
                    .map(|it| it.1.iter().map(|it| figure(it).map(brief)).collect())
                    .collect(),
                centre: None,
            };
            Chart::new(format!("{title}{which}"), Given, plot).axes("wave", "")
        };
        page.chart(
            heat("Damage per gold", |it| Some(it.damage_per_gold.mean).filter(|&it| it > 0.0))
                .logarithmic(),
        );
        page.chart(heat("Leaks for the same gold", |it| Some(it.leaks?.mean)));
    }
}

/// To three digits or to a whole number, which is all that a grid has room for.
fn brief(figure: f64) -> f64 {
    let scale = if figure >= 100.0 {
        1.0
    } else if figure >= 10.0 {
        10.0
    } else {
        100.0
    };
    (figure * scale).round() / scale
}
