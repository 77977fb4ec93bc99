//! What a chart of lines draws: each line's axis, its place in a stack, and its points.

use super::{
    plot::{Plot, Point},
    scale::Scale,
};
use crate::{
    frame::{Extent, Frame},
    style::{Axis, Color, Draw, Style},
    unit::Unit,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub color: Color,
    pub style: Style,
    /// An index into the figure's axes.
    pub axis: usize,
    /// The line that it is stacked on, or down to which its area reaches.
    pub below: Option<usize>,
    /// It is no series, and is not seen. A stacked line rests on it where the one below has gaps.
    pub is_floor: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub lines: Vec<Line>,
    /// The style of the first line on each, with its side decided.
    pub axes: Vec<Style>,
    pub plot: Plot,
    /// One for each line, so that its points are gone through once.
    surveys: Vec<Survey>,
}

#[derive(Clone, Copy, Debug)]
struct Survey {
    low: f64,
    high: f64,
    /// How many points have a value.
    drawn: usize,
}

impl Survey {
    fn of(points: &[f64]) -> Self {
        let mut survey = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, drawn: 0 };
        for &value in points {
            if value.abs() < f64::INFINITY {
                survey.low = if value < survey.low { value } else { survey.low };
                survey.high = if value > survey.high { value } else { survey.high };
                survey.drawn += 1;
            }
        }
        survey
    }
}

impl Figure {
    /// `as_shares` shows each stack as parts of its total.
    pub fn new(drawn: &[(&Frame, &Style, &Color)], as_shares: bool) -> Self {
        let series: Vec<_> = drawn.iter().map(|(series, ..)| *series).collect();
        let mut figure = Self { plot: Plot::align(&series), ..Self::default() };
        let mut stacks = Vec::<(_, Vec<usize>)>::new();
        for (index, (_, style, color)) in drawn.iter().enumerate() {
            let is_stacked = style.stack == Some(true);
            let axis = figure.axis_for(style, is_stacked && as_shares);
            if style.connect_gaps == Some(true) {
                figure.plot.map(index, &mut |_, point| {
                    if point == Point::Gap { Point::Skip } else { point }
                });
            }
            if style.constant == Some(true) {
                let level = figure.plot.points(index).find(|point| point.value().is_some());
                figure.plot.map(index, &mut |_, _| level.unwrap_or(Point::Gap));
            }
            let is_negative = style.negative == Some(true);
            if is_negative {
                figure.plot.map(index, &mut |_, point| {
                    point.value().map_or(point, |value| Point::At(-value))
                });
            }
            let key = (axis, is_negative, &style.stack_group);
            let stack = stacks.iter_mut().find(|(other, _)| is_stacked && *other == key);
            let below = stack.as_ref().and_then(|(_, lines)| lines.last().copied());
            let is_named = |name, (series, style, _): &(&Frame, &Style, _)| {
                *style.title.as_ref().unwrap_or(&series.values().name) == name
            };
            let filled_to = style.fill_to.as_deref();
            let below =
                below.or(filled_to.and_then(|name| drawn.iter().position(|it| is_named(name, it))));
            match stack {
                Some((_, lines)) => lines.push(index),
                None => stacks.extend(is_stacked.then(|| (key, vec![index]))),
            }
            let style = Style { title: None, ..(*style).clone() };
            figure.lines.push(Line {
                color: (*color).clone(),
                style,
                axis,
                below,
                is_floor: false,
            });
        }
        for ((axis, is_negative, _), lines) in &stacks {
            figure.plot.stack(lines, as_shares);
            figure.add_floors(lines);
            let shares_axis_with =
                |line: &Line| line.axis == *axis && line.style.negative == Some(true);
            if !is_negative && !figure.lines.iter().any(shares_axis_with) {
                let has_dip = |line: &usize| {
                    figure
                        .plot
                        .points(*line)
                        .any(|point| point.value().is_some_and(|top| top < 0.0))
                };
                let floor = (!lines.iter().any(has_dip)).then_some(0.0);
                figure.axes[*axis].min = figure.axes[*axis].min.or(floor);
            }
        }
        for (index, line) in figure.lines.iter().enumerate() {
            if figure.axes[line.axis].log == Some(true) {
                figure.plot.map(index, &mut |_, point| match point {
                    Point::At(..=0.0) => Point::Gap,
                    other => other,
                });
            }
        }
        figure.surveys = figure.plot.lines.iter().map(|points| Survey::of(points)).collect();
        figure.widen_axes();
        figure
    }

