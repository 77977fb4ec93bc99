//! The part of uPlot's options that is plain data.

use gloo::utils::window;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use web_sys::HtmlElement;

use super::Look;
use crate::model::Threshold;

/// Charts with more lines than this have no fill, which would only muddy them.
const MAX_FILLED: usize = 4;
const DAY: u64 = 86_400_000;

/// Resolves the theme's CSS, which a canvas cannot, by trying it on an element.
struct Palette<'a> {
    probe: &'a HtmlElement,
    known: IndexMap<String, String>,
}

impl Palette<'_> {
    fn computed(&self, property: &str) -> String {
        let style = window().get_computed_style(self.probe).ok().flatten();
        style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
    }

    /// As `rgb(r, g, b)`.
    fn paint(&mut self, css: &str) -> String {
        if !self.known.contains_key(css) {
            _ = self.probe.style().set_property("color", css);
            self.known.insert(css.into(), self.computed("color"));
        }
        self.known[css].clone()
    }
}

/// Each is drawn as a level line after the data.
pub fn levels(look: &Look) -> impl Iterator<Item = &Threshold> {
    look.style.thresholds.iter().filter(|threshold| threshold.from.is_finite())
}

pub fn build(host: &HtmlElement, look: &Look) -> Json {
    let mut palette = Palette { probe: host, known: IndexMap::new() };
    let count = look.colors.len();
    let colors: Vec<String> = look.colors.iter().map(|color| palette.paint(&color.css())).collect();
    let lines = colors.iter().map(|color| {
        let opacity = if look.stacked { Some(0.35) } else { (count <= MAX_FILLED).then_some(0.09) };
        let fill = opacity.map(|opacity| color.replace(')', &format!(", {opacity})")));
        let points = json!({ "show": false, "size": 5, "width": 0, "fill": color });
        json!({ "stroke": color, "fill": fill, "width": if count <= MAX_FILLED { 2 } else { 1 }, "points": points })
    });
    let levels = levels(look).map(|threshold| {
        json!({ "stroke": palette.paint(&threshold.color.css()), "dash": [5, 5], "auto": false, "points": { "show": false } })
    });
    let series: Vec<Json> = [json!({})].into_iter().chain(lines).chain(levels).collect();
    let bands: Vec<Json> = (2..=count)
        .filter(|_| look.stacked)
        .map(|line| json!({ "series": [line, line - 1] }))
        .collect();
    let axis = json!({
        "stroke": palette.paint("var(--muted)"),
        "font": format!("11px {}", palette.computed("font-family")),
        "grid": { "stroke": palette.paint("var(--grid)"), "width": 1 },
        "ticks": { "show": false },
        "gap": 6,
    });
    let (mut time_axis, mut value_axis) = (axis.clone(), axis);
    time_axis["size"] = 22.into();
    time_axis["space"] = 80.into();
    time_axis["values"] = time_labels();
    value_axis["space"] = 26.into();
    if look.style.unit.as_ref().is_some_and(|unit| unit.is_binary()) {
        value_axis["incrs"] = (-10..63).map(|power| 2_f64.powi(power)).collect();
    }
    let min = look.style.min.or(look.stacked.then_some(0.0));
    let value_scale = match (min, look.style.max) {
        (None, None) => json!({}),
        (min, max) => json!({ "range": [min, max] }),
    };
    json!({
        "width": host.client_width(),
        "height": host.client_height(),
        "ms": 1,
        "padding": [8, 12, 0, 0],
        "legend": { "show": false },
        "cursor": {
            "y": false,
            "points": { "show": false },
            "drag": { "x": false, "y": false },
            "sync": { "key": "lookout", "scales": ["x", null] },
        },
        "scales": { "x": {}, "y": value_scale },
        "axes": [time_axis, value_axis],
        "series": series,
        "bands": bands,
        "hooks": {},
    })
}

/// The label for each distance between ticks.
fn time_labels() -> Json {
    let steps = [
        (365 * DAY, "{YYYY}"),
        (28 * DAY, "{MMM} {YYYY}"),
        (DAY, "{D} {MMM}"),
        (3_600_000, "{D} {MMM} {HH}:{mm}"),
        (60_000, "{HH}:{mm}"),
        (1_000, "{HH}:{mm}:{ss}"),
        (1, "{mm}:{ss}.{fff}"),
    ];
    steps
        .iter()
        .map(|(step, label)| json!([step, label, null, null, null, null, null, null, 1]))
        .collect()
}
