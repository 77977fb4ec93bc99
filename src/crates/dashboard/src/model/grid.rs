//! Where panels lie in the grid, once those that flow have found their places.

use super::panel::{GRID_COLUMNS, Place};

/// In cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Area {
    pub fn bottom(self) -> u32 {
        self.y + self.height
    }

    /// A bit for each column that it covers.
    fn columns(self) -> u32 {
        ((1 << self.width) - 1) << self.x
    }
}

/// As CSS's dense grid has them: each that flows takes the first room that the others leave.
pub fn areas(places: &[Place]) -> Vec<Area> {
    let area = |place: &Place, (x, y)| Area { x, y, width: place.width, height: place.height };
    let mut taken = Taken::default();
    places.iter().filter_map(|place| Some(area(place, place.at?))).for_each(|area| taken.add(area));
    let find = |place: &Place| {
        let found = place.at.map(|at| area(place, at)).or_else(|| {
            let corners = (0..).flat_map(|y| (0..=GRID_COLUMNS - place.width).map(move |x| (x, y)));
            corners.map(|at| area(place, at)).find(|area| taken.has_room_for(*area))
        });
        found.inspect(|area| taken.add(*area)).unwrap_or_default()
    };
    places.iter().map(find).collect()
}

/// The columns in use, for each line of the grid.
#[derive(Default)]
struct Taken(Vec<u32>);

impl Taken {
    fn add(&mut self, area: Area) {
        self.0.resize(self.0.len().max(area.bottom() as usize), 0);
        self.0[area.y as usize..area.bottom() as usize]
            .iter_mut()
            .for_each(|line| *line |= area.columns());
    }

    fn has_room_for(&self, area: Area) -> bool {
        let mut lines = self.0.iter().skip(area.y as usize).take(area.height as usize);
        lines.all(|line| line & area.columns() == 0)
    }
}
