//! Rows of coloured stretches of time, as a heatmap and a state timeline draw them.

use crate::{frame::Frame, style::Color, value::Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    /// Counted from the bottom.
    pub lane: usize,
    pub from: f64,
    pub to: f64,
    /// An index into the states.
    pub state: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lanes {
    /// From the bottom up.
    pub names: Vec<String>,
    /// Each text and colour that occurs.
    pub states: Vec<(String, Color)>,
    pub stretches: Vec<Stretch>,
}

impl Lanes {
    /// Adds a lane on top. A sample lasts until the next, and neighbours in one state are joined.
    pub fn add(
        &mut self,
        name: String,
        series: &Frame,
        state_of: &mut dyn FnMut(&mut Self, &Value) -> Option<usize>,
    ) {
        let (lane, times) = (self.names.len(), series.times());
        self.names.push(name);
        for (index, (&from, value)) in times.iter().zip(series.values().cells()).enumerate() {
            let value = Some(value).filter(|value| !value.is_blank() && !value.is_nan());
            let Some(state) = value.and_then(|value| state_of(self, &value)) else { continue };
            let step = from - times[index.saturating_sub(1)];
            let to = times.get(index + 1).copied().unwrap_or(from + step);
            match self.stretches.last_mut() {
                Some(last) if (last.lane, last.state, last.to) == (lane, state, from) => {
                    last.to = to
                }
                _ => self.stretches.push(Stretch { lane, from, to, state }),
            }
        }
    }

    /// The index of a state, which is added if it is new.
    pub fn state(&mut self, text: String, color: Option<Color>) -> usize {
        // A gauge drawn as states has as many as it has samples; the last stands for the rest.
        const MAX_STATES: usize = 200;
        let is_same = |(known, own): &(String, Color)| {
            *known == text && color.as_ref().is_none_or(|color| color == own)
        };
        self.states.iter().position(is_same).unwrap_or_else(|| {
            match self.states.len() {
                count @ ..MAX_STATES => {
                    self.states.push((text, color.unwrap_or(Color::nth(count))))
                }
                MAX_STATES => self.states.push(("Other".into(), Color::nth(8))),
                _ => {}
            }
            self.states.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_neighbours_are_one_stretch_and_a_gap_is_none() {
        let values = vec![1.0, 1.0, f64::NAN, 1.0, 0.0];
        let series = Frame::of_samples(&[0.0, 10.0, 20.0, 30.0, 40.0], &values);
        let mut lanes = Lanes::default();
        lanes.add("up".into(), &series, &mut |lanes, value| {
            Some(lanes.state(value.to_string(), None))
        });
        let stretches: Vec<_> =
            lanes.stretches.iter().map(|each| (each.from, each.to, each.state)).collect();
        assert_eq!(stretches, [(0.0, 20.0, 0), (30.0, 40.0, 0), (40.0, 50.0, 1)]);
    }
}
