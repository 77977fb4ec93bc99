//! A value in large type.

use lookout_dashboard::{Caption, Orientation, Readout};
use lookout_data::{Duration, Frame, Millis, Paint, Style, Unit};
use yew::prelude::*;

use super::{
    readout::{ReadoutView, readouts},
    sparkline::sparkline,
    view_props::ViewProps,
};

pub fn view(props: &ViewProps) -> Html {
    let (content, readouts) = (&props.content, readouts(props));
    // The values of one panel have one size, or the shortest would seem to matter most.
    let widest = readouts.iter().map(ReadoutView::width).fold(1.0, f64::max);
    let stats = readouts.into_iter().map(|readout| {
        html! {
            <div class="stat" data-paint={readout.style.paint.map(Paint::word)} ~style={readout.tone()}>
                { readout.name_html() }
                if !matches!(content.caption, Caption::Name | Caption::None) { { readout.value_html() } }
                if let Some(length) = content.change { { change(props, &readout, length) } }
                { readout.percent_change().filter(|_| content.percent_change).map(percent_change) }
                if content.sparkline && readout.series.rows() > 0 { { sparkline(readout.series.times(), &readout.series.values().samples()) } }
            </div>
        }
    });
    html! { <div class="tiles" data-orientation={content.orientation.map(Orientation::word)} ~style={format!("--widest: {widest:.1}")}>{ for stats }</div> }
}

fn percent_change(percent: f64) -> Html {
    let (size, _) = Unit::named("percent").format(percent.abs(), None);
    let sign = match percent {
        0.0 => "",
        ..0.0 => "−",
        _ => "+",
    };
    html! { <span class="change" data-percent-change={percent.to_string()} title="From the first value of the range to the last">{ format!("{sign}{size}%") }</span> }
}

/// How the value differs from that of the same series `length` earlier.
fn change(ViewProps { content, data, .. }: &ViewProps, readout: &Readout, length: Millis) -> Html {
    let own = readout.series.values();
    let is_same = |earlier: &&Frame| {
        let earlier = earlier.values();
        (&earlier.query, &earlier.name) == (&own.query, &own.name)
            && (content.each_row || earlier.labels == own.labels)
    };
    let earlier = data
        .earlier
        .iter()
        .find(is_same)
        .and_then(|earlier| earlier.figure(content.reducer).number());
    let (length, Some(now)) = (Duration(length), readout.value.number()) else { return html! {} };
    let Some(earlier) = earlier.filter(|earlier| (now - earlier).is_finite()) else {
        return html! { <span class="change" data-change="">{ format!("No value {length} earlier") }</span> };
    };
    let (difference, Style { unit, decimals, .. }) = (now - earlier, &readout.style);
    let (size, suffix) = unit.clone().unwrap_or_default().format(difference.abs(), *decimals);
    let share = Unit::named("percentunit").format((difference / earlier).abs(), None).0;
    let share = if earlier == 0.0 { String::new() } else { format!(" ({share}%)") };
    let text = match difference {
        0.0 => format!("No change in {length}"),
        _ => {
            format!("{}{size}{suffix}{share} in {length}", if difference > 0.0 { '+' } else { '−' })
        }
    };
    html! { <span class="change" data-change={difference.to_string()}>{ text }</span> }
}
