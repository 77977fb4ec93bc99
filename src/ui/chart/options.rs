//! uPlot's options: the fixed ones from `options.json`, and those that follow from a chart's look.

use gloo::utils::window;
use js_sys::{Array, JSON, Object, Reflect};
use wasm_bindgen::JsValue;
use web_sys::HtmlElement;

use super::Look;
use crate::model::{Map, Threshold};

/// Charts with more lines than this have no fill, which would only muddy them.
const MAX_FILLED: usize = 4;

pub struct Options(pub JsValue);

impl Options {
    fn parse(json: &str) -> Self {
        Self(JSON::parse(json).unwrap_or_default())
    }

    pub fn size_of(host: &HtmlElement) -> Self {
        Self::parse("{}").sized(host)
    }

    fn sized(self, host: &HtmlElement) -> Self {
        self.set("width", host.client_width().into());
        self.set("height", host.client_height().into());
        self
    }

    /// Sets a value at a path such as `axes.1.size`, making objects on the way as needed.
    pub fn set(&self, path: &str, value: JsValue) {
        let Some((step, rest)) = path.split_once('.') else {
            _ = Reflect::set(&self.0, &path.into(), &value);
            return;
        };
        let child = Reflect::get(&self.0, &step.into()).ok().filter(JsValue::is_object);
        let child = Self(child.unwrap_or_else(|| Object::new().into()));
        child.set(rest, value);
        self.set(step, child.0);
    }

    pub fn of(host: &HtmlElement, look: &Look) -> Self {
        let options = Self::parse(include_str!("options.json")).sized(host);
        let mut palette = Palette { probe: host, known: Map::default() };
        for axis in ["axes.0", "axes.1"] {
            let set = |key: &str, css: String| options.set(&format!("{axis}.{key}"), css.into());
            set("stroke", palette.paint("var(--muted)"));
            set("grid.stroke", palette.paint("var(--grid)"));
            set("font", format!("11px {}", computed(host, "font-family")));
        }
        if look.style.unit.as_ref().is_some_and(|unit| unit.is_binary()) {
            options.set(
                "axes.1.incrs",
                (-10..63).map(|power| JsValue::from(2_f64.powi(power))).collect::<Array>().into(),
            );
        }
        let (min, max) = (look.style.min.or(look.stacked.then_some(0.0)), look.style.max);
        if min.or(max).is_some() {
            let end = |end: Option<f64>| end.map_or(JsValue::NULL, JsValue::from);
            options.set("scales.y.range", Array::of2(&end(min), &end(max)).into());
        }
        options.set("series", series(look, &mut palette).into());
        if look.stacked {
            let band = |line| Self::parse(&format!(r#"{{"series":[{line},{}]}}"#, line - 1)).0;
            options.set("bands", (2..=look.colors.len()).map(band).collect::<Array>().into());
        }
        options
    }
}

/// Each is drawn as a level line after the data.
pub fn levels(look: &Look) -> impl Iterator<Item = &Threshold> {
    look.style.thresholds.iter().filter(|threshold| threshold.from.is_finite())
}

fn series(look: &Look, palette: &mut Palette) -> Array {
    let is_few = look.colors.len() <= MAX_FILLED;
    let opacity = if look.stacked { Some(", 0.35)") } else { is_few.then_some(", 0.09)") };
    let series = Array::of1(&Object::new());
    for color in &look.colors {
        let color = palette.paint(&color.css());
        let line = Options::parse(r#"{"points":{"show":false,"size":5,"width":0}}"#);
        line.set("width", if is_few { 2 } else { 1 }.into());
        line.set("fill", opacity.map(|opacity| color.replace(')', opacity)).into());
        line.set("points.fill", (&color).into());
        line.set("stroke", color.into());
        series.push(&line.0);
    }
    for threshold in levels(look) {
        let level = Options::parse(r#"{"dash":[5,5],"auto":false,"points":{"show":false}}"#);
        level.set("stroke", palette.paint(&threshold.color.css()).into());
        series.push(&level.0);
    }
    series
}

/// Resolves the theme's colours, which a canvas cannot, by trying them on an element.
struct Palette<'a> {
    probe: &'a HtmlElement,
    known: Map<String, String>,
}

impl Palette<'_> {
    /// As `rgb(r, g, b)`.
    fn paint(&mut self, css: &str) -> String {
        let resolve = || {
            _ = self.probe.style().set_property("color", css);
            computed(self.probe, "color")
        };
        self.known.get_or_insert_with(css.into(), resolve).clone()
    }
}

fn computed(element: &HtmlElement, property: &str) -> String {
    let style = window().get_computed_style(element).ok().flatten();
    style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
}
