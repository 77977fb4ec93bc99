//! A picture's samples, as uPlot takes them.

use js_sys::{Array, Float64Array};
use lookout_data::{Draw, Line, Plot, Point, Scale};
use wasm_bindgen::JsValue;

use super::{options::has_points, picture::Picture};
use crate::app::same::Same;

/// What is being shown, and over what time.
pub struct Drawing {
    pub picture: Same<Picture>,
    pub span: (f64, f64),
    /// The chart's width on the device.
    pixels: f64,
    /// Set where the picture has more samples than the chart has pixels for.
    thinned: Option<Plot>,
}

impl Drawing {
    pub fn new(picture: &Same<Picture>, span: Option<(f64, f64)>, pixels: f64) -> Self {
        let (figure, span) = (&picture.figure, picture.span_shown(span));
        let marks_each =
            |line: &Line| has_points(&line.style) || line.style.draw == Some(Draw::Bars);
        let may_thin = !figure.lines.is_empty() && !figure.lines.iter().any(marks_each);
        let thinned = may_thin.then(|| figure.plot.thinned(span, pixels)).flatten();
        Self { picture: picture.clone(), span, pixels, thinned }
    }

    fn plot(&self) -> &Plot {
        self.thinned.as_ref().unwrap_or(&self.picture.figure.plot)
    }

    /// The times, then each line, then a level line at each of these heights.
    pub fn columns(&self, scales: &[Scale], levels: &[f64]) -> Array {
        let times = &self.plot().times;
        let numbers = |numbers: &[f64]| JsValue::from(Float64Array::from(numbers));
        let lines = self.picture.figure.lines.iter().enumerate();
        let lines = lines.map(|(index, line)| self.column(index, &scales[line.axis]));
        let levels = levels.iter().map(|height| numbers(&vec![*height; times.len()]));
        [numbers(times)].into_iter().chain(lines).chain(levels).collect()
    }

    /// uPlot breaks a line at `null` and draws through `undefined`. A typed array can hold neither,
    /// and is quicker where neither is needed.
    fn column(&self, index: usize, scale: &Scale) -> JsValue {
        let line = &*self.plot().lines[index];
        let numbers = Float64Array::from(scale.heights(line).as_slice());
        if self.picture.figure.is_unbroken(index) {
            return numbers.into();
        }
        let column = Array::from(&numbers);
        for (index, point) in (0..).zip(line).filter(|(_, point)| !point.is_finite()) {
            let is_gap = Point::from(*point) == Point::Gap;
            column.set(index, if is_gap { JsValue::NULL } else { JsValue::UNDEFINED });
        }
        column.into()
    }

    /// Samples between two gaps that lie within a pixel or so have no line to show them.
    pub fn lone_points(&self, line: usize) -> JsValue {
        let (figure, plot) = (&self.picture.figure, self.plot());
        let is_series = figure.lines.get(line).is_some_and(|line| !line.is_floor);
        let narrow = 2.0 * (self.span.1 - self.span.0) / self.pixels.max(1.0);
        let is_brief = plot
            .times
            .first()
            .zip(plot.times.last())
            .is_some_and(|(first, last)| last - first < narrow);
        let may_have_one = is_series && (is_brief || !figure.is_unbroken(line));
        let lone =
            if may_have_one { plot.extremes_of_short_runs(line, narrow) } else { Vec::new() };
        if lone.is_empty() {
            JsValue::NULL
        } else {
            lone.into_iter().map(JsValue::from).collect::<Array>().into()
        }
    }
}
