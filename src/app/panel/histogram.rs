//! How many samples lie in each bucket, as bars.

use std::rc::Rc;

use lookout_dashboard::Content;
use lookout_data::{Style, Unit};
use yew::prelude::*;

use super::{bar_chart, view_props::ViewProps};
use crate::app::same::Same;

pub fn view(props: &ViewProps) -> Html {
    // The unit, the ends and the thresholds are those of the samples, and not of their counts.
    let of_counts = |Style { title, color, stack, in_chart, in_legend, .. }: Style| Style {
        unit: Some(Unit::named("short")),
        title,
        color,
        stack,
        in_chart,
        in_legend,
        ..Style::default()
    };
    let mut content = Content::clone(&props.content);
    for style in content.styles_mut() {
        *style = of_counts(std::mem::take(style));
    }
    let bars =
        bar_chart::view(&ViewProps { content: Same::from(&Rc::new(content)), ..props.clone() });
    html! { <div class="histogram">{ bars }</div> }
}
