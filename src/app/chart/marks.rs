//! Paints marks over a chart's plotting area.

use gloo::utils::window;
use web_sys::CanvasRenderingContext2d;

use super::{lanes::Area, palette::Palette, picture::Mark};

const FONT_PIXELS: f64 = 11.0;
const PIXELS_PER_CHARACTER: f64 = 6.5;

pub fn paint(canvas: &CanvasRenderingContext2d, area: &Area, marks: &[Mark], palette: &Palette) {
    let (ratio, (start, end)) = (window().device_pixel_ratio(), area.span);
    let pixel =
        |time: f64| area.left + area.width * ((time - start) / (end - start)).clamp(0.0, 1.0);
    let mut free_from = area.left;
    for Mark { from, to, label } in marks.iter().filter(|mark| mark.to >= start && mark.from <= end)
    {
        canvas.save();
        canvas.set_fill_style_str(&palette.named("orange"));
        canvas.fill_rect(pixel(*to) - ratio, area.top, ratio, area.height);
        // To the left, since a new mark comes in at the right edge.
        let (right, width) =
            (pixel(*to) - 4.0 * ratio, label.len() as f64 * PIXELS_PER_CHARACTER * ratio);
        if right - width >= free_from {
            canvas.set_font(&palette.font(FONT_PIXELS * ratio));
            canvas.set_text_align("right");
            canvas.set_text_baseline("top");
            _ = canvas.fill_text(label, right, area.top);
        }
        free_from = right;
        canvas.set_global_alpha(0.15);
        canvas.fill_rect(pixel(*from), area.top, pixel(*to) - pixel(*from), area.height);
        canvas.restore();
    }
}

/// Each is a time, and a height from 0 to 1. One that is off the scale stays at its edge.
pub fn paint_exemplars(
    canvas: &CanvasRenderingContext2d,
    area: &Area,
    places: impl Iterator<Item = (f64, f64)>,
    palette: &Palette,
) {
    let (radius, (start, end)) = (3.5 * window().device_pixel_ratio(), area.span);
    canvas.save();
    canvas.set_fill_style_str(&palette.named("pink"));
    canvas.set_stroke_style_str(&palette.named("surface"));
    for (time, height) in places.filter(|(time, _)| (start..=end).contains(time)) {
        let x = area.left + area.width * (time - start) / (end - start);
        let y = area.top + area.height * (1.0 - height.clamp(0.0, 1.0));
        canvas.begin_path();
        for (right, down) in [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)] {
            canvas.line_to(x + right * radius, y + down * radius);
        }
        canvas.close_path();
        canvas.stroke();
        canvas.fill();
    }
    canvas.restore();
}
