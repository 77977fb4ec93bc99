//! The binding to uPlot.

use std::{any::Any, cell::RefCell, rc::Rc};

use js_sys::{Array, Float64Array};
use wasm_bindgen::{closure::WasmClosure, prelude::*};
use web_sys::{HtmlElement, ResizeObserver};
use yew::Callback;

use super::{
    Cursor, Look,
    options::{self, Options},
};
use crate::{
    model::{Plot, Point, Style},
    ui::same::Same,
};

/// A history that has just begun still gets an axis this long.
const MIN_SPAN: f64 = 30_000.0;
const PIXELS_PER_CHARACTER: f64 = 6.6;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = uPlot)]
    #[derive(Clone)]
    type UPlot;
    #[wasm_bindgen(constructor, js_class = uPlot, catch)]
    fn new(options: &JsValue, data: JsValue, host: &HtmlElement) -> Result<UPlot, JsValue>;
    #[wasm_bindgen(method, js_name = setData)]
    fn set_data(this: &UPlot, data: &Array);
    #[wasm_bindgen(method, js_name = setSize)]
    fn set_size(this: &UPlot, size: &JsValue);
    #[wasm_bindgen(method)]
    fn destroy(this: &UPlot);
    /// The element over the plotting area.
    #[wasm_bindgen(method, getter)]
    fn over(this: &UPlot) -> HtmlElement;
    #[wasm_bindgen(method, getter)]
    fn cursor(this: &UPlot) -> UCursor;

    type UCursor;
    #[wasm_bindgen(method, getter)]
    fn idx(this: &UCursor) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn left(this: &UCursor) -> f64;
}

pub struct Instance {
    chart: UPlot,
    observer: ResizeObserver,
    levels: Vec<f64>,
    drawn: Rc<RefCell<Option<Same<Plot>>>>,
    callbacks: Callbacks,
}

/// Keeps alive the functions that uPlot calls.
#[derive(Default)]
struct Callbacks(Vec<Box<dyn Any>>);

impl Callbacks {
    fn keep<F: WasmClosure + ?Sized + 'static>(&mut self, closure: Closure<F>) -> JsValue {
        let function = closure.as_ref().clone();
        self.0.push(Box::new(closure));
        function
    }
}

impl Instance {
    pub fn new(
        host: &HtmlElement,
        look: &Look,
        on_cursor: Callback<Option<Cursor>>,
    ) -> Option<Self> {
        let options = Options::of(host, look);
        let drawn = Rc::<RefCell<Option<Same<Plot>>>>::default();
        let mut callbacks = Callbacks::default();

        let style = look.style.clone();
        let labels = Closure::<dyn Fn(JsValue, JsValue) -> Array>::new(move |_, ticks| {
            tick_labels(&style, &Float64Array::new(&ticks).to_vec())
                .into_iter()
                .map(JsValue::from)
                .collect()
        });
        options.set("axes.1.values", callbacks.keep(labels));
        options.set("axes.1.size", callbacks.keep(Closure::<dyn Fn(_, _) -> _>::new(axis_width)));
        options.set(
            "scales.x.range",
            callbacks.keep(Closure::<dyn Fn(_, _, _) -> _>::new(time_range)),
        );

        let plot = drawn.clone();
        let lone = Closure::<dyn Fn(JsValue, usize) -> JsValue>::new(move |_, line: usize| {
            plot.borrow().as_ref().map_or(JsValue::NULL, |plot| lone_points(plot, line - 1))
        });
        let lone = callbacks.keep(lone);
        (1..=look.colors.len())
            .for_each(|line| options.set(&format!("series.{line}.points.filter"), lone.clone()));

        let plot = drawn.clone();
        let moved = Closure::<dyn Fn(UPlot)>::new(move |chart| {
            on_cursor.emit(plot.borrow().as_ref().and_then(|plot| cursor(&chart, plot)))
        });
        options.set("hooks.setCursor", Array::of1(&callbacks.keep(moved)).into());

        let chart = UPlot::new(&options.0, JsValue::NULL, host).ok()?;
        let resize = Closure::<dyn Fn()>::new({
            let (chart, host) = (chart.clone(), host.clone());
            move || chart.set_size(&Options::size_of(&host).0)
        });
        let observer = ResizeObserver::new(callbacks.keep(resize).unchecked_ref()).ok()?;
        observer.observe(host);
        let levels = options::levels(look).map(|threshold| threshold.from).collect();
        Some(Self { chart, observer, levels, drawn, callbacks })
    }

