//! The tables and charts of every tower against every wave.

use std::collections::BTreeMap;

use warmath::lab::waves::{Defended, Tower, TowerAgainstWave, TowerFlag};

use crate::Style::{Given, Percent, Rounded};
use crate::{Bar, Cell, Chart, Page, Plot, Table};

/// A row for each tower, with how it fares against each wave.
pub(super) struct Grid<'a> {
    study: &'a Defended,
    rows: Vec<(&'a Tower, Vec<&'a TowerAgainstWave>)>,
}

impl<'a> Grid<'a> {
    pub fn new(study: &'a Defended) -> Self {
        let mut stands = BTreeMap::<_, Vec<_>>::new();
        study.cells.iter().for_each(|it| stands.entry(&it.tower).or_default().push(it));
        let rows = study.towers.iter().map(|it| (it, stands.remove(&it.id).unwrap_or_default()));
        Self { study, rows: rows.collect() }
    }

    pub fn tables(&self, page: &mut Page) {
        let waves = &self.study.waves;
        let fits_a_terminal = waves.len() <= 12 && self.rows.len() <= 20;
        let mut add = |title: &str, figure: fn(&TowerAgainstWave) -> Option<f64>| {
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
            page.note("For the leaks, each kind of tower is bought with the gold given, or else with the wave's gold to hold. A blank means that the tower cannot hold the wave, or that the gold buys none.");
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

    pub fn charts(&self, page: &mut Page) {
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
        let title = format!("Efficiency, where the median tower has 1{which}");
        page.chart(Chart::new(title, Rounded, plot).keyed(&["strong", "weak"]));
        let heat = |title: &str, figure: fn(&TowerAgainstWave) -> Option<f64>| {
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
