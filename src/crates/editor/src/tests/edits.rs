use std::rc::Rc;

use lookout_dashboard::{Area, parse_dashboard, written};
use lookout_testing::damaged;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{sample, sources};
use crate::{Edit, Gesture, History, PanelAt, Part, areas_in, arranged, starters, stepped};

fn area(x: u32, y: u32, width: u32, height: u32) -> Area {
    Area { x, y, width, height }
}

fn overlap(a: &Area, b: &Area) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.bottom() && b.y < a.bottom()
}

#[test]
fn panels_that_flow_fill_the_room_that_placed_ones_leave() {
    let placed = json!({ "type": "table", "position": { "x": 6, "y": 0, "w": 14, "h": 2 } });
    let dashboard = json!({ "panels": [{ "type": "table" }, placed, { "type": "stat" }] });
    assert_eq!(
        areas_in(&dashboard, None),
        [area(0, 2, 12, 8), area(6, 0, 14, 2), area(12, 2, 6, 5)]
    );
}

#[test]
fn a_panel_passes_another_once_it_is_dragged_past_its_middle() {
    let (top, below) = (area(0, 0, 12, 8), area(0, 8, 12, 8));
    assert_eq!(arranged(&[top, below], 0, Gesture::Move, (0, 3)), [top, below]);
    assert_eq!(arranged(&[top, below], 0, Gesture::Move, (0, 5)), [below, top]);
    assert_eq!(arranged(&[top, below], 1, Gesture::Move, (40, 0)), [top, area(12, 0, 12, 8)]);
    assert_eq!(
        arranged(&[top, below], 0, Gesture::Resize, (1, 2)),
        [area(0, 0, 13, 10), area(0, 10, 12, 8)]
    );
    assert_eq!(stepped(&[top, below], 1, Gesture::Move, (0, -1)), Some(vec![below, top]));
    assert_eq!(stepped(&[top, below], 1, Gesture::Move, (0, 1)), None);
}

#[test]
fn a_typed_word_is_one_step_to_undo() {
    let mut history = History::new(json!({ "id": "d" }).into());
    for typed in ["a", "ab"] {
        history.apply(Edit::Type("/time/from".into(), Some(typed.into())));
    }
    history.apply(Edit::Set("/time/from".into(), None));
    assert_eq!(*history.dashboard, json!({ "id": "d" }));
    history.apply(Edit::Undo);
    assert_eq!(history.dashboard["time"]["from"], "ab");
    history.apply(Edit::Undo);
    assert!(!history.can_undo() && history.dashboard["time"].is_null());
}

/// Which edit, on which row and panel, and by how many cells.
type Choice = (u8, Option<usize>, usize, (i32, i32));

fn edit_of(dashboard: &Json, (kind, row, index, by): Choice) -> Edit {
    let at = PanelAt { row, index };
    let arrange =
        |gesture| Edit::Arrange(at, arranged(&areas_in(dashboard, row), index, gesture, by));
    match kind {
        0 => Edit::AddPanel(starters::panel(dashboard, &sources())),
        1 => Edit::AddRow,
        2 => Edit::Duplicate(Part::Panel(at)),
        3 => Edit::Duplicate(Part::Row(index)),
        4 => Edit::Remove(Part::Panel(at)),
        5 => Edit::MovePanel(at, Some(by.0.unsigned_abs() as usize % 3)),
        6 => Edit::MoveRow(index, row.unwrap_or_default()),
        7 => Edit::Select(Part::Row(index)),
        8 => arrange(Gesture::Resize),
        _ => arrange(Gesture::Move),
    }
}

fn edits() -> impl Strategy<Value = Vec<Choice>> {
    prop::collection::vec(
        (0..11_u8, prop::option::of(0..3_usize), 0..4_usize, (-30..30, -30..30)),
        0..20,
    )
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn edits_leave_a_valid_dashboard_with_no_overlap_and_can_all_be_undone(edits in edits()) {
        let opened = Rc::new(sample());
        let mut history = History::new(opened.clone());
        for edit in edits {
            history.apply(edit_of(&history.dashboard, edit));
            for row in [None].into_iter().chain((0..written::items(&history.dashboard["rows"]).len()).map(Some)) {
                let areas = areas_in(&history.dashboard, row);
                prop_assert!(areas.iter().enumerate().all(|(at, a)| areas[..at].iter().all(|b| !overlap(a, b))));
            }
        }
        prop_assert!(parse_dashboard(&history.dashboard, &sources()).is_ok());
        let edited = history.dashboard.clone();
        (0..20).for_each(|_| history.apply(Edit::Undo));
        prop_assert_eq!(history.dashboard.to_string(), opened.to_string());
        (0..20).for_each(|_| history.apply(Edit::Redo));
        prop_assert_eq!(history.dashboard, edited);
    }

    #[test]
    fn any_json_can_be_edited(dashboard in damaged(sample()), edits in edits()) {
        let mut history = History::new(dashboard.into());
        for edit in edits {
            history.apply(edit_of(&history.dashboard, edit));
            prop_assert!(history.selected == Part::Dashboard || history.dashboard.pointer(&history.selected.pointer()).is_some());
        }
    }
}

#[test]
fn a_panel_that_becomes_a_text_or_a_list_of_dashboards_has_no_query_until_it_changes_back() {
    use lookout_dashboard::PanelKind;

    use crate::starters::with_type;
    let stat = json!({ "type": "stat", "query": { "source": "api" } });
    for kind in [PanelKind::Text, PanelKind::DashboardList] {
        let changed = with_type(&stat, kind, &stat, &Json::Null, &sources());
        assert_eq!(changed, json!({ "type": kind.word() }));
        let back = with_type(&changed, PanelKind::Stat, &stat, &Json::Null, &[]);
        assert_eq!(back, stat);
    }
}

#[test]
fn an_added_panel_brings_its_variables_and_changes_no_other_panel() {
    use crate::starters::with_variables;
    let variable = |name, kind| json!({ "name": name, "type": kind });
    let wanted = [variable("host", "custom"), variable("dc", "text"), variable("f", "filters")];
    assert_eq!(with_variables(&json!({}), &wanted), (Some(json!(wanted)), vec![]));
    let busy = json!({ "variables": [variable("host", "query")], "panels": [{ "id": "a" }] });
    let (variables, notes) = with_variables(&busy, &wanted);
    assert_eq!(variables, Some(json!([variable("host", "query"), wanted[1]])));
    assert!(notes[0].contains("$host of its own") && notes[1].contains("$f are left out"));
}