    /// An area that reached down to a line with gaps would have those gaps too.
    fn add_floors(&mut self, stack: &[usize]) {
        for (place, pair) in stack.windows(2).enumerate() {
            let is_bare = |(lower, upper)| lower == Point::Gap && upper != Point::Gap;
            if self.plot.points(pair[0]).zip(self.plot.points(pair[1])).any(is_bare) {
                let lower = &self.lines[pair[0]];
                let style = Style {
                    draw: lower.style.draw.filter(|draw| *draw != Draw::Points),
                    line_width: Some(0),
                    fill: Some(0),
                    ..Style::default()
                };
                let floor = Line { style, below: None, is_floor: true, ..lower.clone() };
                self.lines[pair[1]].below = Some(self.lines.len());
                self.lines.push(floor);
                self.plot.lines.push(self.plot.floor_on(&stack[..=place]));
            }
        }
    }

    /// For lanes, which are painted apart.
    pub fn without_lines(times: std::rc::Rc<[f64]>) -> Self {
        Self { plot: Plot { times, lines: Vec::new() }, ..Self::default() }
    }

    /// Whether each point of a line has a value.
    pub fn is_unbroken(&self, line: usize) -> bool {
        self.surveys.get(line).is_none_or(|survey| survey.drawn == self.plot.times.len())
    }

    /// The points that are drawn, and the breaks between them.
    pub fn counts(&self) -> (usize, usize) {
        let series = || (0..self.lines.len()).filter(|line| !self.lines[*line].is_floor);
        let broken = series().filter(|line| !self.is_unbroken(*line));
        let breaks = broken.map(|line| self.plot.runs(line).len().saturating_sub(1));
        (series().map(|line| self.surveys[line].drawn).sum(), breaks.sum())
    }

    /// One for each axis, fitted to the samples within a span of time.
    pub fn scales(&self, span: (f64, f64)) -> Vec<Scale> {
        let within = self.plot.within(span);
        // Between two samples, the line from one to the other is what shows.
        let shown = if within.len() > 1 { within } else { self.plot.around(within) };
        let scale = |(axis, style)| Scale::new(style, self.extent_on(axis, shown.clone()));
        self.axes.iter().enumerate().map(scale).collect()
    }

    /// Of the points with these indices, in all lines of an axis.
    fn extent_on(&self, axis: usize, shown: std::ops::Range<usize>) -> Extent {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for line in (0..self.lines.len()).filter(|line| self.lines[*line].axis == axis) {
            let survey = match &self.plot.lines[line] {
                points if points.len() == shown.len() => self.surveys[line],
                points => Survey::of(&points[shown.clone()]),
            };
            (low, high) = (low.min(survey.low), high.max(survey.high));
        }
        (low <= high).then_some((low, high))
    }

    /// A soft end holds until a line passes it. Lines that never leave zero get an axis up to 1.
    fn widen_axes(&mut self) {
        for index in 0..self.axes.len() {
            let Some((low, high)) = self.extent_on(index, 0..self.plot.times.len()) else {
                continue;
            };
            let axis = &mut self.axes[index];
            if (low, high) == (0.0, 0.0)
                && axis.min.is_none_or(|min| min < 1.0)
                && axis.max.is_none()
            {
                (axis.min, axis.max) = (axis.min.or(Some(0.0)), Some(axis.soft_max.unwrap_or(1.0)));
            }
            axis.min = axis.min.or(axis.soft_min.filter(|end| *end <= low && *end < high));
            axis.max = axis.max.or(axis.soft_max.filter(|end| *end >= high && *end > low));
            if axis.centered == Some(true) {
                let reach = axis.min.unwrap_or(low).abs().max(axis.max.unwrap_or(high).abs());
                (axis.min, axis.max) = (Some(-reach), Some(reach));
            }
        }
    }

