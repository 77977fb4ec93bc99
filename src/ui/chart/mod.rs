//! A chart as a component. It lives as long as its look is the same, and only its data changes.

mod axes;
mod lanes;
mod options;
mod palette;
mod uplot;

use web_sys::HtmlElement;
use yew::prelude::*;

use super::{route, same::Same, theme::Theme, time::time_in};
use crate::model::{Edge, Figure, Lanes, Line, Plot, Style, Window, Zone};
use uplot::{Event, Instance};

/// A drag over less time than this is taken for a slip of the hand.
const MIN_ZOOM: f64 = 1_000.0;
/// The arrow keys cross a chart in about this many presses.
const KEY_STOPS: usize = 50;

/// Lines or lanes, on the times of the figure's plot.
#[derive(Default)]
pub struct Picture {
    pub figure: Figure,
    pub lanes: Lanes,
    /// The time that was asked for. Without one, a zoom stays within the chart.
    pub span: Option<(f64, f64)>,
}

/// All of a chart but its data.
#[derive(Clone, PartialEq)]
struct Look {
    lines: Vec<Line>,
    axes: Vec<Style>,
    lanes: Vec<String>,
    zone: Zone,
}

/// Where the pointer is.
#[derive(Clone, Copy, PartialEq)]
struct Cursor {
    point: Pointed,
    /// In pixels from the chart's left edge.
    left: f64,
    is_right: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Pointed {
    /// Of the nearest sample.
    pub time: f64,
    pub lane: usize,
}

#[derive(Properties, PartialEq)]
pub struct ChartProps {
    pub picture: Same<Picture>,
    pub zone: Zone,
    /// What the tooltip says below its time.
    pub describe: Callback<Pointed, Html>,
}

#[component]
pub fn Chart(ChartProps { picture, zone, describe }: &ChartProps) -> Html {
    let host = use_node_ref();
    let instance = use_mut_ref(|| None::<Instance>);
    let cursor = use_state_eq(|| None::<Cursor>);
    let zoom = use_state_eq(|| None::<(f64, f64)>);
    let refusal = use_state_eq(|| None::<String>);
    let Picture { figure, lanes, span } = &**picture;

    let (counts, look) = &*use_memo((picture.clone(), *zone), |_| {
        let (lines, axes) = (figure.lines.clone(), figure.axes.clone());
        (
            counts(&figure.plot),
            std::rc::Rc::new(Look { lines, axes, lanes: lanes.names.clone(), zone: *zone }),
        )
    });
    let setup = (look.clone(), use_context::<Theme>(), span.is_some());
    use_effect_with(setup.clone(), {
        let (host, instance) = (host.clone(), instance.clone());
        let (cursor, zoom, refusal) = (cursor.setter(), zoom.setter(), refusal.setter());
        move |(look, _, follows_address)| {
            let follows_address = *follows_address;
            let on_event = Callback::from(move |event| match event {
                Event::Moved(to) => cursor.set(to),
                Event::Selected(from, to) if to - from < MIN_ZOOM => {}
                Event::Selected(from, to) if follows_address => {
                    let window = Window { from: Edge::At(from as i64), to: Edge::At(to as i64) };
                    route::change(&|params| params.with_range(&window.into()));
                }
                Event::Selected(from, to) => zoom.set(Some((from, to))),
                Event::Refused(cause) => refusal.set(Some(cause)),
            });
            instance.replace(
                host.cast::<HtmlElement>().and_then(|host| Instance::new(&host, look, on_event)),
            );
            move || drop(instance.take())
        }
    });
    let onkeydown = {
        let (instance, stride) = (instance.clone(), figure.plot.times.len().div_ceil(KEY_STOPS));
        move |event: KeyboardEvent| {
            let samples = if event.shift_key() { 1 } else { stride as isize };
            let samples = match event.key().as_str() {
                "ArrowLeft" if !event.alt_key() && !event.meta_key() => -samples,
                "ArrowRight" if !event.alt_key() && !event.meta_key() => samples,
                _ => return,
            };
            instance.borrow().iter().for_each(|instance| instance.move_cursor(samples));
        }
    };
    let onblur = {
        let instance = instance.clone();
        move |_| instance.borrow().iter().for_each(Instance::hide_cursor)
    };
    let refused = refusal.setter();
    use_effect_with((setup, picture.clone(), *zoom), move |(_, picture, zoom)| {
        refused.set(None);
        instance.borrow().iter().for_each(|instance| instance.draw(picture, zoom.or(picture.span)))
    });

    let is_zoomed = zoom.is_some();
    html! {
        <div class="plot">
            <div ref={host} role="img" aria-label="A chart of the series in the legend" data-chart="" tabindex="0" {onkeydown} {onblur}
                data-points={counts.0.to_string()} data-gaps={counts.1.to_string()} />
            if let Some(Cursor { point, left, is_right }) = *cursor {
                <div class="tooltip" data-flipped={is_right.then_some("")} ~style={format!("--left: {}px", left as i32)}>
                    <time>{ time_in(*zone, point.time as i64) }</time>
                    { describe.emit(point) }
                </div>
            }
            if let Some(cause) = &*refusal { <p class="fault refusal" data-message="">{ cause }</p> }
            if is_zoomed {
                <button class="button" data-reset-zoom="" onclick={move |_| zoom.set(None)}>{ "Reset zoom" }</button>
            }
        </div>
    }
}

/// The points that are drawn, and the breaks between them.
fn counts(plot: &Plot) -> (usize, usize) {
    plot.lines.iter().fold((0, 0), |(points, gaps), line| {
        let drawn = line.iter().filter(|point| point.value().is_some()).count();
        let breaks = if drawn < line.len() { Plot::runs(line).len().saturating_sub(1) } else { 0 };
        (points + drawn, gaps + breaks)
    })
}
