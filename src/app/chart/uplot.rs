//! The binding to uPlot.

use std::{any::Any, cell::RefCell, rc::Rc};

use gloo::utils::window;
use js_sys::{Array, Date};
use lookout_dashboard::Zone;
use lookout_data::{Scale, color_stops};
use wasm_bindgen::{closure::WasmClosure, prelude::*};
use web_sys::{CanvasRenderingContext2d, HtmlElement, ResizeObserver};
use yew::Callback;

use super::{
    axes,
    drawing::Drawing,
    lanes::{self, Area},
    marks,
    options::{self, Options},
    palette::Palette,
    picture::{Cursor, Look, Picture, Pointed},
};
use crate::app::same::Same;

/// The least room between two labels of a vertical axis.
const PIXELS_PER_TICK: f64 = 26.0;
/// The arrow keys cross a chart in about this many presses.
const KEY_STOPS: usize = 50;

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
    #[wasm_bindgen(method)]
    fn redraw(this: &UPlot, rebuilds_paths: bool, recalculates_axes: bool);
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
    fn width(this: &UPlot) -> f64;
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
    /// Why an axis has no labels.
    Refused(String),
    /// To this width, which decides how its lines are thinned and which bursts are marked.
    Resized(i32),
}

type Drawn = Rc<RefCell<Option<Rc<Drawing>>>>;

/// One for each vertical axis, as they are being shown.
type Scales = Rc<RefCell<Vec<Scale>>>;

type Hook = Box<dyn Fn(&UPlot, &Picture, (f64, f64))>;

pub struct Instance {
    chart: UPlot,
    observer: ResizeObserver,
    /// The axis and the value of each series that follows the lines.
    levels: Vec<(usize, f64)>,
    drawn: Drawn,
    scales: Scales,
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
            drawn.iter().for_each(|drawing| hook(&chart, &drawing.picture, drawing.span));
            JsValue::UNDEFINED
        }));
        Array::of1(&function).into()
    }
}

impl Instance {
    pub fn new(host: &HtmlElement, look: &Look, on_event: Callback<Event>) -> Option<Self> {
        let palette = Rc::new(Palette::new(host));
        let options = Options::of(host, look, &palette);
        let (drawn, mut callbacks) = (Drawn::default(), Callbacks::default());
        let scales = Scales::default();
        set_axes(&options, look, &mut callbacks);
        set_scales(&options, look, &scales, &on_event, &mut callbacks);
        set_fades(&options, look, &palette, &mut callbacks);
        set_colors_along(&options, look, &palette, &scales, &mut callbacks);

        let shown = drawn.clone();
        options.set(
            "scales.x.range",
            callbacks.add(Box::new(move |_, _| {
                let (from, to) = shown.borrow().as_ref().map(|drawing| drawing.span).unzip();
                options::pair(from, to).into()
            })),
        );
        let shown = drawn.clone();
        let lone = callbacks.add(Box::new(move |_, series| {
            let line = series.as_f64().unwrap_or(1.0) as usize - 1;
            shown.borrow().as_ref().map_or(JsValue::NULL, |drawing| drawing.lone_points(line))
        }));
        options.filter_points(look, &lone);

        // Other charts follow the crosshair, but a drag is one chart's own.
        let is_shared =
            |event: UPlot, _| (event.as_string().as_deref() == Some("mousemove")).into();
        options.set("cursor.sync.filters.pub", callbacks.add(Box::new(is_shared)));
        options.set("cursor.sync.filters.sub", callbacks.add(Box::new(is_shared)));
        let (on_move, on_resize) = (on_event.clone(), on_event.clone());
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
        let mut levels: Vec<_> =
            options::levels(look).map(|(axis, threshold)| (axis, threshold.from)).collect();
        if !look.lanes.is_empty() {
            levels.push((0, 0.0));
        }
        let current = scales.clone();
        let paint = move |chart: &UPlot, picture: &Picture, span| {
            let (canvas, area) = (chart.ctx(), chart.bbox());
            let (left, top, width, height) = (area.left(), area.top(), area.width(), area.height());
            let area = Area { left, top, width, height, span };
            if !picture.lanes.names.is_empty() {
                lanes::paint(&canvas, &area, &picture.lanes, &palette);
            }
            marks::paint(&canvas, &area, &picture.marks, &palette);
            if !picture.exemplars.is_empty() {
                let (scale, lanes) =
                    (current.borrow().first().copied(), picture.lanes.names.len() as f64);
                let height = |at: f64| scale.map_or((at + 0.5) / lanes, |scale| scale.position(at));
                let places = picture.exemplars.iter().map(|(time, at)| (*time, height(*at)));
                marks::paint_exemplars(&canvas, &area, places, &palette);
            }
        };
        options.set("hooks.draw", callbacks.hook(&drawn, Box::new(paint)));

        let chart = UPlot::new(&options.0, JsValue::NULL, host).ok()?;
        let (resized, element) = (chart.clone(), host.clone());
        let size_of = |host: &HtmlElement| (host.client_width(), host.client_height());
        let size = std::cell::Cell::new(size_of(host));
        let resize = callbacks.add(Box::new(move |_, _| {
            // An observer also reports the size that it finds at first.
            if size.replace(size_of(&element)) != size.get() {
                resized.set_size(&Options::size_of(&element).0);
                on_resize.emit(Event::Resized(size.get().0));
            }
            JsValue::UNDEFINED
        }));
        let observer = ResizeObserver::new(resize.unchecked_ref()).ok()?;
        observer.observe(host);
        Some(Self { chart, observer, levels, drawn, scales, callbacks })
    }

