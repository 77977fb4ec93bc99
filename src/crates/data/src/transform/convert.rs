//! Makes columns hold another kind of value than they came with.

use std::rc::Rc;

use super::{
    settings::Settings,
    step::{Built, Context, Step, each_frame},
};
use crate::{
    frame::{Column, ColumnKind, Frame, Role, Times},
    value::Value,
};

struct Convert {
    names: Vec<String>,
    kind: ColumnKind,
}

pub(super) fn build(settings: &Settings, kind: ColumnKind) -> Built {
    Ok(Rc::new(Convert { names: settings.columns.0.clone(), kind }))
}

impl Step for Convert {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| convert(frame, &self.names, self.kind, context))
    }

    fn needed_columns(&self) -> Vec<&String> {
        self.names.iter().collect()
    }
}

fn convert(frame: &mut Frame, names: &[String], kind: ColumnKind, context: &mut Context) {
    let is_named = |column: &&mut Column| names.iter().any(|name| column.is_called(name));
    for column in frame.columns.iter_mut().filter(is_named) {
        let converted = |cell: Value| match kind {
            _ if cell == Value::Missing => cell,
            ColumnKind::Text => cell.to_string().as_str().into(),
            _ => cell.sample().into(),
        };
        // Only the config says here that a number is a time, and it says milliseconds.
        *column = if kind == ColumnKind::Time && column.kind != ColumnKind::Number {
            let Times { column, note } = Times::read(column, None, context.offset);
            context.notes.extend(note);
            column
        } else {
            column.with_cells(column.cells().map(converted).collect())
        };
        column.kind = kind;
        if column.role == Role::Ignored || kind == ColumnKind::Time {
            column.role = Role::Auto;
        }
    }
}
