//! A row for each value of one column, and a column for each value of another.

use std::rc::Rc;

use super::{
    combined::MAX_CELLS,
    settings::{Settings, SettingsError},
    step::{Built, Context, Step},
};
use crate::{
    frame::{Column, Frame, Role},
    group::group_by,
    value::Value,
};

struct Pivot {
    /// They give the rows, the columns and the cells.
    names: [String; 3],
    fill: Value,
}

pub(super) fn build(settings: &Settings) -> Built {
    let names = settings.columns.0.clone().try_into();
    let names =
        names.map_err(|_| SettingsError::Needs("three columns: for rows, columns and cells"))?;
    let fill = settings.fill.0.first().map(|text| Value::from(text.as_str())).unwrap_or_default();
    Ok(Rc::new(Pivot { names, fill: fill.number().map_or(fill, Value::from) }))
}

impl Step for Pivot {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        let [frame] = &frames[..] else {
            context.notes.push("A pivot needs one table. Merge or join them first.".into());
            return frames;
        };
        let [Some(down), Some(across), Some(cells)] =
            self.names.each_ref().map(|it| frame.called(it))
        else {
            return frames;
        };
        let groups = |by: &Column| group_by(0..frame.rows(), |row| by.get(*row).to_string());
        let (rows, mut columns) = (groups(down), groups(across));
        let most = MAX_CELLS / rows.len().max(1);
        if columns.len() > most {
            context.notes.push(format!("Columns are left out; the limit is {MAX_CELLS} cells."));
            columns.truncate(most);
        }
        let heading = format!("{}\\{}", self.names[0], self.names[1]);
        let firsts = Vec::from_iter(rows.values().map(|rows| rows[0]));
        let keys = Column::new(&heading, down.kind, down.picked(&firsts).cells().collect());
        let filled = columns.iter().map(|(name, own)| {
            let mut column = vec![self.fill.clone(); rows.len()];
            for row in own.iter().filter(|row| cells.get(**row) != Value::Missing) {
                let place = rows.get_index_of(&down.get(*row).to_string());
                place.into_iter().for_each(|place| column[place] = cells.get(*row));
            }
            Column::new(name, cells.kind, column)
        });
        vec![Vec::from_iter([keys.with_role(Role::Name)].into_iter().chain(filled)).into()]
    }

    fn needed_columns(&self) -> Vec<&String> {
        self.names.iter().collect()
    }

    fn works_on_rows(&self) -> bool {
        true
    }
}
