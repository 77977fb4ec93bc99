//! Moves or resizes one panel. The others make way, and all rise as far as they can.

use lookout_dashboard::{Area, GRID_COLUMNS, Place};
use lookout_data::sorted_indices;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Move,
    Resize,
}

/// With the area at `index` moved or resized by so many columns and lines.
pub fn arranged(
    areas: &[Area],
    index: usize,
    gesture: Gesture,
    (across, down): (i32, i32),
) -> Vec<Area> {
    let mut areas = areas.to_vec();
    let Some(own) = areas.get(index).copied().filter(|_| (across, down) != (0, 0)) else {
        return areas;
    };
    if gesture == Gesture::Resize {
        areas[index].width = own.width.saturating_add_signed(across).clamp(1, GRID_COLUMNS - own.x);
        areas[index].height = own.height.saturating_add_signed(down).clamp(1, Place::MAX_HEIGHT);
        return compacted(&areas, |at, area| (area.y, at != index));
    }
    let (x, y) = (
        own.x.saturating_add_signed(across).min(GRID_COLUMNS - own.width),
        own.y.saturating_add_signed(down),
    );
    areas.remove(index);
    areas = compacted(&areas, |_, area| (area.y, true));
    areas.insert(index, Area { x, y, ..own });
    // It goes above each whose middle is below its top.
    compacted(&areas, |at, area| {
        if at == index { (2 * area.y, false) } else { (area.y + area.bottom(), true) }
    })
}

/// For an arrow key: the least move in that direction that takes the panel anywhere.
pub fn stepped(
    areas: &[Area],
    index: usize,
    gesture: Gesture,
    (across, down): (i32, i32),
) -> Option<Vec<Area>> {
    let own = areas.get(index)?;
    let lines = areas.iter().map(|area| area.bottom()).max()?.min(2 * Place::MAX_HEIGHT);
    let most = if gesture == Gesture::Move && down != 0 { lines as i32 } else { 1 };
    let mut tries =
        (1..=most).map(|times| arranged(areas, index, gesture, (across * times, down * times)));
    tries.find(|after| {
        after[index] != *own && (most == 1 || after[index].y.cmp(&own.y) == down.cmp(&0))
    })
}

/// In the order of `rank`, each comes to lie just below those before it in its columns.
pub(crate) fn compacted(areas: &[Area], rank: impl Fn(usize, &Area) -> (u32, bool)) -> Vec<Area> {
    let (mut after, mut heights) = (areas.to_vec(), [0; GRID_COLUMNS as usize]);
    for index in sorted_indices(areas.len(), &|a, b| rank(a, &areas[a]).cmp(&rank(b, &areas[b]))) {
        let area = &mut after[index];
        let columns = &mut heights[area.x as usize..(area.x + area.width) as usize];
        area.y = columns.iter().copied().max().unwrap_or_default();
        columns.fill(area.bottom());
    }
    after
}
