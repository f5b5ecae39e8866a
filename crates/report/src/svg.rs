//! Charts drawn as SVG.

mod heat;

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use warmath::printable;

use self::heat::Heat;
use crate::{Bar, Chart, Plot, Series, Style};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Axes<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const GREY: RGBColor = RGBColor(160, 166, 173);
/// Stands for the page's own text colour.
const INK: RGBColor = RGBColor(1, 2, 3);

const LETTER_WIDTH: u32 = 8;
const LONGEST_LABEL: usize = 44;
const ROW_HEIGHT: u32 = 24;
const KEY_HEIGHT: u32 = 20;

fn colour(index: usize) -> RGBColor {
    PALETTE[index % PALETTE.len()]
}

fn font(horizontal: HPos) -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&INK).pos(Pos::new(horizontal, VPos::Center))
}

fn label(text: &str) -> String {
    let text = printable(text);
    match text.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

fn room_for<'a>(labels: impl IntoIterator<Item = &'a String>) -> u32 {
    let longest = labels.into_iter().map(|text| label(text).chars().count()).max();
    longest.unwrap_or_default() as u32 * LETTER_WIDTH + 14
}

/// Names the palette's colours along the top, from `left` on. An empty name is left out.
fn draw_key<'a>(area: &Area, mut left: i32, names: impl IntoIterator<Item = &'a String>) -> Drawn {
    for (index, name) in names.into_iter().enumerate().filter(|(_, it)| !it.is_empty()) {
        area.draw(&Rectangle::new([(left, 4), (left + 11, 15)], colour(index).filled()))?;
        area.draw_text(&label(name), &font(HPos::Left), (left + 16, 10))?;
        left += room_for([name]) as i32 + 16;
    }
    Ok(())
}

/// A range that holds all the values and is never empty.
fn span(values: impl IntoIterator<Item = f64>) -> Range<f64> {
    let (low, high) = values
        .into_iter()
        .fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    match high - low {
        ..0.0 => 0.0..1.0,
        ..1e-9 => low..low + low.abs().max(1.0),
        _ => low..high,
    }
}

impl Chart {
    /// Whether it needs the page's whole width.
    pub fn is_wide(&self) -> bool {
        match &self.plot {
            Plot::Bars { bars, .. } => {
                room_for(bars.iter().map(|bar| &bar.label)) > 200 || bars.len() > 10
            }
            Plot::Heat { .. } | Plot::Lines { .. } => true,
            Plot::Histogram { .. } => false,
        }
    }

    /// An `<svg>` element without the title, written in `currentColor`. Names in it stay text.
    ///
    /// The cells of a heat map carry `data-row` and `data-column`.
    pub fn to_svg(&self) -> String {
        self.to_svg_of_width(if self.is_wide() { 1000 } else { 520 })
    }

    /// A wide chart drawn for a tablet, on which [`to_svg`](Self::to_svg) would shrink its text.
    pub(crate) fn to_narrow_svg(&self) -> Option<String> {
        let can_narrow = self.is_wide() && !matches!(self.plot, Plot::Heat { .. });
        can_narrow.then(|| self.to_svg_of_width(680))
    }

    fn to_svg_of_width(&self, width: u32) -> String {
        let size = match &self.plot {
            Plot::Bars { bars, .. } => {
                (width, bars.len() as u32 * ROW_HEIGHT + 60 + self.key_height())
            }
            Plot::Heat { rows, columns, .. } => Heat::new(self, rows, columns).size,
            _ => (width, 300),
        };
        let mut svg = String::new();
        self.draw(&SVGBackend::with_string(&mut svg, size).into_drawing_area())
            .expect("a string takes any write");
        if let Plot::Heat { rows, columns, cells, .. } = &self.plot {
            let end = svg.rfind("</svg>").expect("the drawing is finished");
            svg.insert_str(end, &Heat::new(self, rows, columns).hotspots(cells));
        }
        let RGBColor(red, green, blue) = INK;
        svg.replace(&format!("\"#{red:02X}{green:02X}{blue:02X}\""), "\"currentColor\"")
    }