    /// Without a span, it shows all of the picture's times.
    pub fn draw(&self, picture: &Same<Picture>, span: Option<(f64, f64)>) {
        let drawing = Rc::new(Drawing::new(
            picture,
            span,
            self.chart.width() * window().device_pixel_ratio(),
        ));
        let scales = picture.figure.scales(drawing.span);
        let levels = self
            .levels
            .iter()
            .map(|(axis, level)| scales.get(*axis).map_or(*level, |scale| height(scale, *level)));
        let columns = drawing.columns(&scales, &Vec::from_iter(levels));
        self.drawn.replace(Some(drawing));
        self.scales.replace(scales);
        self.chart.set_data(&columns);
        // uPlot cannot see that a scale has changed.
        self.chart.redraw(false, true);
    }

    /// The element over the plotting area.
    pub fn area(&self) -> web_sys::Element {
        self.chart.over().into()
    }

    /// Moves the cursor left (-1) or right (1), by one sample if `is_fine`, or from nowhere to the last.
    pub fn move_cursor(&self, direction: isize, is_fine: bool) {
        let Some(drawing) = self.drawn.borrow().clone() else { return };
        let plot = &drawing.picture.figure.plot;
        let in_view = plot.within(drawing.span);
        let (first, times) = (in_view.start, &plot.times[in_view]);
        let stride = if is_fine { 1 } else { times.len().div_ceil(KEY_STOPS) as isize };
        let moved = pointed_at(&self.chart, &drawing.picture)
            .map(|at| at.saturating_sub(first).saturating_add_signed(direction * stride));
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
    let width = callbacks.add(Box::new(|_, labels| {
        let labels = labels.dyn_ref::<Array>().into_iter().flat_map(Array::iter);
        axes::width(labels.filter_map(|label| label.as_string())).into()
    }));
    for axis in 0..look.axes.len().max(1) {
        options.set(&format!("axes.{}.size", axis + 1), width.clone());
    }
    if look.axes.is_empty() {
        let lanes = look.lanes.clone();
        let labels = callbacks.add(Box::new(move |_, ticks| {
            let lane = |tick: JsValue| lanes.get(tick.as_f64()? as usize);
            let label = |tick| JsValue::from(axes::lane_label(lane(tick)));
            Array::from(&ticks).iter().map(label).collect::<Array>().into()
        }));
        options.set("axes.1.values", labels);
    }
    let zone = look.zone;
    if zone != Zone::Local {
        options.set(
            "tzDate",
            callbacks.add(Box::new(move |time, _| date_in(Date::new(&time), zone.name()))),
        );
    }
}

/// A gradient needs the chart's height, so uPlot asks for it at each draw.
fn set_fades(options: &Options, look: &Look, palette: &Palette, callbacks: &mut Callbacks) {
    for (index, line) in (1..).zip(&look.lines).filter(|(_, line)| line.style.fade == Some(true)) {
        let Some(fill) = options::fill(line, look, palette) else { continue };
        let is_below = line.style.negative == Some(true);
        let faded = callbacks.add(Box::new(move |chart, _| {
            let (top, bottom) = (chart.bbox().top(), chart.bbox().top() + chart.bbox().height());
            let (from, to) = if is_below { (bottom, top) } else { (top, bottom) };
            let gradient = chart.ctx().create_linear_gradient(0.0, from, 0.0, to);
            let faint = options::translucent(&fill, 10);
            let stops =
                gradient.add_color_stop(0.0, &fill).and(gradient.add_color_stop(1.0, &faint));
            stops.map_or(fill.as_str().into(), |()| gradient.into())
        }));
        options.set(&format!("series.{index}.fill"), faded);
    }
}

/// Where the colours change depends on the scale, so uPlot asks for these at each draw too.
fn set_colors_along(
    options: &Options,
    look: &Look,
    palette: &Rc<Palette>,
    scales: &Scales,
    callbacks: &mut Callbacks,
) {
    for (index, line) in (1..).zip(&look.lines).filter(|(_, it)| it.style.color_along == Some(true))
    {
        for (part, opacity) in [("stroke", 100), ("fill", options::opacity(&line.style, look))] {
            let (line, palette, scales) = (line.clone(), palette.clone(), scales.clone());
            let paint = callbacks.add(Box::new(move |chart, _| {
                let stops = scales.borrow().get(line.axis).map(|it| color_stops(&line.style, it));
                let stops =
                    stops.filter(|it| !it.is_empty()).unwrap_or(vec![(0.0, line.color.clone())]);
                let (top, height) = (chart.bbox().top(), chart.bbox().height());
                let gradient = chart.ctx().create_linear_gradient(0.0, top + height, 0.0, top);
                for (place, color) in stops {
                    let color = palette.paint(&color.legible());
                    _ = gradient
                        .add_color_stop(place as f32, &options::translucent(&color, opacity));
                }
                gradient.into()
            }));
            options.set(&format!("series.{index}.{part}"), paint);
        }
    }
}

/// What uPlot is given for a value. It takes 0 for the level that areas and bars rise from.
fn height(scale: &Scale, value: f64) -> f64 {
    scale.position(value) - scale.baseline()
}

/// Has uPlot take the range and the ticks of each axis from `scales`.
fn set_scales(
    options: &Options,
    look: &Look,
    scales: &Scales,
    on_event: &Callback<Event>,
    callbacks: &mut Callbacks,
) {
    for (axis, style) in look.axes.iter().enumerate() {
        let scales = scales.clone();
        let scale = move || scales.borrow().get(axis).copied();
        let ticks = |chart: UPlot, scale: &Scale| {
            scale.ticks(chart.bbox().height() / window().device_pixel_ratio() / PIXELS_PER_TICK)
        };

        let current = scale.clone();
        let positions = callbacks.add(Box::new(move |chart, _| {
            let Some(scale) = current() else { return Array::new().into() };
            let ticks = ticks(chart, &scale).into_iter();
            ticks.map(|tick| JsValue::from(height(&scale, tick.value))).collect::<Array>().into()
        }));
        options.set(&format!("axes.{}.splits", axis + 1), positions);

        let (current, style, on_event) = (scale.clone(), style.clone(), on_event.clone());
        let labels = callbacks.add(Box::new(move |chart, _| {
            let ticks = current().map(|scale| ticks(chart, &scale)).unwrap_or_default();
            let labels = axes::tick_labels(&style, &ticks).unwrap_or_else(|refusal| {
                on_event.emit(Event::Refused(refusal));
                Vec::new()
            });
            labels.into_iter().map(JsValue::from).collect::<Array>().into()
        }));
        options.set(&format!("axes.{}.values", axis + 1), labels);

        let range = callbacks.add(Box::new(move |_, _| {
            let baseline = scale().map_or(0.0, |scale| scale.baseline());
            options::pair(Some(-baseline), Some(1.0 - baseline)).into()
        }));
        options.set(&format!("scales.y{axis}.range"), range);
    }
}

/// The index of the sample under the cursor. uPlot's own is into the samples that it was given.
fn pointed_at(chart: &UPlot, picture: &Picture) -> Option<usize> {
    chart.cursor().idx()?;
    picture.figure.plot.nearest(chart.value_at(chart.cursor().left(), "x"))
}

/// Other charts follow the crosshair, but only the one under the pointer or focus has a tooltip.
fn cursor(chart: &UPlot, picture: &Picture) -> Option<Cursor> {
    let (over, cursor) = (chart.over(), chart.cursor());
    let time = picture.figure.plot.times[pointed_at(chart, picture)?];
    over.matches(":hover, [data-chart]:focus-visible *").ok()?.then(|| Cursor {
        point: Pointed { time, lane: chart.value_at(cursor.top(), "y0").round() as usize },
        exact_time: chart.value_at(cursor.left(), "x"),
        left: cursor.left() + f64::from(over.offset_left()),
        is_right: cursor.left() * 2.0 > f64::from(over.client_width()),
    })
}
