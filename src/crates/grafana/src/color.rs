//! Grafana's colours as Lookout's.

use lookout_data::Color;
use serde_json::Value as Json;

use crate::{
    json::Paths,
    rule::{Findings, Read, translate},
};

pub const COLOR: Read = Read::With(color);

const NAMED: &str = "transparent=#00000000 white=#ffffff black=#000000 grey=gray \
    darkred=dark-red darkgreen=dark-green darkblue=dark-blue darkorange=dark-orange \
    lightgreen=light-green lightblue=light-blue gold=yellow cyan=teal magenta=pink";
/// The stops of each `continuous-` scheme.
const GRADIENTS: &str = "GrYlRd=green,yellow,red RdYlGr=red,yellow,green BlYlRd=blue,yellow,red \
    YlRd=yellow,red BlPu=blue,purple YlBl=yellow,blue blues=light-blue,dark-blue \
    reds=light-red,dark-red greens=light-green,dark-green purples=light-purple,dark-purple \
    viridis=purple,teal,yellow cividis=dark-blue,gray,yellow *=purple,red,yellow";

pub fn color(written: &Json, findings: &mut Findings) -> Json {
    let name = written.text("").trim().to_ascii_lowercase();
    let name = name.trim_start_matches("semi-").trim_start_matches("super-");
    let own = from_rgb(name).unwrap_or_else(|| translate(NAMED, name).unwrap_or(name).into());
    if Color::try_from(own.clone()).is_ok() {
        return own.into();
    }
    if !own.is_empty() {
        findings.lose("colour", &own);
    }
    Json::Null
}

/// `rgb(1, 2, 3)` or `rgba(1, 2, 3, 0.5)`.
fn from_rgb(written: &str) -> Option<String> {
    let (_, parts) = written.strip_prefix("rgb")?.strip_suffix(')')?.split_once('(')?;
    let mut hex = String::from("#");
    for (part, scale) in parts.split(',').zip([1.0, 1.0, 1.0, 255.0]) {
        hex += &format!("{:02x}", (part.trim().parse::<f64>().ok()? * scale).round() as u8);
    }
    Some(hex)
}

/// A field's `color`, which has a mode.
pub fn scheme(written: &Json, style: &mut Json, findings: &mut Findings) {
    let mode = written.text("mode");
    let by = match mode.strip_prefix("continuous-") {
        Some(scheme) => {
            for stop in translate(GRADIENTS, scheme).unwrap_or_default().split(',') {
                style.push("gradient", stop.into());
            }
            "gradient"
        }
        None if matches!(mode, "fixed" | "shades") => {
            style.put("color", color(written.at("fixedColor"), findings));
            "fixed"
        }
        None if mode == "thresholds" => mode,
        None if mode.is_empty() => return,
        None if mode.starts_with("palette-") => "series",
        None => return findings.lose("colour mode", mode),
    };
    style.set("color_by", by);
}
