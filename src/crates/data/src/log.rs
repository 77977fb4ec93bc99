//! Rows as the lines of a log: a time, a level, a message, and the other fields.

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use macro_rules_attribute::apply;

use crate::{
    frame::{Column, ColumnKind, Frame, PanelData, Role, Times},
    keyword,
    sort::sort_by,
    time::Offset,
};

const TIME_NAMES: [&str; 6] = ["time", "timestamp", "ts", "@timestamp", "datetime", "at"];
const LEVEL_NAMES: [&str; 6] =
    ["level", "severity", "lvl", "loglevel", "levelname", "detected_level"];
const MESSAGE_NAMES: [&str; 7] = ["message", "msg", "text", "line", "log", "body", "value"];
/// Of a message, and of the other fields together.
const MAX_CHARACTERS: usize = 2_000;

#[derive(Debug, Default)]
pub struct LogLine {
    /// Tells it from the others, and stays the same while lines come and go.
    pub id: u64,
    pub time: Option<f64>,
    /// As it was written.
    pub level: String,
    pub message: String,
    /// Each as ` name=value`.
    pub fields: String,
    /// It stands for lines that may be missing.
    pub is_gap: bool,
    /// How many lines like it came right before it, and are not shown.
    pub repeats: usize,
}

/// When two lines count as the same.
#[apply(keyword)]
pub enum Likeness {
    /// They differ in nothing but a timestamp.
    Exact,
    /// In nothing but digits.
    Numbers,
    /// They have the same spaces and punctuation.
    Signature,
}

impl Likeness {
    fn essence(self, message: &str) -> Vec<u8> {
        let bytes = message.bytes();
        match self {
            Self::Exact => {
                let is_in_time = |byte: &u8| byte.is_ascii_digit() || b"TZ:.,+-".contains(byte);
                let runs = message.as_bytes().chunk_by(|a, b| is_in_time(a) == is_in_time(b));
                let is_time = |run: &[u8]| {
                    run.len() > 19 && [run[4], run[7], run[10], run[13], run[16]] == *b"--T::"
                };
                runs.filter(|run| !is_time(run)).flatten().copied().collect()
            }
            Self::Numbers => bytes.filter(|byte| !byte.is_ascii_digit()).collect(),
            Self::Signature => {
                bytes.filter(|it| !it.is_ascii_alphanumeric() && *it != b'_').collect()
            }
        }
    }

    /// Leaves the last of each run of like lines.
    pub fn collapse(self, lines: &mut Vec<LogLine>) {
        lines.dedup_by(|next, kept| {
            let is_repeat = !next.is_gap
                && !kept.is_gap
                && self.essence(&next.message) == self.essence(&kept.message);
            if is_repeat {
                *kept = LogLine { repeats: kept.repeats + 1, ..std::mem::take(next) };
            }
            is_repeat
        });
    }
}

impl LogLine {
    /// `error`, `warning`, `info` or `debug`, by its level or else by the first words of its message.
    pub fn severity(&self) -> Option<&'static str> {
        let words =
            self.message.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let shouted = words.take(4).filter(|word| !word.contains(char::is_lowercase));
        [self.level.as_str()].into_iter().chain(shouted).find_map(|word| {
            Some(match &*word.to_ascii_lowercase() {
                "emerg" | "alert" | "crit" | "critical" | "fatal" | "panic" | "severe" | "err"
                | "error" | "50" | "60" => "error",
                "warn" | "warning" | "40" => "warning",
                "notice" | "info" | "information" | "30" => "info",
                "debug" | "trace" | "verbose" | "20" | "10" => "debug",
                _ => return None,
            })
        })
    }

    /// `search` is in lower case.
    pub fn matches(&self, search: &str) -> bool {
        let mut texts = [&self.level, &self.message, &self.fields].into_iter();
        search.is_empty() || self.is_gap || texts.any(|text| text.to_lowercase().contains(search))
    }
}

/// Oldest first, where every row has a time.
pub fn log_lines(data: &PanelData, offset: Offset) -> Vec<LogLine> {
    let mut lines = Vec::from_iter(data.frames.iter().flat_map(|frame| lines_of(frame, offset)));
    if lines.iter().all(|line| line.time.is_some()) {
        lines.extend(data.gaps.iter().map(|(_, end)| LogLine {
            time: Some(end.next_down()),
            message: "Events may be missing here.".into(),
            is_gap: true,
            ..LogLine::default()
        }));
        sort_by(&mut lines, |a, b| {
            a.time.unwrap_or_default().total_cmp(&b.time.unwrap_or_default())
        });
    }
    let mut taken = BTreeSet::new();
    for (place, line) in lines.iter_mut().enumerate() {
        let mut hasher = DefaultHasher::new();
        (line.time.map(|time| time as i64), &line.message, &line.fields).hash(&mut hasher);
        line.id = hasher.finish();
        while !taken.insert(line.id) {
            place.hash(&mut hasher);
            line.id = hasher.finish();
        }
    }
    lines
}