    /// Lines share an axis unless they differ in unit, or ask for another side.
    fn axis_for(&mut self, style: &Style, is_share: bool) -> usize {
        let mut style = Style { title: None, ..style.clone() };
        if is_share {
            (style.unit, style.min, style.max) =
                (Some(Unit::named("percentunit")), None, Some(1.0));
        }
        let fits = |axis: &Style| {
            axis.unit == style.unit && style.axis.is_none_or(|side| axis.axis == Some(side))
        };
        self.axes.iter().position(fits).unwrap_or_else(|| {
            let is_left_taken = self.axes.iter().any(|axis| axis.axis == Some(Axis::Left));
            style.axis.get_or_insert(if is_left_taken { Axis::Right } else { Axis::Left });
            self.axes.push(style);
            self.axes.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figure(lines: &[(&[f64], Style)], as_shares: bool) -> Figure {
        let series = lines.iter().map(|(values, _)| {
            let times: Vec<f64> = (0..values.len()).map(|time| time as f64).collect();
            Frame::of_samples(&times, values)
        });
        let (series, color): (Vec<_>, _) = (series.collect(), Color::nth(0));
        let drawn: Vec<_> =
            series.iter().zip(lines).map(|(series, line)| (series, &line.1, &color)).collect();
        Figure::new(&drawn, as_shares)
    }

    fn tops(figure: &Figure) -> Vec<Vec<Option<f64>>> {
        figure
            .plot
            .lines
            .iter()
            .map(|line| line.iter().map(|point| Point::from(*point).value()).collect())
            .collect()
    }

    #[test]
    fn another_unit_gets_the_right_axis() {
        let unit = |name| Style { unit: Some(Unit::named(name)), ..Style::default() };
        let figure =
            figure(&[(&[1.0], unit("s")), (&[1.0], unit("bytes")), (&[1.0], unit("s"))], false);
        assert_eq!(figure.lines.iter().map(|line| line.axis).collect::<Vec<_>>(), [0, 1, 0]);
        assert_eq!(figure.axes[1].axis, Some(Axis::Right));
    }

    #[test]
    fn lines_below_the_axis_stack_apart() {
        let up = Style { stack: Some(true), ..Style::default() };
        let down = Style { negative: Some(true), ..up.clone() };
        let lines =
            [(&[1.0][..], up.clone()), (&[2.0], down.clone()), (&[3.0], up), (&[6.0], down)];
        assert_eq!(
            tops(&figure(&lines, false)),
            [[Some(1.0)], [Some(-2.0)], [Some(4.0)], [Some(-8.0)]]
        );
        assert_eq!(
            tops(&figure(&lines, true)),
            [[Some(0.25)], [Some(-0.25)], [Some(1.0)], [Some(-1.0)]]
        );
        assert_eq!(figure(&lines, false).axes[0].min, None);
    }

    #[test]
    fn a_line_rests_on_what_is_left_of_its_stack() {
        let (stacked, gap) = (Style { stack: Some(true), ..Style::default() }, f64::NAN);
        let values = [[1.0, 1.0, gap], [2.0, gap, gap], [4.0; 3]];
        let lines = values.each_ref().map(|values| (&values[..], stacked.clone()));
        let figure = figure(&lines, false);
        assert_eq!(
            Vec::from_iter(figure.lines.iter().map(|line| line.below)),
            [None, Some(0), Some(3), None]
        );
        assert_eq!(tops(&figure)[3], [3.0, 1.0, 0.0].map(Some));
        assert_eq!(figure.counts(), (6, 0));
    }

    #[test]
    fn a_soft_end_gives_way_to_the_data() {
        let soft = Style { soft_min: Some(0.0), soft_max: Some(10.0), ..Style::default() };
        let axis = &figure(&[(&[2.0, 12.0], soft)], false).axes[0];
        assert_eq!((axis.min, axis.max), (Some(0.0), None));
        let flat = &figure(&[(&[0.0, 0.0], Style::default())], false).axes[0];
        assert_eq!((flat.min, flat.max), (Some(0.0), Some(1.0)));
    }

    #[test]
    fn a_scale_follows_the_samples_in_view() {
        let figure = figure(&[(&[900.0, 1.0, 3.0, 2.0, -900.0], Style::default())], false);
        let ends = |span| figure.scales(span).iter().map(|it| (it.min, it.max)).collect::<Vec<_>>();
        assert_eq!(ends((0.5, 3.5)), [(0.8, 3.2)]);
        assert_eq!(ends((1.2, 1.4)), [(0.8, 3.2)]);
    }

    #[test]
    fn a_constant_line_keeps_its_first_value() {
        let constant = Style { constant: Some(true), ..Style::default() };
        assert_eq!(tops(&figure(&[(&[f64::NAN, 3.0, 5.0], constant)], false)), [[Some(3.0); 3]]);
    }

    #[test]
    fn a_log_axis_leaves_a_gap_for_zero() {
        let log = Style { log: Some(true), ..Style::default() };
        assert_eq!(tops(&figure(&[(&[10.0, 0.0, -1.0], log)], false)), [[Some(10.0), None, None]]);
    }
}
