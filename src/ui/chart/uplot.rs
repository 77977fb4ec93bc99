//! The binding to uPlot.

use std::{any::Any, cell::RefCell, rc::Rc};

use js_sys::{Array, Date, Float64Array};
use wasm_bindgen::{closure::WasmClosure, prelude::*};
use web_sys::{CanvasRenderingContext2d, HtmlElement, ResizeObserver};
use yew::Callback;

use super::{
    Cursor, Look, Picture, Pointed,
    lanes::{self, Area},
    options::{self, Options},
    palette::Palette,
};
use crate::{
    model::{Plot, Point, Style, Zone},
    ui::same::Same,
};

/// A history that has just begun still gets an axis this long.
const MIN_SPAN: f64 = 30_000.0;
const PIXELS_PER_CHARACTER: f64 = 6.6;
const LONGEST_LANE_NAME: usize = 24;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = uPlot)]
    #[derive(Clone)]
    type UPlot;
    #[wasm_bindgen(constructor, js_class = uPlot, catch)]
    fn new(options: &JsValue, data: JsValue, host: &HtmlElement) -> Result<UPlot, JsValue>;
    #[wasm_bindgen(js_namespace = uPlot, js_name = tzDate)]
    fn date_in(date: Date, zone: &str) -> JsValue;
    #[wasm_bindgen(method, js_name = setData)]
    fn set_data(this: &UPlot, data: &Array);
    #[wasm_bindgen(method, js_name = setSize)]
    fn set_size(this: &UPlot, size: &JsValue);
    #[wasm_bindgen(method, js_name = setSelect)]
    fn set_select(this: &UPlot, area: &JsValue, tells: bool);
    #[wasm_bindgen(method, js_name = posToVal)]
    fn value_at(this: &UPlot, pixel: f64, scale: &str) -> f64;
    #[wasm_bindgen(method, js_name = valToPos)]
    fn pixel_of(this: &UPlot, value: f64, scale: &str) -> f64;
    #[wasm_bindgen(method, js_name = setCursor)]
    fn set_cursor(this: &UPlot, place: &JsValue);
    #[wasm_bindgen(method)]
    fn destroy(this: &UPlot);
    /// The element over the plotting area.
    #[wasm_bindgen(method, getter)]
    fn over(this: &UPlot) -> HtmlElement;
    #[wasm_bindgen(method, getter)]
    fn ctx(this: &UPlot) -> CanvasRenderingContext2d;
    #[wasm_bindgen(method, getter)]
    fn cursor(this: &UPlot) -> Place;
    #[wasm_bindgen(method, getter)]
    fn select(this: &UPlot) -> Place;
    #[wasm_bindgen(method, getter)]
    fn bbox(this: &UPlot) -> Place;

    type Place;
    #[wasm_bindgen(method, getter)]
    fn idx(this: &Place) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn left(this: &Place) -> f64;
    #[wasm_bindgen(method, getter)]
    fn top(this: &Place) -> f64;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Place) -> f64;
    #[wasm_bindgen(method, getter)]
    fn height(this: &Place) -> f64;
}

pub enum Event {
    Moved(Option<Cursor>),
    /// A drag from one time to a later one.
    Selected(f64, f64),
}

/// What is being shown, and over what time.
type Drawn = Rc<RefCell<Option<(Same<Picture>, (f64, f64))>>>;

type Hook = Box<dyn Fn(&UPlot, &Picture, (f64, f64))>;

pub struct Instance {
    chart: UPlot,
    observer: ResizeObserver,
    /// The value of each series that follows the lines.
    levels: Vec<f64>,
    drawn: Drawn,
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

    /// All have one signature, which is compiled once. uPlot mostly passes the chart first.
    fn add(&mut self, function: Box<dyn Fn(UPlot, JsValue) -> JsValue>) -> JsValue {
        self.keep(Closure::wrap(function))
    }

