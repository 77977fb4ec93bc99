//! Takes the samples out of a range's reply while it arrives. As text they are four times the size,
//! and wasm memory that has once held that is never given back.

use std::rc::Rc;

use leader_proto::{BodyFuture, BodyReader, Extension};
use lookout_data::{ABSENT, MAX_SERIES, Millis};
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value as Json};

/// How many brackets are open at a series' keys, in `{"data": {"result": [{"values": …`.
const SERIES_DEPTH: usize = 4;
const KEY: &[u8] = b"\"values\"";
/// No time and value are longer, however they are spaced.
const LONGEST_PAIR: usize = 1_000;

/// The times that a range is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub(super) step: Millis,
    /// In steps since 1970.
    pub(super) first: i64,
    pub(super) steps: usize,
}

/// What a reader has made of its bytes.
#[derive(Default)]
pub struct Sifted {
    /// The reply, with `[index]` into the series in place of each list of samples.
    pub rest: Vec<u8>,
    pub series: Vec<Rc<[f64]>>,
}

/// What a reader needs in order to go on where another has ended a list.
#[derive(Serialize, Deserialize)]
pub struct Handover {
    grid: Grid,
    lists: usize,
}

pub struct SampleReader {
    grid: Grid,
    sifted: Sifted,
    /// How many have ended, in this reader or in one before it.
    lists: usize,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The samples of the list that is being read, and the part of a pair that has come so far.
    list: Option<(Vec<f64>, Vec<u8>)>,
}

impl BodyReader for SampleReader {
    fn push(&mut self, mut bytes: &[u8]) {
        while let Some((_, remainder)) = self.read_to_handover(bytes) {
            bytes = remainder;
        }
    }

    fn finish(self: Box<Self>) -> BodyFuture {
        Box::pin(std::future::ready(Ok(self.into_body())))
    }
}

impl From<Handover> for SampleReader {
    fn from(Handover { grid, lists }: Handover) -> Self {
        Self { lists, depth: SERIES_DEPTH, ..Self::new(grid) }
    }
}

impl From<SampleReader> for Sifted {
    fn from(reader: SampleReader) -> Self {
        reader.sifted
    }
}

impl SampleReader {
    pub(super) fn new(grid: Grid) -> Self {
        let (sifted, lists, depth) = Default::default();
        Self { grid, sifted, lists, depth, in_string: false, is_escaped: false, list: None }
    }

    /// Reads to the end of the next list, if that is in `bytes`, and then returns what follows it.
    pub fn read_to_handover<'a>(&mut self, mut bytes: &'a [u8]) -> Option<(Handover, &'a [u8])> {
        if self.list.is_none() {
            bytes = self.read_outside(bytes);
        }
        let remainder = self.read_list(bytes)?;
        Some((Handover { grid: self.grid, lists: self.lists }, remainder))
    }

    /// Takes what the reader after it has made of the remainder.
    pub fn append(&mut self, Sifted { rest, series }: Sifted) {
        self.sifted.rest.extend(rest);
        self.sifted.series.extend(series);
    }

    pub fn into_body(self) -> (String, Extension) {
        let Sifted { rest, series } = self.sifted;
        let body = String::from_utf8_lossy(&rest).trim_start_matches('\u{feff}').into();
        (body, Extension::new(series))
    }

    /// Up to the start of the next list. Returns what follows.
    fn read_outside<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' => self.is_escaped = self.in_string,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => {}
                // Lists past the limit stay text, since each costs a whole range however few samples
                // it has. The space tells one from an index.
                b'[' if self.is_at_list() && self.lists >= MAX_SERIES => {
                    self.depth += 1;
                    self.sifted.rest.extend(b"[ ");
                    continue;
                }
                b'[' if self.is_at_list() => {
                    self.list = Some((vec![ABSENT; self.grid.steps], Vec::new()));
                    return &bytes[at + 1..];
                }
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.sifted.rest.push(byte);
        }
        &[]
    }

    fn is_at_list(&self) -> bool {
        let key = self.sifted.rest.trim_ascii_end().strip_suffix(b":").unwrap_or_default();
        self.depth == SERIES_DEPTH && key.trim_ascii_end().ends_with(KEY)
    }

    /// Returns what follows the list, if one ends in `bytes`.
    fn read_list<'a>(&mut self, mut bytes: &'a [u8]) -> Option<&'a [u8]> {
        let (samples, pending) = self.list.as_mut()?;
        while let Some(end) = memchr::memchr(b']', bytes) {
            let is_pair = if pending.is_empty() {
                place(&bytes[..end], &self.grid, samples)
            } else {
                pending.extend_from_slice(&bytes[..end]);
                place(&std::mem::take(pending), &self.grid, samples)
            };
            bytes = &bytes[end + 1..];
            if !is_pair {
                self.sifted.rest.extend(format!("[{}]", self.lists).bytes());
                self.sifted.series.extend(self.list.take().map(|(samples, _)| samples.into()));
                self.lists += 1;
                return Some(bytes);
            }
        }
        pending.extend_from_slice(
            &bytes[..bytes.len().min(LONGEST_PAIR.saturating_sub(pending.len()))],
        );
        None
    }
}

/// Of the series that a reader has taken out of this list.
pub(super) fn index_in(list: &str) -> Option<usize> {
    list.strip_prefix('[')?.strip_suffix(']')?.parse().ok()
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
            let Some([b'"', value @ .., b'"'] | value) = parts.next() else { return true };
            value
        }
    };
    let index = seconds * 1e3 / grid.step as f64 - grid.first as f64 + 0.5;
    if index >= 0.0 && index < samples.len() as f64 {
        samples[index as usize] = number(value);
    }
    true
}

/// Prometheus quotes a number, but not every imitation does.
pub(super) fn number_text(json: &Json) -> Option<&str> {
    json.as_str().or(json.as_number().map(Number::as_str))
}

/// Rust reads `NaN`, `+Inf` and `-Inf` as Prometheus writes them.
pub(super) fn sample(text: &str) -> f64 {
    text.parse().unwrap_or(f64::NAN)
}
