//! A dashboard's annotations, as elements over a chart's plotting area.

use std::rc::Rc;

use lookout_dashboard::Zone;
use lookout_data::Color;
use lookout_sources::Annotation;
use yew::prelude::*;

use crate::app::time::time_in;

/// More would hide the chart.
const MAX_MARKS: usize = 200;
const MAX_DESCRIBED: usize = 5;
/// The pointer is on a mark within this share of the chart's width.
const REACH: f64 = 0.015;

/// A context.
#[derive(Clone, Default, PartialEq)]
pub struct Annotations(pub Rc<Vec<(Color, Annotation)>>);

impl Annotations {
    fn within(&self, (start, end): (f64, f64)) -> impl Iterator<Item = &(Color, Annotation)> {
        self.0.iter().filter(move |(_, event)| event.to >= start && event.from <= end)
    }

    pub(super) fn marks(&self, span @ (start, end): (f64, f64), zone: Zone) -> Html {
        let percent = |time: f64| ((time - start) / (end - start)).clamp(0.0, 1.0) * 100.0;
        let marks = self.within(span).take(MAX_MARKS).map(|(color, Annotation { from, to, text })| {
            let style = format!("--tone:{};left:{:.3}%;width:{:.3}%", color.css(), percent(*from), percent(*to) - percent(*from));
            html! { <span data-annotation={text.clone()} data-span={(to > from).then_some("")} title={format!("{} {text}", time_in(zone, *from as i64))} ~style={style} /> }
        });
        let left_out = self.within(span).skip(MAX_MARKS).count();
        html! {
            <>
                <>{ for marks }</>
                if left_out > 0 {
                    <span class="chip warning left-out">{ format!("{left_out} more marks; zoom in") }</span>
                }
            </>
        }
    }

    /// For the tooltip: those near the pointer, which is at `time`.
    pub(super) fn near(&self, time: f64, (start, end): (f64, f64)) -> Html {
        let reach = (end - start) * REACH;
        let line = |(color, event): &(Color, Annotation)| html! { <p class="event" ~style={format!("--tone:{}", color.css())}>{ &event.text }</p> };
        self.within((time - reach, time + reach)).take(MAX_DESCRIBED).map(line).collect()
    }
}
