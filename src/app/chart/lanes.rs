//! Paints lanes into a chart's plotting area.

use gloo::utils::window;
use lookout_data::{Lanes, Stretch};
use web_sys::CanvasRenderingContext2d;

use super::palette::Palette;

const FONT_PIXELS: f64 = 11.0;

/// The plotting area in the canvas's pixels, and the time that it spans.
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
    pub span: (f64, f64),
}

pub fn paint(canvas: &CanvasRenderingContext2d, area: &Area, lanes: &Lanes, palette: &Palette) {
    let colors: Vec<String> = lanes
        .states
        .iter()
        .map(|(text, color)| {
            palette.paint(&if text.is_empty() { color.clone() } else { color.legible() })
        })
        .collect();
    let (font, ink) = (FONT_PIXELS * window().device_pixel_ratio(), palette.named("surface"));
    let height = area.height / lanes.names.len() as f64;
    let is_labelled = lanes.states.iter().any(|(text, _)| !text.is_empty());
    let margin = if is_labelled { (height * 0.08).round() } else { 0.0 };
    let x = |time: f64| {
        let fraction = (time - area.span.0) / (area.span.1 - area.span.0);
        (area.left + area.width * fraction.clamp(0.0, 1.0)).round()
    };
    let y = |lane: usize| (area.top + area.height - height * lane as f64).round();

    canvas.save();
    canvas.set_font(&palette.font(font));
    canvas.set_text_align("left");
    canvas.set_text_baseline("middle");
    for &Stretch { lane, from, to, state } in &lanes.stretches {
        if to < area.span.0 || from > area.span.1 {
            continue;
        }
        let (left, top) = (x(from), y(lane + 1) + margin);
        // However short a state was, it shows.
        let (width, height) = ((x(to) - left).max(1.0), y(lane) - margin - top);
        canvas.set_fill_style_str(&colors[state]);
        canvas.fill_rect(left, top, width, height);
        let text = &lanes.states[state].0;
        if is_labelled && height > font && width > (text.chars().count() as f64 * 0.62 + 1.0) * font
        {
            canvas.set_fill_style_str(&ink);
            _ = canvas.fill_text(text, left + font / 2.0, top + height / 2.0);
        }
    }
    canvas.restore();
}