fn lines_of(frame: &Frame, offset: Offset) -> Vec<LogLine> {
    let named = |names: &[&str]| {
        let called =
            |name: &&str| frame.columns.iter().position(|it| it.name.eq_ignore_ascii_case(name));
        Vec::from_iter(names.iter().filter_map(called))
    };
    let time = frame.columns.iter().position(|it| it.kind == ColumnKind::Time);
    let time = time.or(named(&TIME_NAMES).first().copied());
    let read = |column: &Column| match column.kind {
        ColumnKind::Time => Some(column.clone()),
        _ => Some(Times::read(column, None, offset))
            .filter(|it| it.note.is_none())
            .map(|it| it.column),
    };
    let times = time.and_then(|place| read(&frame.columns[place]));
    let (time, levels) = (time.filter(|_| times.is_some()), named(&LEVEL_NAMES));
    // A whole line comes before a field that has been parsed out of it.
    let whole =
        frame.columns.iter().position(|it| it.name == Column::LINE && it.role == Role::Value);
    let messages = whole.map_or_else(|| named(&MESSAGE_NAMES), |whole| vec![whole]);
    let line = |row| {
        // The lines of one log may come from programs that name their fields differently.
        let [level, message] = [&levels, &messages].map(|places| {
            places.iter().copied().find(|place| !frame.columns[*place].get(row).is_blank())
        });
        let text = |place: Option<usize>| {
            place.map(|place| cut(frame.columns[place].get(row).to_string())).unwrap_or_default()
        };
        let filled = (frame.columns.iter().enumerate())
            .filter(|(at, _)| ![time, level, message].contains(&Some(*at)))
            .map(|(_, it)| (&it.name, it.get(row)))
            .filter(|(_, cell)| !cell.is_blank());
        LogLine {
            time: times.as_ref().and_then(|times| times.get(row).number()),
            level: text(level),
            message: text(message),
            fields: cut(filled.map(|(name, cell)| format!(" {name}={cell}")).collect()),
            ..LogLine::default()
        }
    };
    (0..frame.rows()).map(line).collect()
}

fn cut(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_CHARACTERS) {
        text.replace_range(end.., "…");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_become_lines_in_the_order_of_their_times_with_each_gap_in_its_place() {
        let column = |name, cells: [&str; 3]| Column::inferred(name, cells.map(Into::into).into());
        let frame = vec![
            column("ts", ["2026-01-01T00:00:09Z", "2026-01-01T00:00:01Z", "2026-01-01T00:00:01Z"]),
            column("Level", ["WARN", "", ""]),
            column("msg", ["slow", "[ERROR] an error", "[ERROR] an error"]),
            column("host", ["a", "", ""]),
        ];
        let gaps = vec![(0.0, 1_767_225_605_000.0)];
        let lines = log_lines(
            &PanelData { frames: vec![frame.into()], gaps, ..PanelData::default() },
            &|_| 0,
        );
        let written =
            lines.iter().map(|it| format!("{:?} {}{}", it.severity(), it.message, it.fields));
        let error = "Some(\"error\") [ERROR] an error";
        assert_eq!(
            Vec::from_iter(written),
            [error, error, "None Events may be missing here.", "Some(\"warning\") slow host=a"]
        );
        assert_ne!(lines[0].id, lines[1].id);
        assert_eq!(lines.iter().filter(|line| line.matches("host=a")).count(), 2);
    }

    #[test]
    fn the_number_of_a_line_of_code_is_no_message() {
        let column = |name, cell: &str| Column::inferred(name, vec![cell.into()]);
        let frame = Frame::from(vec![column("Line", "42"), column("Message", "disk full")]);
        assert_eq!(lines_of(&frame, &|_| 0)[0].message, "disk full");
    }

    #[test]
    fn each_line_has_its_message_in_a_field_of_its_own() {
        let column = |name, cells: [&str; 2]| Column::inferred(name, cells.map(Into::into).into());
        let frame = vec![column("msg", ["boom", ""]), column("message", ["", "plain"])].into();
        let lines = lines_of(&frame, &|_| 0).into_iter().map(|it| it.message + "|" + &it.fields);
        assert_eq!(Vec::from_iter(lines), ["boom|", "plain|"]);
    }

    #[test]
    fn a_run_of_like_lines_becomes_its_last_with_a_count() {
        let messages = [
            "ts=2026-01-01T00:00:01.5Z took 5",
            "ts=2026-01-01T00:00:02.25+01:00 took 5",
            "ts=2026-01-01T00:00:03.25+01:00 took 6",
            "at=2026-01-01T00:00:04.25+01:00 lost 7",
        ];
        let collapsed = |likeness: Likeness| {
            let line = |message: &str| LogLine { message: message.into(), ..LogLine::default() };
            let mut lines = Vec::from(messages.map(line));
            likeness.collapse(&mut lines);
            let place =
                |line: &LogLine| messages.iter().position(|it| *it == line.message).unwrap();
            Vec::from_iter(lines.iter().map(|line| (place(line), line.repeats)))
        };
        assert_eq!(collapsed(Likeness::Exact), [(1, 1), (2, 0), (3, 0)]);
        assert_eq!(collapsed(Likeness::Numbers), [(0, 0), (2, 1), (3, 0)]);
        assert_eq!(collapsed(Likeness::Signature), [(0, 0), (3, 2)]);
    }
}
