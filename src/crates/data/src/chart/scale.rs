//! The ends and ticks of a chart's axis, for any bounds and values.
//!
//! uPlot finds its own by adding a step until it passes the end, which for some numbers is never.
//! So it is given only positions on a scale of height 1, and no loop here depends on a sum of floats.

use crate::rounding::{decimal, power_of, round_step};
use crate::{frame::Extent, style::Style, unit::Unit};

/// The room beyond the data, as a share of its extent.
const PADDING: f64 = 0.1;
/// Values that agree in more digits than this are drawn as level.
const RESOLUTION: f64 = 1e-10;
/// A value far off the scale is drawn this many heights away, since a canvas slows or fails on
/// huge coordinates. The line toward it looks the same.
const FARTHEST: f64 = 100.0;
const MAX_TICKS: usize = 100;
/// A date ends at 8.64e15. uPlot looks a little further, and never leaves an invalid one.
const LAST_TIME: f64 = 8.6e15;

/// `min` is below `max`, both are finite, and on a log scale they are above zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub min: f64,
    pub max: f64,
    is_log: bool,
    /// How near to zero a symmetric log scale is linear.
    symlog: Option<f64>,
    is_binary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tick {
    pub value: f64,
    /// Otherwise it has only a grid line.
    pub is_labelled: bool,
}

impl Scale {
    /// A bound that no scale can have gives way to the data: two in the wrong order, or one that
    /// is not above zero on a log scale.
    pub fn new(style: &Style, data: Extent) -> Self {
        let is_log = style.log == Some(true);
        let symlog = style.symlog.filter(|near| near.is_normal() && *near > 0.0 && !is_log);
        let is_binary = style.unit.as_ref().is_some_and(Unit::is_binary);
        let fits = |end: &f64| end.is_finite() && (!is_log || *end > 0.0);
        let between = |(min, max): (f64, f64)| {
            // Ends that are too far from its linear part for a float get a linear scale.
            let scales = [symlog, None].map(|symlog| Self { min, max, is_log, symlog, is_binary });
            let is_sound = fits(&min) && fits(&max) && min < max;
            scales.into_iter().find(|scale| is_sound && scale.position(max) == 1.0)
        };
        let (min, max) = (style.min.filter(fits), style.max.filter(fits));
        let around = |ends| if is_log { powers_around(ends) } else { padded(ends) };
        let fitted = |(low, high)| {
            let (own_min, own_max) = around((low, high));
            between((min.unwrap_or(own_min), max.unwrap_or(own_max)))
        };
        let data = data.filter(|(low, high)| fits(low) && fits(high));
        (min.zip(max).and_then(between))
            .or_else(|| fitted(data?))
            .or_else(|| fitted(min.xor(max).map(|end| (end, end))?))
            .or_else(|| between(around(data?)))
            .unwrap_or(Self { min: f64::from(is_log), max: 10.0, is_log, symlog: None, is_binary })
    }

    /// From 0 at `min` to 1 at `max`.
    pub fn position(&self, value: f64) -> f64 {
        let along = |value: f64| match self.symlog {
            Some(near) => (value / near).asinh(),
            None if self.is_log => value.max(0.0).log10(),
            None => value,
        };
        fraction(along(value), along(self.min), along(self.max)).clamp(-FARTHEST, FARTHEST)
    }

    /// The position of each value above the [baseline](Self::baseline).
    pub fn heights(&self, values: &[f64]) -> Vec<f64> {
        let (mut heights, baseline, length) =
            (values.to_vec(), self.baseline(), self.max - self.min);
        let is_plain = !self.is_log && self.symlog.is_none() && length.is_finite();
        for height in &mut heights {
            // Nearly all are on a plain scale and in sight, and there may be a million.
            let share = (*height - self.min) / length;
            *height =
                if is_plain && share.abs() <= FARTHEST { share } else { self.position(*height) }
                    - baseline;
        }
        heights
    }

    /// The position that areas and bars rise from: that of zero, or one just out of sight.
    pub fn baseline(&self) -> f64 {
        self.position(0.0).clamp(-1.0, 2.0)
    }

    /// Round values in ascending order, with about `room` gaps between the labelled ones or fewer.
    pub fn ticks(&self, room: f64) -> Vec<Tick> {
        let room = if room >= 1.0 { room.min(MAX_TICKS as f64) } else { 1.0 };
        let mut ticks = match self.symlog {
            Some(near) => self.symlog_ticks(near, room),
            None if self.is_log => self.log_ticks(room),
            None => Vec::new(),
        };
        if ticks.iter().filter(|tick| tick.is_labelled).count() < 2 {
            let even = self.even_ticks(room);
            ticks = if self.is_log && even.len() < 2 && !ticks.is_empty() { ticks } else { even };
        }
        ticks.dedup_by_key(|tick| tick.value);
        ticks
    }

    fn even_ticks(&self, room: f64) -> Vec<Tick> {
        let least = (self.max / room - self.min / room).min(f64::MAX);
        let (digits, exponent) = match self.is_binary {
            true => (least.log2().ceil().exp2(), 0),
            false => round_step(least, &[10.0, 20.0, 25.0, 50.0]),
        };
        let first = (self.min / decimal(digits, exponent)).floor();
        let values = (0..room as usize + 3).map(|n| decimal((first + n as f64) * digits, exponent));
        self.within(values.map(|value| Tick { value, is_labelled: true }))
    }

