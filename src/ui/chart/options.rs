//! uPlot's options: the fixed ones from `options.json`, and those that follow from a chart's look.

use js_sys::{Array, JSON, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::{Look, palette::Palette};
use crate::model::{Axis, Draw, Line, Style, Threshold};

/// Charts with more lines than this have no fill, which would only muddy them.
const MAX_FILLED: usize = 4;

#[wasm_bindgen(js_namespace = ["uPlot", "paths"])]
extern "C" {
    fn bars(options: JsValue) -> JsValue;
    fn stepped(options: JsValue) -> JsValue;
}

pub struct Options(pub JsValue);

impl Options {
    pub fn parse(json: &str) -> Self {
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

    pub fn of(host: &HtmlElement, look: &Look, palette: &Palette) -> Self {
        let options = Self::parse(include_str!("options.json")).sized(host);
        let (series, bands) = (Array::of1(&Object::new()), Array::new());
        for (index, line) in look.lines.iter().enumerate() {
            series.push(&stroke(line, look.lines.len() <= MAX_FILLED, palette).0);
            if let Some(below) = line.below {
                let direction = if line.style.negative == Some(true) { 1 } else { -1 };
                let band =
                    format!(r#"{{"series":[{},{}],"dir":{direction}}}"#, index + 1, below + 1);
                bands.push(&Self::parse(&band).0);
            }
        }
        for (axis, threshold) in levels(look) {
            let level = Self::parse(r#"{"dash":[5,5],"auto":false,"points":{"show":false}}"#);
            level.set("scale", scale(axis).into());
            level.set("stroke", palette.paint(&threshold.color).into());
            series.push(&level.0);
        }
        for (index, style) in look.axes.iter().enumerate() {
            options.add_axis(index, style);
        }
        if !look.lanes.is_empty() {
            series.push(&Self::parse(r#"{"scale":"y0","width":0,"points":{"show":false}}"#).0);
            let axis = r#"{"scale":"y0","space":15,"incrs":[1,2,5,10,20,50,100,200,500],
                "gap":6,"ticks":{"show":false},"grid":{"show":false}}"#;
            options.set("axes.1", Self::parse(axis).0);
            options.set(
                "scales.y0.range",
                pair(Some(-0.5), Some(look.lanes.len() as f64 - 0.5)).into(),
            );
        }
        let font = JsValue::from(palette.font(11.0));
        for axis in 0..=look.axes.len().max(1) {
            let set = |key: &str, value: JsValue| options.set(&format!("axes.{axis}.{key}"), value);
            set("stroke", palette.named("muted").into());
            set("grid.stroke", palette.named("grid").into());
            set("font", font.clone());
            set("labelFont", font.clone());
        }
        options.set("series", series.into());
        options.set("bands", bands.into());
        options
    }

    fn add_axis(&self, index: usize, style: &Style) {
        let axis =
            Self::parse(r#"{"gap":6,"labelSize":16,"ticks":{"show":false},"grid":{"width":1}}"#);
        axis.set("scale", scale(index).into());
        axis.set("show", (style.axis != Some(Axis::Hidden)).into());
        axis.set("side", if style.axis == Some(Axis::Right) { 1 } else { 3 }.into());
        axis.set("grid.show", (index == 0).into());
        axis.set("label", style.axis_label.as_deref().into());
        self.set(&format!("axes.{}", index + 1), axis.0);
    }
}

fn scale(axis: usize) -> String {
    format!("y{axis}")
}

pub fn pair(first: Option<f64>, second: Option<f64>) -> Array {
    let end = |end: Option<f64>| end.map_or(JsValue::NULL, JsValue::from);
    Array::of2(&end(first), &end(second))
}

/// Each is drawn as a level line after the data, on the axis of this index.
pub fn levels(look: &Look) -> impl Iterator<Item = (usize, &Threshold)> {
    let axes =
        look.axes.iter().enumerate().filter(|(_, style)| style.threshold_lines != Some(false));
    let levels = axes.flat_map(|(axis, style)| style.steps().iter().map(move |step| (axis, step)));
    levels.filter(|(_, threshold)| threshold.from.is_finite())
}

fn stroke(Line { color, style, axis, .. }: &Line, is_few: bool, palette: &Palette) -> Options {
    let (color, draw) = (palette.paint(color), style.draw.unwrap_or(Draw::Lines));
    let opacity = match (draw, style.fill) {
        (Draw::Points, _) => 0,
        (_, Some(percent)) => percent,
        (Draw::Bars, None) => 70,
        _ if style.stack == Some(true) => 35,
        _ => 9 * u8::from(is_few),
    };
    let width = match draw {
        Draw::Points => 0,
        _ => style.line_width.unwrap_or(if is_few && draw != Draw::Bars { 2 } else { 1 }),
    };
    let line = Options::parse(r#"{"points":{"size":5,"width":0}}"#);
    line.set("scale", scale(*axis).into());
    line.set("width", width.into());
    line.set(
        "fill",
        (opacity > 0)
            .then(|| format!("color-mix(in srgb, {color} {opacity}%, transparent)"))
            .into(),
    );
    line.set("points.show", has_points(style).into());
    line.set("points.fill", (&color).into());
    line.set("stroke", color.into());
    if style.dashed == Some(true) {
        line.set("dash", pair(Some(8.0), Some(6.0)).into());
    }
    match draw {
        Draw::Bars => line.set("paths", bars(Options::parse(r#"{"size":[0.75,80]}"#).0)),
        Draw::Steps => line.set("paths", stepped(Options::parse(r#"{"align":1}"#).0)),
        Draw::Lines | Draw::Points => {}
    }
    line
}

pub fn has_points(style: &Style) -> bool {
    style.points == Some(true) || style.draw == Some(Draw::Points)
}
