//! Where the bars of a bar chart lie on their scale.

use lookout_data::{Column, ColumnKind, Frame, Role, Style, Value, decimal, fraction, round_step};

use super::panel::Content;

/// More would be thinner than a pixel.
const MAX_BARS: usize = 2_000;

#[derive(Debug, PartialEq)]
pub struct Bar {
    /// An index into [`Bars::series`].
    pub series: usize,
    /// Its ends, from 0 to 1.
    pub from: f64,
    pub to: f64,
}

pub struct Bars<'a> {
    /// Names the groups.
    pub category: Option<&'a Column>,
    pub series: Vec<(&'a Column, Style)>,
    /// One for each row, as far as the limit allows.
    pub groups: Vec<Vec<Bar>>,
    /// Round values, evenly spaced from one end of the scale to the other.
    pub ticks: Vec<f64>,
}

impl<'a> Bars<'a> {
    pub fn new(content: &Content, table: &'a Frame) -> Self {
        let named = content.category.as_ref().and_then(|name| table.called(name));
        let first =
            |kind| table.of_kind(kind).find(|column| !matches!(column.get(0), Value::Nested(_)));
        let category = named.or(table.with_role(Role::Label)).or(table.with_role(Role::Name));
        let category = category.or(first(ColumnKind::Text)).or(first(ColumnKind::Time));
        let category = category.or(first(ColumnKind::Boolean));
        let mut series = Vec::new();
        for column in table.number_columns() {
            let style = content.style_of(column);
            let is_hidden = style.hidden == Some(true) || style.in_chart == Some(false);
            if !is_hidden && category.is_none_or(|category| category.name != column.name) {
                series.push((column, style.among(series.len(), column.numbers())));
            }
        }
        let rows = table.rows().min(MAX_BARS / series.len().max(1));
        let mut groups: Vec<_> = (0..rows).map(|row| group(content, &series, row)).collect();
        let bars = || groups.iter().flatten();
        let (min, max) =
            series.first().map_or((None, None), |(column, _)| (column.min, column.max));
        let low =
            min.or(content.style.min).unwrap_or(bars().fold(0.0, |low, bar| bar.from.min(low)));
        let high =
            max.or(content.style.max).unwrap_or(bars().fold(low, |high, bar| bar.to.max(high)));
        let ticks = ticks(low, high);
        let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
        for bar in groups.iter_mut().flatten() {
            [bar.from, bar.to] =
                [bar.from, bar.to].map(|end| fraction(end, low, high).clamp(0.0, 1.0));
        }
        Self { category, series, groups, ticks }
    }
}

/// The bars of one row, with their ends still as values.
fn group(content: &Content, series: &[(&Column, Style)], row: usize) -> Vec<Bar> {
    let number = |(column, style): &(&Column, Style)| {
        let number = column.get(row).number().filter(|number| number.is_finite())?;
        Some(if style.negative == Some(true) { -number } else { number })
    };
    let total: f64 = series.iter().filter_map(number).map(f64::abs).sum();
    let (mut below, mut above, mut bars) = (0.0, 0.0, Vec::new());
    for (index, each) in series.iter().enumerate() {
        let Some(value) = number(each) else { continue };
        let value = if content.percent && total > 0.0 { value / total } else { value };
        let pile = if value < 0.0 { &mut below } else { &mut above };
        let start = if content.style.stack == Some(true) { *pile } else { 0.0 };
        *pile += value;
        bars.push(Bar {
            series: index,
            from: f64::min(start, start + value),
            to: f64::max(start, start + value),
        });
    }
    bars
}

/// At least two, all finite and ascending. Where no round values are, they are the ends.
fn ticks(low: f64, high: f64) -> Vec<f64> {
    let (low, high) = (low.clamp(f64::MIN, f64::MAX.next_down()), high.min(f64::MAX));
    let high = if high > low { high } else { (low + 1.0).max(low.next_up()) };
    let (digits, exponent) = round_step(high / 4.0 - low / 4.0, &[10.0, 20.0, 50.0]);
    let step = decimal(digits, exponent);
    let first = (low / step).floor();
    let steps = (((high / step).ceil() - first) as usize).clamp(1, 6);
    let ticks = (0..=steps).map(|index| decimal((first + index as f64) * digits, exponent));
    let ticks: Vec<f64> = ticks.collect();
    let is_sound = ticks.iter().all(|tick| tick.is_finite()) && ticks.is_sorted_by(|a, b| a < b);
    if is_sound { ticks } else { vec![low, high] }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(stack: bool, percent: bool) -> (Vec<f64>, Vec<(f64, f64)>) {
        let column = |name, value: f64| Column::new(name, ColumnKind::Number, vec![value.into()]);
        let table = Frame::from(vec![column("a", 10.0), column("b", -10.0), column("c", 20.0)]);
        let style = Style { stack: Some(stack), ..Style::default() };
        let bars = Bars::new(&Content { style, percent, ..Content::default() }, &table);
        (bars.ticks, bars.groups[0].iter().map(|bar| (bar.from, bar.to)).collect())
    }

    #[test]
    fn bars_start_at_zero_or_on_those_of_their_sign() {
        let third = 1.0 / 3.0;
        let apart = vec![(third, 2.0 * third), (0.0, third), (third, 1.0)];
        assert_eq!(ends(false, false), (vec![-10.0, 0.0, 10.0, 20.0], apart));
        assert_eq!(ends(true, false).1, [(0.25, 0.5), (0.0, 0.25), (0.5, 1.0)]);
        assert_eq!(ends(true, true).0, [-0.5, 0.0, 0.5, 1.0]);
    }

    #[cfg(not(target_arch = "wasm32"))]
    proptest::proptest! {
        #![proptest_config(lookout_testing::seeded())]

        #[test]
        fn any_bar_lies_on_its_scale(
            values in proptest::collection::vec(lookout_testing::awkward_number(), 1..4),
            bounds in proptest::array::uniform2(proptest::option::of(lookout_testing::awkward_number())),
            stack: bool,
        ) {
            let column = |value: &f64| Column::new("a", ColumnKind::Number, vec![(*value).into()]);
            let table = Frame::from(values.iter().map(column).collect::<Vec<_>>());
            let [min, max] = bounds.map(|bound| bound.filter(|bound| !bound.is_nan()));
            let style = Style { stack: Some(stack), min, max, ..Style::default() };
            let bars = Bars::new(&Content { style, ..Content::default() }, &table);
            assert!(bars.ticks.len() > 1 && bars.ticks.iter().all(|tick| tick.is_finite()));
            let is_placed = |bar: &Bar| 0.0 <= bar.from && bar.from <= bar.to && bar.to <= 1.0;
            assert!(bars.groups[0].iter().all(is_placed), "{:?}", bars.groups);
        }
    }
}
