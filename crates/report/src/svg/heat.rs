use maud::html;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Area, Drawn, INK, colour, font, label, room_for, span};
use crate::{Chart, Style};

/// The layout of a heat map, in pixels.
pub(super) struct Heat<'a> {
    chart: &'a Chart,
    rows: &'a [String],
    columns: &'a [String],
    cell: (u32, u32),
    corner: (u32, u32),
    pub size: (u32, u32),
}

impl<'a> Heat<'a> {
    const KEY_HEIGHT: u32 = 44;

    pub fn new(chart: &'a Chart, rows: &'a [String], columns: &'a [String]) -> Self {
        let left = room_for(rows).max(room_for([&chart.y_label]));
        let width = (1000u32.saturating_sub(left) / columns.len().max(1) as u32).clamp(15, 110);
        let cell = (width, width.min(30));
        let top = 24 + if room_for(columns) > width + 12 { room_for(columns) } else { 22 };
        let right = left + cell.0 * columns.len() as u32;
        let size =
            (right.max(left + 360) + 10, top + cell.1 * rows.len() as u32 + Self::KEY_HEIGHT);
        Self { chart, rows, columns, cell, corner: (left, top), size }
    }

    /// An invisible rectangle over each cell, which names it on hover and gives a page something to click.
    pub fn hotspots(&self, cells: &[Vec<Option<f64>>]) -> String {
        let ((left, top), (width, height)) = (self.corner, self.cell);
        let spots = html! {
            @for (row, (name, cells)) in (0u32..).zip(self.rows.iter().zip(cells)) {
                @for (column, (other, cell)) in (0u32..).zip(self.columns.iter().zip(cells)) {
                    @if let Some(value) = cell {
                        rect x=(left + column * width) y=(top + row * height) width=(width) height=(height)
                            fill-opacity="0" data-row=(row) data-column=(column) {
                            title { (label(name)) " / " (label(other)) ": " (self.chart.style.write(*value)) }
                        }
                    }
                }
            }
        };
        spots.into_string()
    }

    pub fn draw(&self, area: &Area, cells: &[Vec<Option<f64>>], centre: Option<f64>) -> Drawn {
        let [left, top, width, height] =
            [self.corner.0, self.corner.1, self.cell.0, self.cell.1].map(|it| it as i32);
        let values = span(cells.iter().flatten().flatten().map(|&it| self.chart.scaled(it)));
        let reach = centre.map(|centre| (values.end - centre).max(centre - values.start));
        let range =
            centre.zip(reach).map_or(values, |(centre, reach)| centre - reach..centre + reach);
        // From -1 to 1 around a centre, else from 0 to 1.
        let depth = |value: f64| {
            let zero = centre.unwrap_or(range.start);
            (value - zero) / (range.end - zero)
        };
        let shade = |value: f64| {
            // In whole percent, since the last digits of a logarithm differ between platforms.
            let opacity = (5.0 + 90.0 * depth(value).abs()).round() / 100.0;
            colour(usize::from(depth(value) < 0.0)).mix(opacity).filled()
        };

        area.draw_text(&label(&self.chart.x_label), &font(HPos::Left), (left, 10))?;
        area.draw_text(&label(&self.chart.y_label), &font(HPos::Right), (left - 8, top - 12))?;
        for (x, text) in (0..).map(|column| left + column * width + width / 2).zip(self.columns) {
            match room_for(self.columns) > self.cell.0 + 12 {
                true => area.draw_text(
                    &label(text),
                    &font(HPos::Left).transform(FontTransform::Rotate270),
                    (x, top - 6),
                ),
                false => area.draw_text(&label(text), &font(HPos::Center), (x, top - 12)),
            }?;
        }
        for ((y, text), cells) in (0..).map(|row| top + row * height).zip(self.rows).zip(cells) {
            area.draw_text(&label(text), &font(HPos::Right), (left - 8, y + height / 2))?;
            for (x, cell) in (0..).map(|column| left + column * width).zip(cells) {
                let Some(value) = *cell else { continue };
                let place = self.chart.scaled(value);
                area.draw(&Rectangle::new(
                    [(x, y), (x + width - 1, y + height - 1)],
                    shade(place),
                ))?;
                if width >= 44 {
                    let style = font(HPos::Center).color(if depth(place).abs() > 0.7 {
                        &WHITE
                    } else {
                        &INK
                    });
                    // Whole percents fit a cell best, unless they would make a rare thing read as never.
                    let is_brief =
                        self.chart.style == Style::Percent && (0.01..=0.99).contains(&value.abs());
                    let text = self.chart.tick(if is_brief {
                        (value * 100.0).round() / 100.0
                    } else {
                        value
                    });
                    area.draw_text(&text, &style, (x + width / 2, y + height / 2))?;
                }
            }
        }

        let (key_left, key_top) = (left + 60, self.size.1 as i32 - 26);
        for step in 0..=20 {
            let (x, value) = (
                key_left + step * 10,
                range.start + (range.end - range.start) * f64::from(step) / 20.0,
            );
            area.draw(&Rectangle::new([(x, key_top), (x + 10, key_top + 14)], shade(value)))?;
        }
        area.draw_text(
            &self.chart.tick_at(range.start),
            &font(HPos::Right),
            (key_left - 6, key_top + 7),
        )?;
        area.draw_text(
            &self.chart.tick_at(range.end),
            &font(HPos::Left),
            (key_left + 216, key_top + 7),
        )
    }
}
