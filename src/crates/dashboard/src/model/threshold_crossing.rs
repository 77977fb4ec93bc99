//! The values of a panel that have crossed a threshold into a colour of warning.

use lookout_data::{ColorBy, Frame, Style, Value, is_critical};

use super::{kinds::PanelKind, panel::Content};

#[derive(Debug, PartialEq)]
pub struct ThresholdCrossing {
    pub series: String,
    /// As the panel shows it.
    pub value: String,
    /// Red, as opposed to yellow or orange.
    pub is_critical: bool,
}

impl Content {
    pub fn can_cross_threshold(&self) -> bool {
        let styles = self.overrides.iter().map(|over| self.style.clone().overlaid(&over.style));
        styles.chain([self.style.clone()]).any(|style| {
            self.shows_thresholds(&style)
                && style.steps().iter().any(|step| is_critical(&step.color).is_some())
        })
    }

    pub fn crossings(&self, series: &[Frame]) -> Vec<ThresholdCrossing> {
        let values: Vec<_> = series.iter().map(|series| series.figure(self.reducer)).collect();
        let numbers: Vec<f64> = values.iter().filter_map(Value::number).collect();
        let crossings =
            series.iter().map(Frame::values).zip(&values).filter_map(|(series, value)| {
                let style = self.style_of(series).among(0, numbers.iter().copied());
                let reached =
                    style.threshold(value.number()?).filter(|_| self.shows_thresholds(&style));
                Some(ThresholdCrossing {
                    is_critical: is_critical(&reached?.color)?,
                    series: series.name.clone(),
                    value: style.show(value).whole(),
                })
            });
        crossings.collect()
    }

    /// Grafana gives every panel a red threshold at 80, whether it uses it or not.
    fn shows_thresholds(&self, style: &Style) -> bool {
        match self.kind {
            PanelKind::Stat | PanelKind::Gauge | PanelKind::BarGauge => {
                matches!(style.color_by, Some(ColorBy::Thresholds) | None)
            }
            PanelKind::TimeSeries => style.threshold_lines != Some(false),
            _ => false,
        }
    }
}