    fn key_height(&self) -> u32 {
        if self.key.is_empty() { 0 } else { KEY_HEIGHT }
    }

    fn draw(&self, area: &Area) -> Drawn {
        match &self.plot {
            Plot::Bars { bars, mark } => self.draw_bars(area, bars, *mark),
            Plot::Lines { series, mark } => self.draw_lines(area, series, *mark),
            Plot::Histogram { series, width } => self.draw_histogram(area, series, *width),
            Plot::Heat { rows, columns, cells, centre } => {
                Heat::new(self, rows, columns).draw(area, cells, *centre)
            }
        }?;
        area.present()
    }

    fn tick(&self, value: f64) -> String {
        let tick = self.style.write((value * 1e9).round() / 1e9).replace(".0%", "%");
        if tick.contains('.') {
            tick.trim_end_matches('0').trim_end_matches('.').into()
        } else {
            tick
        }
    }

    /// Where a measured figure stands on its scale.
    fn scaled(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.log10() } else { value }
    }

    /// The label of a place on that scale.
    fn tick_at(&self, place: f64) -> String {
        let rounded = |value: f64| format!("{value:.1e}").parse().unwrap_or(value);
        self.tick(if self.is_logarithmic { rounded(10f64.powf(place)) } else { place })
    }

    fn draw_bars(&self, area: &Area, bars: &[Bar], mark: Option<f64>) -> Drawn {
        let ends =
            bars.iter().flat_map(|bar| bar.value.interval).chain([0.0, self.reach]).chain(mark);
        let (range, count) = (span(ends), bars.len().max(1) as f64);
        let margin = room_for(bars.iter().map(|bar| &bar.label));
        draw_key(area, margin as i32, &self.key)?;
        let mut axes = ChartBuilder::on(area)
            .margin_left(margin)
            .margin_right(70)
            .margin_top(6 + self.key_height())
            .x_label_area_size(if self.x_label.is_empty() { 28 } else { 46 })
            .build_cartesian_2d(range.clone(), 0.0..count)?;
        let tick = |value: &f64| self.tick(*value);
        let mut mesh = axes.configure_mesh();
        mesh.disable_y_mesh().disable_y_axis().x_labels(6).x_label_formatter(&tick);
        mesh.x_desc(label(&self.x_label)).label_style(("sans-serif", 14).into_font().color(&INK));
        mesh.max_light_lines(0).bold_line_style(INK.mix(0.1)).axis_style(GREY).draw()?;
        for (index, bar) in bars.iter().enumerate() {
            let (y, [low, high]) = (count - index as f64 - 0.5, bar.value.interval);
            let fill = bar.colour.map_or(GREY, colour).filled();
            axes.draw_series([Rectangle::new(
                [(0.0, y - 0.36), (bar.value.mean, y + 0.36)],
                fill,
            )])?;
            let whisker = [
                [(low, y), (high, y)],
                [(low, y - 0.18), (low, y + 0.18)],
                [(high, y - 0.18), (high, y + 0.18)],
            ];
            axes.draw_series(
                whisker.into_iter().filter(|_| low < high).map(|it| PathElement::new(it, INK)),
            )?;
            let ((left, middle), (right, _)) =
                (axes.backend_coord(&(range.start, y)), axes.backend_coord(&(high.max(0.0), y)));
            area.draw_text(&label(&bar.label), &font(HPos::Right), (left - 8, middle))?;
            let figure = self.style.write_mean(&bar.value);
            // The mark must not strike the figure through.
            let covered = right..right + room_for([&figure]) as i32;
            let in_the_way =
                mark.map(|x| axes.backend_coord(&(x, y)).0).filter(|x| covered.contains(x));
            area.draw_text(&figure, &font(HPos::Left), (in_the_way.unwrap_or(right) + 6, middle))?;
        }
        axes.draw_series(mark.map(|x| PathElement::new([(x, 0.0), (x, count)], INK.mix(0.5))))
            .map(drop)
    }

    /// Draws the axes, and a legend if the series have names.
    fn frame<'a, 'b>(
        &self,
        area: &'a Area<'b>,
        series: &[Series],
        x: Range<f64>,
        y: Range<f64>,
    ) -> Result<Axes<'a, 'b>, DrawingAreaErrorKind<std::io::Error>> {
        draw_key(area, 64, series.iter().map(|it| &it.name))?;
        let ticks =
            if x.end - x.start >= 1.0 { (x.end - x.start).min(8.0) as usize + 1 } else { 6 };
        let mut axes = ChartBuilder::on(area)
            .margin_top(26)
            .margin_right(18)
            .x_label_area_size(44)
            .y_label_area_size(64)
            .build_cartesian_2d(x, y)?;
        let (x_tick, y_tick) =
            (|x: &f64| Style::Given.write((x * 1e9).round() / 1e9), |y: &f64| self.tick_at(*y));
        let mut mesh = axes.configure_mesh();
        mesh.x_labels(ticks.max(4))
            .y_labels(6)
            .x_label_formatter(&x_tick)
            .y_label_formatter(&y_tick);
        mesh.x_desc(label(&self.x_label)).y_desc(label(&self.y_label));
        mesh.label_style(("sans-serif", 14).into_font().color(&INK));
        mesh.max_light_lines(0).bold_line_style(INK.mix(0.1)).axis_style(GREY).draw()?;
        Ok(axes)
    }

    fn draw_lines(&self, area: &Area, series: &[Series], mark: Option<f64>) -> Drawn {
        let points = || series.iter().flat_map(|it| &it.points);
        let x = span(points().map(|(x, _)| *x));
        let ends = points().flat_map(|(_, it)| it.interval).map(|it| self.scaled(it));
        let y = match self.is_logarithmic {
            true => span(ends.flat_map(|it| [it.floor(), (2.0 * it).ceil() / 2.0])),
            false => span(ends.chain([0.0]).chain(mark)),
        };
        let mut axes = self.frame(area, series, x.clone(), y)?;
        axes.draw_series(mark.map(|y| PathElement::new([(x.start, y), (x.end, y)], INK.mix(0.5))))?;
        for (index, Series { points, .. }) in series.iter().enumerate() {
            let edge =
                |end: usize| points.iter().map(move |(x, it)| (*x, self.scaled(it.interval[end])));
            let band: Vec<_> = edge(0).chain(edge(1).rev()).collect();
            axes.draw_series([Polygon::new(band, colour(index).mix(0.2))])?;
            let line = points.iter().map(|(x, it)| (*x, self.scaled(it.mean)));
            let dot = if points.len() <= 40 { 2 } else { 0 };
            axes.draw_series(
                LineSeries::new(line, colour(index).filled().stroke_width(2)).point_size(dot),
            )?;
        }
        Ok(())
    }

    fn draw_histogram(&self, area: &Area, series: &[Series], width: f64) -> Drawn {
        let points = || series.iter().flat_map(|it| &it.points);
        let x = span(points().flat_map(|(x, _)| [*x, x + width]));
        let y = span(points().map(|(_, it)| it.mean).chain([0.0]));
        let mut axes = self.frame(area, series, x, y)?;
        let share = 0.9 * width / series.len() as f64;
        for (index, Series { points, .. }) in series.iter().enumerate() {
            // A lone series must not look like the first side's.
            let fill = if series.len() == 1 { GREY } else { colour(index) }.filled();
            axes.draw_series(points.iter().map(|(x, it)| {
                let left = x + 0.05 * width + index as f64 * share;
                Rectangle::new([(left, 0.0), (left + share, it.mean)], fill)
            }))?;
        }
        Ok(())
    }
}
