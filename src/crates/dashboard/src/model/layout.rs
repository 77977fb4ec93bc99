//! Makes the copies of repeated panels, and room for them.

use std::rc::Rc;

use super::panel::{GRID_COLUMNS, Panel, Place};
use crate::scope::Scope;

/// One card in the grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub panel: Rc<Panel>,
    /// Follows the panel's id: `-2` on the second copy, and nothing on the first.
    pub suffix: String,
    pub place: Place,
    pub scope: Rc<Scope>,
}

// With these, `Rc` finds each equal to itself without comparing it, as every render of a card asks.
impl Eq for Panel {}
impl Eq for Scope {}

/// A scope and a suffix for each copy. There is always one, if only to say what is missing.
pub fn copies(repeat: Option<&str>, scope: &Rc<Scope>) -> Vec<(String, Rc<Scope>)> {
    let scopes = repeat.map(|variable| scope.split_by(variable)).unwrap_or_default();
    if scopes.is_empty() {
        return vec![(String::new(), scope.clone())];
    }
    let suffix = |index| if index == 0 { String::new() } else { format!("-{}", index + 1) };
    scopes.into_iter().enumerate().map(|(index, scope)| (suffix(index), scope.into())).collect()
}

pub fn lay_out(panels: &[Rc<Panel>], scope: &Rc<Scope>) -> Vec<Placed> {
    let mut placed = Vec::new();
    // The top of each repeated panel, and the height that its copies add.
    let mut growth = Vec::<(u32, u32)>::new();
    for panel in panels {
        let Place { at, width, height } = panel.place;
        let copies = copies(panel.repeat.as_ref().map(|repeat| repeat.variable.as_str()), scope);
        let count = copies.len() as u32;
        let per_row = panel.repeat.as_ref().and_then(|repeat| repeat.per_row);
        let across = per_row.unwrap_or(1).clamp(1, count.min(GRID_COLUMNS));
        let width = if per_row.is_some() { GRID_COLUMNS / across } else { width };
        for (index, (suffix, scope)) in (0..).zip(copies) {
            let left = |x| if per_row.is_some() { index % across * width } else { x };
            let at = at.map(|(x, y)| (left(x), y + index / across * height));
            let place = Place { at, width, height };
            placed.push(Placed { panel: panel.clone(), suffix, place, scope });
        }
        if let Some((_, top)) = at {
            let added = (count.div_ceil(across) - 1) * height;
            match growth.iter_mut().find(|(other, _)| *other == top) {
                Some((_, most)) => *most = added.max(*most),
                None => growth.push((top, added)),
            }
        }
    }
    for Placed { panel, place, .. } in &mut placed {
        if let (Some((_, top)), Some((_, y))) = (panel.place.at, &mut place.at) {
            *y += growth
                .iter()
                .filter(|(above, _)| *above < top)
                .map(|(_, added)| added)
                .sum::<u32>();
        }
    }
    placed
}

#[cfg(test)]
mod tests {
    use lookout_data::Window;

    use super::*;
    use crate::{model::panel::Repeat, scope::Binding};

    fn places(per_row: Option<u32>) -> Vec<(String, (u32, u32), u32)> {
        let panel = |id: &str, y, repeat| {
            Rc::new(Panel {
                id: id.into(),
                title: String::new(),
                description: None,
                links: Vec::new(),
                is_transparent: false,
                place: Place { at: Some((2, y)), width: 6, height: 4 },
                repeat,
                content: Ok(Rc::default()),
            })
        };
        let hosts = Binding {
            chosen: Ok(["a", "b", "c"].map(Into::into).into()),
            ..Binding::constant("host", "")
        };
        let scope = Scope::new(0, Window::last(1)).with([hosts]).into();
        let panels = [
            panel("cpu", 0, Some(Repeat { variable: "host".into(), per_row })),
            panel("below", 4, None),
        ];
        let placed = lay_out(&panels, &scope).into_iter();
        placed
            .map(|card| {
                (card.panel.id.clone() + &card.suffix, card.place.at.unwrap(), card.place.width)
            })
            .collect()
    }

    #[test]
    fn copies_share_the_width_and_push_down_what_lies_below() {
        let expected = [
            ("cpu", (0, 0), 12),
            ("cpu-2", (12, 0), 12),
            ("cpu-3", (0, 4), 12),
            ("below", (2, 8), 6),
        ];
        assert_eq!(places(Some(2)), expected.map(|(id, at, width)| (id.to_owned(), at, width)));
    }

    #[test]
    fn copies_one_below_the_other_keep_their_size() {
        let expected =
            [("cpu", (2, 0), 6), ("cpu-2", (2, 4), 6), ("cpu-3", (2, 8), 6), ("below", (2, 12), 6)];
        assert_eq!(places(None), expected.map(|(id, at, width)| (id.to_owned(), at, width)));
    }
}