    fn log_ticks(&self, room: f64) -> Vec<Tick> {
        let (low, high) = (self.min.log10(), self.max.log10());
        let room_per_power = room / (high - low);
        let labelled: &[u8] = match room_per_power {
            22.0.. => &[1, 2, 3, 4, 5, 6, 7, 8, 9],
            7.0.. => &[1, 2, 3, 5, 7],
            3.4.. => &[1, 2, 5],
            _ => &[1],
        };
        let digits = if room_per_power >= 1.0 { 9 } else { 1 };
        let (stride, top) = (room_per_power.recip().ceil().max(1.0) as i32, high.floor() as i32);
        let powers = (low.floor() as i32..=top).filter(|power| (top - power) % stride == 0);
        self.within(powers.flat_map(|power| {
            (1..=digits).map(move |digit| Tick {
                value: decimal(digit.into(), power),
                is_labelled: labelled.contains(&digit),
            })
        }))
    }

    /// Zero, and powers of ten on both sides of it.
    fn symlog_ticks(&self, near: f64, room: f64) -> Vec<Tick> {
        let (low, high) = (near.log10().ceil(), self.max.max(-self.min).max(near).log10());
        let sides = if self.min < 0.0 && self.max > 0.0 { 2.0 } else { 1.0 };
        let stride = (sides * (high - low + 1.0) / room).ceil().max(1.0) as usize;
        let first = low as i32 + stride as i32 - 1;
        let powers =
            Vec::from_iter((first..=high as i32).step_by(stride).map(|it| decimal(1.0, it)));
        let values = powers.iter().rev().map(|power| -power).chain([0.0]).chain(powers.clone());
        self.within(values.map(|value| Tick { value, is_labelled: true }))
    }

    fn within(&self, ticks: impl Iterator<Item = Tick>) -> Vec<Tick> {
        ticks.filter(|tick| (self.min..=self.max).contains(&tick.value)).collect()
    }
}

/// The nearest span that a time axis can show.
pub fn drawable_span((from, to): (f64, f64)) -> (f64, f64) {
    let from = if from.is_nan() { 0.0 } else { from.clamp(-LAST_TIME, LAST_TIME) };
    (from, to.min(LAST_TIME).max(from + 1.0))
}

/// How far from `low` to `high` a value lies, even if their distance is too large for a float.
pub fn fraction(value: f64, low: f64, high: f64) -> f64 {
    let shrink = if (high - low).is_finite() { 1.0 } else { 0.5 };
    (value * shrink - low * shrink) / (high * shrink - low * shrink)
}

/// Round ends a little beyond the data, which do not cross zero for the sake of that.
fn padded((low, high): (f64, f64)) -> (f64, f64) {
    let (extent, size) = ((high - low).min(f64::MAX), low.abs().max(high.abs()));
    // Smaller numbers have too few digits to be rounded.
    if size < f64::MIN_POSITIVE {
        return (-1.0, 1.0);
    }
    let is_level = extent <= size * RESOLUTION;
    let (extent, padding) = if is_level { (size, size) } else { (extent, extent * PADDING) };
    let exponent = power_of(extent) - 1;
    let outward = |end: f64| {
        // The tolerance keeps 3.2 from becoming 3.3 through an error of rounding.
        let steps = ((end + padding) / decimal(1.0, exponent) - 1e-9).ceil();
        decimal(steps, exponent).max(end).min(if end <= 0.0 { 0.0 } else { f64::MAX })
    };
    (0.0 - outward(-low), outward(high))
}

