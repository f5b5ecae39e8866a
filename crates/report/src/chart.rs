//! Charts as data.

use serde::Serialize;
use warmath::lab::Estimate;

use crate::Style;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    /// How the measured figure is written.
    pub style: Style,
    /// Equal steps of the measured figure are equal ratios. It is above 0, in lines or a heat map.
    pub is_logarithmic: bool,
    /// What the colours of bars mean, in the palette's order.
    pub key: Vec<String>,
    /// The scale of bars reaches at least this far, so that two charts can share one.
    pub reach: f64,
    pub plot: Plot,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Plot {
    /// Horizontal bars with their intervals, and perhaps a line to compare them with.
    Bars { bars: Vec<Bar>, mark: Option<f64> },
    /// Curves in the bands of their intervals.
    Lines { series: Vec<Series>, mark: Option<f64> },
    /// Columns of one `width`, each starting at its x.
    Histogram { series: Vec<Series>, width: f64 },
    /// Cells by row, coloured by their distance from `centre`, or else by size.
    Heat {
        rows: Vec<String>,
        columns: Vec<String>,
        cells: Vec<Vec<Option<f64>>>,
        centre: Option<f64>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bar {
    pub label: String,
    pub value: Estimate,
    /// An index into the palette, such as a side's; grey if there is none.
    pub colour: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, Estimate)>,
}

impl Chart {
    pub(crate) fn new(title: impl Into<String>, style: Style, plot: Plot) -> Self {
        let (x_label, y_label, is_logarithmic, key, reach) = Default::default();
        Self { title: title.into(), x_label, y_label, style, is_logarithmic, key, reach, plot }
    }

    pub(crate) fn logarithmic(self) -> Self {
        Self { is_logarithmic: true, ..self }
    }

    /// Names the bars' colours, unless all of them are grey.
    pub(crate) fn keyed(self, key: &[&str]) -> Self {
        let has_colour = matches!(&self.plot, Plot::Bars { bars, .. } if bars.iter().any(|it| it.colour.is_some()));
        Self { key: key.iter().filter(|_| has_colour).map(|&it| it.into()).collect(), ..self }
    }

    pub(crate) fn axes(self, x: impl Into<String>, y: impl Into<String>) -> Self {
        Self { x_label: x.into(), y_label: y.into(), ..self }
    }
}

impl Bar {
    pub(crate) fn new(label: impl Into<String>, value: Estimate, colour: Option<usize>) -> Self {
        Self { label: label.into(), value, colour }
    }
}
