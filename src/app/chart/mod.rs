//! A chart as a component. It lives as long as its look is the same, and only its data changes.

mod annotations;
mod axes;
mod drawing;
mod lanes;
mod marks;
mod options;
mod palette;
mod picture;
mod uplot;

pub use annotations::Annotations;
use lookout_dashboard::Zone;
use lookout_data::{Edge, Window};
use picture::{Cursor, Look};
pub use picture::{Mark, Picture, Pointed};
use uplot::{Event, Instance};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;
use yew_hooks::use_timeout;

use super::{route, same::Same, theme::Theme, time::time_in};

/// A drag over less time than this is taken for a slip of the hand.
const MIN_ZOOM: f64 = 1_000.0;
/// A chart of more is set up in a task of its own: with its legend, it would hold up scrolling.
const MAX_LINES_AT_ONCE: usize = 20;

#[derive(Clone, Properties, PartialEq)]
pub struct ChartProps {
    pub picture: Same<Picture>,
    pub zone: Zone,
    /// What the tooltip says below its time.
    pub describe: Callback<Pointed, Html>,
}

#[component]
pub fn Chart(props: &ChartProps) -> Html {
    let is_due = use_state_eq(|| props.picture.figure.lines.len() <= MAX_LINES_AT_ONCE);
    let turn = is_due.setter();
    use_timeout(move || turn.set(true), (!*is_due).into());
    html! { if *is_due { <Canvas ..props.clone() /> } else { <div class="plot"><div data-chart="" /></div> } }
}

#[component]
fn Canvas(ChartProps { picture, zone, describe }: &ChartProps) -> Html {
    let host = use_node_ref();
    let instance = use_mut_ref(|| None::<Instance>);
    let cursor = use_state_eq(|| None::<Cursor>);
    let zoom = use_state_eq(|| None::<(f64, f64)>);
    let refusal = use_state_eq(|| None::<String>);
    let width = use_state_eq(|| 0);
    let Picture { figure, lanes, span, marks, exemplars } = &**picture;

    let (counts, look) = &*use_memo((picture.clone(), *zone), |_| {
        let (lines, axes) = (figure.lines.clone(), figure.axes.clone());
        (
            figure.counts(),
            std::rc::Rc::new(Look { lines, axes, lanes: lanes.names.clone(), zone: *zone }),
        )
    });
    let annotations = use_context::<Annotations>().unwrap_or_default();
    let (area, has_annotations) = (use_state_eq(|| None::<Element>), !annotations.0.is_empty());
    let shown_span = picture.span_shown(zoom.or(picture.span));
    let setup = (look.clone(), use_context::<Theme>(), span.is_some());
    use_effect_with(setup.clone(), {
        let (host, instance) = (host.clone(), instance.clone());
        let (cursor, zoom, refusal, width) =
            (cursor.setter(), zoom.setter(), refusal.setter(), width.setter());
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
                Event::Resized(to) => width.set(to),
            });
            instance.replace(
                host.cast::<HtmlElement>().and_then(|host| Instance::new(&host, look, on_event)),
            );
            move || drop(instance.take())
        }
    });
    let onkeydown = {
        let instance = instance.clone();
        move |event: KeyboardEvent| {
            let direction = match event.key().as_str() {
                "ArrowLeft" if !event.alt_key() && !event.meta_key() => -1,
                "ArrowRight" if !event.alt_key() && !event.meta_key() => 1,
                _ => return,
            };
            instance
                .borrow()
                .iter()
                .for_each(|instance| instance.move_cursor(direction, event.shift_key()));
        }
    };
    let onblur = {
        let instance = instance.clone();
        move |_| instance.borrow().iter().for_each(Instance::hide_cursor)
    };
    use_effect_with((setup.clone(), has_annotations), {
        let (instance, area) = (instance.clone(), area.setter());
        move |_| {
            area.set(instance.borrow().as_ref().filter(|_| has_annotations).map(Instance::area))
        }
    });
    let refused = refusal.setter();
    use_effect_with((setup, picture.clone(), *zoom, *width), move |(_, picture, zoom, _)| {
        refused.set(None);
        instance.borrow().iter().for_each(|instance| instance.draw(picture, zoom.or(picture.span)))
    });

    let is_zoomed = zoom.is_some();
    html! {
        <div class="plot">
            <div ref={host} role="img" aria-label="A chart of the series in the legend" data-chart="" tabindex="0" {onkeydown} {onblur}
                data-points={counts.0.to_string()} data-gaps={counts.1.to_string()} data-marks={marks.len().to_string()}
                data-exemplars={(!exemplars.is_empty()).then(|| exemplars.len().to_string())} />
            if let Some(Cursor { point, exact_time, left, is_right }) = *cursor {
                <div class="tooltip" data-flipped={is_right.then_some("")} ~style={format!("--left: {}px", left as i32)}>
                    <time>{ time_in(*zone, point.time as i64) }</time>
                    { annotations.near(exact_time, shown_span) }
                    { describe.emit(point) }
                </div>
            }
            if let Some(area) = &*area {
                { create_portal(annotations.marks(shown_span, *zone), area.clone()) }
            }
            if let Some(cause) = &*refusal { <p class="fault refusal" data-message="">{ cause }</p> }
            if is_zoomed {
                <button class="button" data-reset-zoom="" onclick={move |_| zoom.set(None)}>{ "Reset zoom" }</button>
            }
        </div>
    }
}