    pub fn draw(&self, plot: &Same<Plot>) {
        self.drawn.replace(Some(plot.clone()));
        let numbers = |numbers: &[f64]| JsValue::from(Float64Array::from(numbers));
        let levels = self.levels.iter().map(|level| numbers(&vec![*level; plot.times.len()]));
        let lines = plot.lines.iter().map(|line| column(line));
        self.chart
            .set_data(&[numbers(&plot.times)].into_iter().chain(lines).chain(levels).collect());
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.observer.disconnect();
        self.chart.destroy();
        // uPlot may have queued a redraw, which still calls them.
        let callbacks = std::mem::take(&mut self.callbacks);
        wasm_bindgen_futures::spawn_local(async move {
            _ = wasm_bindgen_futures::JsFuture::from(js_sys::Promise::resolve(&JsValue::NULL))
                .await;
            drop(callbacks);
        });
    }
}

/// uPlot breaks a line at `null` and draws through `undefined`. A typed array can hold neither,
/// and is quicker where neither is needed.
fn column(line: &[Point]) -> JsValue {
    let values: Vec<f64> = line.iter().map(|point| point.value().unwrap_or(f64::NAN)).collect();
    let numbers = Float64Array::from(values.as_slice());
    let mut holes = (0..).zip(line).filter(|(_, point)| point.value().is_none()).peekable();
    if holes.peek().is_none() {
        return numbers.into();
    }
    let column = Array::from(&numbers);
    holes.for_each(|(index, point)| {
        column.set(index, if *point == Point::Gap { JsValue::NULL } else { JsValue::UNDEFINED })
    });
    column.into()
}

fn tick_labels(style: &Style, ticks: &[f64]) -> Vec<String> {
    let labels = style.unit.clone().unwrap_or_default().format_ticks(ticks, None);
    let mapped = |tick: &f64| style.mapping(&(*tick).into())?.text.clone();
    ticks.iter().zip(labels).map(|(tick, label)| mapped(tick).unwrap_or(label)).collect()
}

fn axis_width(_: JsValue, labels: Option<Array>) -> f64 {
    let lengths = labels
        .iter()
        .flat_map(Array::iter)
        .filter_map(|label| Some(label.as_string()?.chars().count()));
    lengths.max().unwrap_or(0) as f64 * PIXELS_PER_CHARACTER + 14.0
}

fn time_range(_: JsValue, first: Option<f64>, last: Option<f64>) -> Array {
    let range = first.zip(last).map(|(first, last)| (first.min(last - MIN_SPAN), last));
    let (from, to) =
        range.map_or((JsValue::NULL, JsValue::NULL), |(from, to)| (from.into(), to.into()));
    Array::of2(&from, &to)
}

/// A sample between two gaps has no line to show it.
fn lone_points(plot: &Plot, line: usize) -> JsValue {
    let runs = plot.lines.get(line).map(|line| Plot::runs(line)).unwrap_or_default();
    let lone: Array = runs
        .into_iter()
        .filter(|(first, last)| first == last)
        .map(|(at, _)| JsValue::from(at))
        .collect();
    if lone.length() == 0 { JsValue::NULL } else { lone.into() }
}

/// Other charts follow the crosshair, but only the one under the pointer has a tooltip.
fn cursor(chart: &UPlot, plot: &Plot) -> Option<Cursor> {
    let (over, cursor) = (chart.over(), chart.cursor());
    let time = *plot.times.get(cursor.idx()? as usize)?;
    over.matches(":hover").ok()?.then(|| Cursor {
        time,
        left: cursor.left() + f64::from(over.offset_left()),
        is_right: cursor.left() * 2.0 > f64::from(over.client_width()),
    })
}