    /// A hook is told of the chart and of what it shows.
    fn hook(&mut self, drawn: &Drawn, hook: Hook) -> JsValue {
        let drawn = drawn.clone();
        let function = self.add(Box::new(move |chart, _| {
            let drawn = drawn.borrow().clone();
            drawn.iter().for_each(|(picture, span)| hook(&chart, picture, *span));
            JsValue::UNDEFINED
        }));
        Array::of1(&function).into()
    }
}

impl Instance {
    pub fn new(host: &HtmlElement, look: &Look, on_event: Callback<Event>) -> Option<Self> {
        let palette = Palette::new(host);
        let options = Options::of(host, look, &palette);
        let (drawn, mut callbacks) = (Drawn::default(), Callbacks::default());
        set_axes(&options, look, &mut callbacks);

        let shown = drawn.clone();
        options.set(
            "scales.x.range",
            callbacks.add(Box::new(move |_, _| {
                let (from, to) = shown.borrow().as_ref().map(|(_, span)| *span).unzip();
                options::pair(from, to).into()
            })),
        );
        let shown = drawn.clone();
        let lone = callbacks.add(Box::new(move |_, series| {
            let line = series.as_f64().unwrap_or(1.0) as usize - 1;
            shown
                .borrow()
                .as_ref()
                .map_or(JsValue::NULL, |(picture, _)| lone_points(&picture.figure.plot, line))
        }));
        for (index, _) in
            look.lines.iter().enumerate().filter(|(_, line)| !options::has_points(&line.style))
        {
            options.set(&format!("series.{}.points.filter", index + 1), lone.clone());
        }

        // Other charts follow the crosshair, but a drag is one chart's own.
        let is_shared =
            |event: UPlot, _| (event.as_string().as_deref() == Some("mousemove")).into();
        options.set("cursor.sync.filters.pub", callbacks.add(Box::new(is_shared)));
        options.set("cursor.sync.filters.sub", callbacks.add(Box::new(is_shared)));
        let on_move = on_event.clone();
        options.set(
            "hooks.setCursor",
            callbacks.hook(
                &drawn,
                Box::new(move |chart, picture, _| {
                    on_move.emit(Event::Moved(cursor(chart, picture)))
                }),
            ),
        );
        options.set(
            "hooks.setSelect",
            callbacks.hook(
                &drawn,
                Box::new(move |chart, _, _| {
                    let (left, width) = (chart.select().left(), chart.select().width());
                    chart.set_select(&Options::parse(r#"{"width":0,"height":0}"#).0, false);
                    on_event.emit(Event::Selected(
                        chart.value_at(left, "x"),
                        chart.value_at(left + width, "x"),
                    ));
                }),
            ),
        );
        let mut levels: Vec<f64> =
            options::levels(look).map(|(_, threshold)| threshold.from).collect();
        if !look.lanes.is_empty() {
            levels.push(0.0);
            options.set(
                "hooks.draw",
                callbacks.hook(
                    &drawn,
                    Box::new(move |chart, picture, span| {
                        let area = chart.bbox();
                        let area = Area {
                            left: area.left(),
                            top: area.top(),
                            width: area.width(),
                            height: area.height(),
                            span,
                        };
                        lanes::paint(&chart.ctx(), &area, &picture.lanes, &palette);
                    }),
                ),
            );
        }

        let chart = UPlot::new(&options.0, JsValue::NULL, host).ok()?;
        let (resized, element) = (chart.clone(), host.clone());
        let size_of = |host: &HtmlElement| (host.client_width(), host.client_height());
        let size = std::cell::Cell::new(size_of(host));
        let resize = callbacks.add(Box::new(move |_, _| {
            // An observer also reports the size that it finds at first.
            if size.replace(size_of(&element)) != size.get() {
                resized.set_size(&Options::size_of(&element).0);
            }
            JsValue::UNDEFINED
        }));
        let observer = ResizeObserver::new(resize.unchecked_ref()).ok()?;
        observer.observe(host);
        Some(Self { chart, observer, levels, drawn, callbacks })
    }

    /// Without a span, it shows all of the picture's times.
    pub fn draw(&self, picture: &Same<Picture>, span: Option<(f64, f64)>) {
        let plot = &picture.figure.plot;
        let last = plot.times.last().copied().unwrap_or_default();
        let all = (plot.times.first().map_or(0.0, |first| first.min(last - MIN_SPAN)), last);
        self.drawn
            .replace(Some((picture.clone(), span.filter(|(from, to)| from < to).unwrap_or(all))));

        let numbers = |numbers: &[f64]| JsValue::from(Float64Array::from(numbers));
        let levels = self.levels.iter().map(|level| numbers(&vec![*level; plot.times.len()]));
        let lines = plot.lines.iter().map(|line| column(line));
        self.chart
            .set_data(&[numbers(&plot.times)].into_iter().chain(lines).chain(levels).collect());
    }

    /// Moves the cursor by so many samples, or from nowhere to the last.
    pub fn move_cursor(&self, samples: isize) {
        let Some((picture, _)) = self.drawn.borrow().clone() else { return };
        let times = &picture.figure.plot.times;
        let moved =
            self.chart.cursor().idx().map(|at| (at as usize).saturating_add_signed(samples));
        if let Some(time) = moved.and_then(|at| times.get(at)).or(times.last()) {
            self.put_cursor(self.chart.pixel_of(*time, "x").max(0.0));
        }
    }

    pub fn hide_cursor(&self) {
        self.put_cursor(-10.0);
    }

    fn put_cursor(&self, left: f64) {
        self.chart.set_cursor(&Options::parse(&format!(r#"{{"left":{left},"top":1}}"#)).0);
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

fn set_axes(options: &Options, look: &Look, callbacks: &mut Callbacks) {
    let width = callbacks.add(Box::new(|_, labels| axis_width(&labels).into()));
    for axis in 0..look.axes.len().max(1) {
        let (style, lanes) = (look.axes.get(axis).cloned(), look.lanes.clone());
        let labels = callbacks.add(Box::new(move |_, ticks| {
            // A log axis has `null` for the ticks that it leaves without a label.
            let ticks: Vec<_> = Array::from(&ticks).iter().map(|tick| tick.as_f64()).collect();
            let numbers: Vec<f64> = ticks.iter().flatten().copied().collect();
            let mut labels = match &style {
                Some(style) => tick_labels(style, &numbers),
                None => numbers.iter().map(|lane| lane_label(lanes.get(*lane as usize))).collect(),
            }
            .into_iter();
            ticks
                .iter()
                .map(|tick| JsValue::from(tick.and_then(|_| labels.next())))
                .collect::<Array>()
                .into()
        }));
        options.set(&format!("axes.{}.values", axis + 1), labels);
        options.set(&format!("axes.{}.size", axis + 1), width.clone());
    }
    if look.zone == Zone::Utc {
        options
            .set("tzDate", callbacks.add(Box::new(|time, _| date_in(Date::new(&time), "Etc/UTC"))));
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

fn lane_label(name: Option<&String>) -> String {
    let name = name.map_or("", String::as_str);
    let end = name.char_indices().nth(LONGEST_LANE_NAME);
    end.map_or_else(|| name.into(), |(end, _)| format!("{}…", &name[..end]))
}

fn axis_width(labels: &JsValue) -> f64 {
    let labels = labels.dyn_ref::<Array>().into_iter().flat_map(Array::iter);
    let lengths = labels.filter_map(|label| Some(label.as_string()?.chars().count()));
    lengths.max().unwrap_or(0) as f64 * PIXELS_PER_CHARACTER + 14.0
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

/// Other charts follow the crosshair, but only the one under the pointer or focus has a tooltip.
fn cursor(chart: &UPlot, picture: &Picture) -> Option<Cursor> {
    let (over, cursor) = (chart.over(), chart.cursor());
    let time = *picture.figure.plot.times.get(cursor.idx()? as usize)?;
    over.matches(":hover, [data-chart]:focus-visible *").ok()?.then(|| Cursor {
        point: Pointed { time, lane: chart.value_at(cursor.top(), "y0").round() as usize },
        left: cursor.left() + f64::from(over.offset_left()),
        is_right: cursor.left() * 2.0 > f64::from(over.client_width()),
    })
}
