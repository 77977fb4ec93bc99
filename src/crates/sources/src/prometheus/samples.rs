//! Takes the samples out of a range's reply while it arrives. As text they are four times the size,
//! and wasm memory that has once held that is never given back.

use std::rc::Rc;

use leader_proto::{BodyReader, Extension};
use lookout_data::{ABSENT, MAX_SERIES, Millis};

/// How many brackets are open at a series' keys, in `{"data": {"result": [{"values": …`.
const SERIES_DEPTH: usize = 4;
const KEY: &[u8] = b"\"values\"";
/// No time and value are longer, however they are spaced.
const LONGEST_PAIR: usize = 1_000;

/// The times that a range is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub(super) step: Millis,
    /// In steps since 1970.
    pub(super) first: i64,
    pub(super) steps: usize,
}

/// It leaves the reply with an index into the samples in place of each list of them.
pub struct SampleReader {
    grid: Grid,
    rest: Vec<u8>,
    series: Vec<Rc<[f64]>>,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The samples of the list that is being read, and the part of a pair that has come so far.
    list: Option<(Vec<f64>, Vec<u8>)>,
}

impl BodyReader for SampleReader {
    fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            bytes = match self.list.is_some() {
                true => self.read_list(bytes),
                false => self.read_outside(bytes),
            };
        }
    }

    fn finish(self: Box<Self>) -> (String, Extension) {
        let body = String::from_utf8_lossy(&self.rest).trim_start_matches('\u{feff}').into();
        (body, Extension::new(self.series))
    }
}

impl SampleReader {
    pub fn new(grid: Grid) -> Self {
        let (rest, series) = Default::default();
        Self { grid, rest, series, depth: 0, in_string: false, is_escaped: false, list: None }
    }

    /// Up to the start of the next list. Returns what follows.
    fn read_outside<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' => self.is_escaped = self.in_string,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => {}
                b'[' if self.is_at_list() => {
                    self.list = Some((vec![ABSENT; self.grid.steps], Vec::new()));
                    return &bytes[at + 1..];
                }
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.rest.push(byte);
        }
        &[]
    }

    /// Lists past the limit stay text, since each costs a whole range however few samples it has.
    fn is_at_list(&self) -> bool {
        let key = self.rest.trim_ascii_end().strip_suffix(b":").unwrap_or_default();
        self.depth == SERIES_DEPTH
            && self.series.len() < MAX_SERIES
            && key.trim_ascii_end().ends_with(KEY)
    }

    /// Up to the end of the list. Returns what follows.
    fn read_list<'a>(&mut self, mut bytes: &'a [u8]) -> &'a [u8] {
        let Some((samples, pending)) = &mut self.list else { return bytes };
        while let Some(end) = memchr::memchr(b']', bytes) {
            let is_pair = if pending.is_empty() {
                place(&bytes[..end], &self.grid, samples)
            } else {
                pending.extend_from_slice(&bytes[..end]);
                place(&std::mem::take(pending), &self.grid, samples)
            };
            bytes = &bytes[end + 1..];
            if !is_pair {
                self.rest.extend(self.series.len().to_string().bytes());
                self.series.extend(self.list.take().map(|(samples, _)| samples.into()));
                return bytes;
            }
        }
        pending.extend_from_slice(
            &bytes[..bytes.len().min(LONGEST_PAIR.saturating_sub(pending.len()))],
        );
        &[]
    }
}

/// One for each step, from a whole list: `[[time, "value"], …]`.
pub(super) fn on_grid(list: &str, grid: &Grid) -> Rc<[f64]> {
    let mut samples = vec![ABSENT; grid.steps];
    for pair in list.as_bytes().get(1..).unwrap_or_default().split(|byte| *byte == b']') {
        place(pair, grid, &mut samples);
    }
    samples.into()
}

/// Reads `,[time,"value"`, and returns whether a pair began there.
fn place(text: &[u8], grid: &Grid, samples: &mut [f64]) -> bool {
    let mut at = 0;
    while at < text.len() && text[at] != b'[' {
        at += 1;
    }
    if at == text.len() {
        return false;
    }
    // Most times are whole seconds, which need no float parser.
    let (start, mut seconds) = (at + 1, 0.0);
    at = start;
    while at < text.len() && text[at].is_ascii_digit() {
        seconds = seconds * 10.0 + f64::from(text[at] - b'0');
        at += 1;
    }
    let number = |text: &[u8]| sample(str::from_utf8(text).unwrap_or_default());
    let value = match &text[at..] {
        [b',', b'"', value @ .., b'"'] => value,
        _ => {
            let mut parts = text[start..].split(|byte| *byte == b',').map(<[u8]>::trim_ascii);
            seconds = number(parts.next().unwrap_or_default());
            let Some([b'"', value @ .., b'"']) = parts.next() else { return true };
            value
        }
    };
    let index = seconds * 1e3 / grid.step as f64 - grid.first as f64 + 0.5;
    if index >= 0.0 && index < samples.len() as f64 {
        samples[index as usize] = number(value);
    }
    true
}

/// Rust reads `NaN`, `+Inf` and `-Inf` as Prometheus writes them.
pub(super) fn sample(text: &str) -> f64 {
    text.parse().unwrap_or(f64::NAN)
}