fn powers_around((low, high): (f64, f64)) -> (f64, f64) {
    let spread = f64::from(low == high);
    let (below, above) = (low.log10().floor() - spread, high.log10().ceil() + spread);
    let min = decimal(1.0, below as i32).max(f64::from_bits(1));
    (min.min(low), decimal(1.0, above as i32).min(f64::MAX).max(high))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use lookout_testing::awkward_number;
    use proptest::{option, prelude::*};

    use super::*;
    use crate::{chart::figure::Figure, frame::Frame, style::Color};

    fn labelled(style: Style, data: (f64, f64), room: f64) -> ((f64, f64), Vec<f64>) {
        let scale = Scale::new(&style, Some(data));
        let ticks = scale.ticks(room).into_iter().filter(|tick| tick.is_labelled);
        ((scale.min, scale.max), ticks.map(|tick| tick.value).collect())
    }

    #[test]
    fn a_linear_scale_has_round_ends_and_ticks() {
        let plain = Style::default;
        assert_eq!(labelled(plain(), (1.0, 3.0), 5.0), ((0.8, 3.2), vec![1.0, 1.5, 2.0, 2.5, 3.0]));
        assert_eq!(labelled(plain(), (0.01, 0.3), 4.0), ((0.0, 0.33), vec![0.0, 0.1, 0.2, 0.3]));
        assert_eq!(labelled(plain(), (-5.0, -5.0), 2.0), ((-10.0, 0.0), vec![-10.0, -5.0, 0.0]));
        let bytes = Style { unit: Some(Unit::named("bytes")), min: Some(0.0), ..plain() };
        assert_eq!(labelled(bytes, (900.0, 2_000.0), 3.0).1, [0.0, 1_024.0, 2_048.0]);
        let crossed = Style { min: Some(9.0), max: Some(2.0), ..plain() };
        assert_eq!(labelled(crossed, (1.0, 3.0), 5.0).0, (0.8, 3.2));
    }

    #[test]
    fn a_log_scale_takes_tiny_values_and_odd_bounds() {
        let log = |min, max| Style { log: Some(true), min, max, ..Style::default() };
        assert_eq!(
            labelled(log(None, None), (1e-24, 5.0), 5.0),
            ((1e-24, 10.0), vec![1e-24, 1e-19, 1e-14, 1e-9, 1e-4, 10.0])
        );
        assert_eq!(
            labelled(log(Some(0.095), Some(100.0)), (1.0, 5.0), 5.0),
            ((0.095, 100.0), vec![0.1, 1.0, 10.0, 100.0])
        );
        assert_eq!(labelled(log(Some(0.0), None), (2.0, 50.0), 2.0).0, (1.0, 100.0));
        assert_eq!(labelled(log(Some(11.0), Some(13.0)), (12.0, 12.0), 2.0).1, [11.0, 12.0, 13.0]);
    }

    fn style() -> impl Strategy<Value = Style> {
        let bounds = prop::array::uniform5(option::weighted(0.4, awkward_number()));
        (bounds, any::<[bool; 3]>(), "none|bytes|ms|datetime|dtdurations|hex").prop_map(
            |([min, max, soft_min, soft_max, symlog], [log, stack, negative], unit)| Style {
                symlog,
                min,
                max,
                soft_min,
                soft_max,
                log: Some(log),
                stack: Some(stack),
                negative: Some(negative),
                unit: Some(Unit::named(&unit)),
                ..Style::default()
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 10_000, ..lookout_testing::seeded() })]

        #[test]
        fn any_figure_has_a_scale_that_holds_it(
            style in style(),
            lines in prop::collection::vec(prop::collection::vec(awkward_number(), 0..3), 1..3),
            as_shares: bool,
            room in prop_oneof![0.0..40.0, awkward_number()],
        ) {
            let series = Vec::from_iter(lines.into_iter().map(|values| {
                Frame::of_samples(&Vec::from_iter((0..values.len()).map(|time| time as f64)), &values)
            }));
            let color = Color::nth(0);
            let figure = Figure::new(&Vec::from_iter(series.iter().map(|it| (it, &style, &color))), as_shares);
            let (scale, axis) = (figure.scales((0.0, 9.0))[0], &figure.axes[0]);
            prop_assert!(scale.min.is_finite() && scale.min < scale.max && scale.max.is_finite());
            prop_assert_eq!((scale.position(scale.min), scale.position(scale.max)), (0.0, 1.0));
            for value in figure.plot.lines.concat().into_iter().filter(|value| value.is_finite()) {
                prop_assert!(scale.position(value).abs() <= FARTHEST);
                prop_assert!(value >= scale.min || axis.min == Some(scale.min), "{value} {scale:?}");
                prop_assert!(value <= scale.max || axis.max == Some(scale.max), "{value} {scale:?}");
            }

            let ticks = Vec::from_iter(scale.ticks(room).iter().map(|tick| tick.value));
            prop_assert!(ticks.len() <= 10 * MAX_TICKS && ticks.is_sorted_by(|a, b| a < b));
            prop_assert!(ticks.iter().all(|tick| (0.0..=1.0).contains(&scale.position(*tick))));
            let is_roomy = (6.0..40.0).contains(&room) && scale.max - scale.min > 1e-300;
            let is_wide = scale.max - scale.min > scale.max.abs() * 1e-12;
            prop_assert!(ticks.len() >= 2 || !is_roomy || !is_wide, "{scale:?}");
            let few = &ticks[..ticks.len().min(3)];
            prop_assert_eq!(axis.unit.clone().unwrap().format_ticks(few, None).len(), few.len());
        }

        #[test]
        fn any_span_becomes_one_of_valid_dates(from in awkward_number(), to in awkward_number()) {
            let (from, to) = drawable_span((from, to));
            prop_assert!(-8.61e15 < from && from < to && to < 8.61e15);
        }
    }

    #[test]
    fn a_symmetric_log_scale_has_zero_and_powers_on_both_sides() {
        let style =
            Style { symlog: Some(1.0), min: Some(-100.0), max: Some(100.0), ..Style::default() };
        let scale = Scale::new(&style, None);
        let values = scale.ticks(10.0).into_iter().map(|tick| tick.value);
        assert_eq!(Vec::from_iter(values), [-100.0, -10.0, -1.0, 0.0, 1.0, 10.0, 100.0]);
        assert_eq!(scale.position(0.0), 0.5);
        assert!((scale.position(10.0) - 0.783).abs() < 0.001);
    }
}
