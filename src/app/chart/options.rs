//! uPlot's options: the fixed ones from `options.json`, and those that follow from a chart's look.

use js_sys::{Array, JSON, Object, Reflect};
use lookout_data::{Axis, Draw, Line, Style, Threshold};
use serde_json::Value as Json;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::{palette::Palette, picture::Look};

/// Charts with more lines than this have no fill, which would only muddy them.
const MAX_FILLED: usize = 4;

#[wasm_bindgen(js_namespace = ["uPlot", "paths"])]
extern "C" {
    fn bars(options: JsValue) -> JsValue;
    fn spline() -> JsValue;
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
        // As one text: hundreds of lines would take thousands of calls into JavaScript.
        let strokes = look.lines.iter().map(|line| stroke(line, look, palette));
        let strokes = ["{}".into()].into_iter().chain(strokes).collect::<Vec<String>>().join(",");
        let (series, bands): (Array, _) =
            (Self::parse(&format!("[{strokes}]")).0.unchecked_into(), Array::new());
        for (index, line) in look.lines.iter().enumerate() {
            let set_paths = |paths| Self(series.get(index as u32 + 1)).set("paths", paths);
            match line.style.draw {
                Some(Draw::Bars) => set_paths(bars(Self::parse(r#"{"size":[0.75,80]}"#).0)),
                Some(Draw::Steps) => set_paths(stepped(Self::parse(r#"{"align":1}"#).0)),
                Some(Draw::StepsBefore) => set_paths(stepped(Self::parse(r#"{"align":-1}"#).0)),
                Some(Draw::Smooth) => set_paths(spline()),
                _ => {}
            }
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
            // A threshold that ends a warning has the colour of what lies below it.
            let below = look.axes[axis].threshold(threshold.from.next_down());
            let shown = below.filter(|_| threshold.color.is_transparent()).unwrap_or(threshold);
            level.set("stroke", palette.paint(&shown.color).into());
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

    /// `filter` says which points to mark in each line that does not mark all.
    pub fn filter_points(&self, look: &Look, filter: &JsValue) {
        let [series, points, key] = ["series", "points", "filter"].map(JsValue::from);
        let series: Array = Reflect::get(&self.0, &series).unwrap_or_default().unchecked_into();
        // A lone bar needs no point to show it.
        let may_hide = |style: &Style| !has_points(style) && style.draw != Some(Draw::Bars);
        for (index, _) in (1..).zip(&look.lines).filter(|(_, line)| may_hide(&line.style)) {
            _ = Reflect::get(&series.get(index), &points)
                .and_then(|points| Reflect::set(&points, &key, filter));
        }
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

/// Of the area below a line, in percent.
pub fn opacity(style: &Style, look: &Look) -> u8 {
    match (style.draw, style.fill) {
        (Some(Draw::Points), _) => 0,
        (_, Some(percent)) => percent,
        (Some(Draw::Bars), None) => 70,
        _ if style.stack == Some(true) || style.fill_to.is_some() => 35,
        _ => 9 * u8::from(look.has_series_up_to(MAX_FILLED)),
    }
}

pub fn translucent(color: &str, percent: u8) -> String {
    format!("color-mix(in srgb, {color} {percent}%, transparent)")
}

/// The colour of the area below a line, if it has one.
pub fn fill(Line { color, style, .. }: &Line, look: &Look, palette: &Palette) -> Option<String> {
    let opacity = opacity(style, look);
    (opacity > 0).then(|| translucent(&palette.paint(&color.legible()), opacity))
}

fn stroke(line: &Line, look: &Look, palette: &Palette) -> String {
    let (Line { color, style, axis, .. }, is_few) = (line, look.has_series_up_to(MAX_FILLED));
    let (color, draw) = (palette.paint(&color.legible()), style.draw.unwrap_or(Draw::Lines));
    let width = match draw {
        Draw::Points => 0,
        _ => style.line_width.unwrap_or(if is_few && draw != Draw::Bars { 2 } else { 1 }),
    };
    let (fill, size) = (fill(line, look, palette), style.point_size.unwrap_or(5).max(2));
    let (color, fill) = (Json::from(color), Json::from(fill));
    let (scale, points) = (scale(*axis), has_points(style));
    let dash = if style.dashed == Some(true) { r#""dash":[8,6],"# } else { "" };
    format!(
        r#"{{{dash}"scale":"{scale}","width":{width},"stroke":{color},"fill":{fill},
        "points":{{"size":{size},"width":0,"show":{points},"fill":{color}}}}}"#
    )
}

pub fn has_points(style: &Style) -> bool {
    style.points == Some(true) || style.draw == Some(Draw::Points)
}
