//! What a chart draws, worked out apart from any canvas.

mod color_stops;
mod figure;
mod lanes;
mod plot;
mod scale;
mod thinning;

pub use color_stops::color_stops;
pub use figure::{Figure, Line};
pub use lanes::{Lanes, Stretch};
pub use plot::{Plot, Point};
pub use scale::{Scale, Tick, drawable_span, fraction};
