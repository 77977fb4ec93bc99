//! What a panel makes of its frames: the values of a stat or a gauge, and the columns of a table.

use lookout_data::{
    ColorBy, Column, ColumnKind, Duration, Frame, Offset, Paint, PanelData, Reducer, Shown, Style,
    StyledColumn, Value,
};

use super::panel::{Caption, Content};

/// Prometheus itself forgets a series after this long.
const LONGEST_SILENCE: f64 = 300_000.0;

/// One value of a stat, a gauge or a pie.
pub struct Readout<'a> {
    pub series: &'a Frame,
    /// With the ends of its gauge set.
    pub style: Style,
    pub value: Value,
    pub shown: Shown,
    /// Left out where the panel's title says it all.
    pub name: Option<String>,
    /// How long before the range's end the value is from, if that is too long to pass for current.
    pub age: Option<Duration>,
}

impl Readout<'_> {
    /// How far along its gauge the value lies, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.value.number().map_or(0.0, |number| self.style.fraction_of(number))
    }

    pub fn percent_change(&self) -> Option<f64> {
        let change = Reducer::DifferencePercent.apply(self.series.values()).number();
        change.filter(|change| change.is_finite())
    }
}

impl Content {
    pub fn readouts<'a>(&self, data: &'a PanelData, offset: Offset) -> Vec<Readout<'a>> {
        let values = Vec::from_iter(data.frames.iter().map(|series| series.figure(self.reducer)));
        let numbers: Vec<f64> = values.iter().filter_map(Value::number).collect();
        let extent = self.style.bounds.and_then(|_| data.extent());
        let readout = |(index, (series, value)): (usize, (&'a Frame, &Value))| {
            let column = series.values();
            let style = self.style_of(column).fitted(&mut column.numbers(), extent);
            let style = style.among(index, numbers.iter().copied());
            let is_named = match self.caption {
                Caption::Auto => style.title.is_some() || values.len() > 1,
                caption => matches!(caption, Caption::Name | Caption::Both),
            };
            let silence = series
                .silent_for()
                .filter(|_| matches!(self.reducer, Reducer::LastValue | Reducer::LastSample));
            let mut shown = style.show(value);
            let is_instant =
                self.reducer.picks_one() || matches!(self.reducer, Reducer::Min | Reducer::Max);
            if column.kind == ColumnKind::Time && is_instant {
                let styled = StyledColumn { column: column.clone(), style: style.clone() };
                (shown.text, shown.suffix) = (styled.text(value, offset), String::new());
            }
            Readout {
                series,
                value: value.clone(),
                shown,
                name: is_named.then(|| style.title.as_ref().unwrap_or(&column.name).clone()),
                age: silence
                    .filter(|silence| *silence > LONGEST_SILENCE)
                    .map(|silence| Duration(silence as i64)),
                style,
            }
        };
        data.frames.iter().zip(&values).enumerate().map(readout).collect()
    }

    /// With those that are hidden.
    pub fn styled_columns(&self, table: &Frame, data: &PanelData) -> Vec<StyledColumn> {
        let extent = self.style.bounds.and_then(|_| data.extent());
        let styled = |(index, column): (usize, &Column)| {
            let mut style = self.style_of(column);
            style.title = style.title.or_else(|| renumbered(table, index));
            let numbers: Vec<f64> =
                if needs_ends(&style) { column.numbers().collect() } else { Vec::new() };
            let style = style
                .fitted(&mut numbers.iter().copied(), extent)
                .among(index, numbers.into_iter());
            StyledColumn { column: column.clone(), style }
        };
        table.columns.iter().enumerate().map(styled).collect()
    }
}

/// A join numbers columns of one name. Where a later step has left only some, the numbers close up.
fn renumbered(table: &Frame, index: usize) -> Option<String> {
    let (column, twins) = (&table.columns[index], |columns: &[Column]| {
        columns.iter().filter(|other| other.alias == table.columns[index].alias).count()
    });
    let first = column.alias.as_deref()?;
    column.name.strip_prefix(first)?.strip_prefix(' ')?.parse::<u32>().ok()?;
    Some(match twins(&table.columns) {
        1 => first.into(),
        _ => format!("{first} {}", twins(&table.columns[..=index])),
    })
}

/// Whether a cell's look depends on the lowest and the highest of its column.
fn needs_ends(style: &Style) -> bool {
    style.paint == Some(Paint::Gauge)
        || style.relative_thresholds == Some(true)
        || style.gradient.is_some()
        || style.color_by == Some(ColorBy::Gradient)
}
