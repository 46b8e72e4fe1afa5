//! The work-items of a launch, and how they fall into groups.

use std::array;

use gfxasm_codec::Target;

use crate::executable::Kernel;
use crate::launch::{Launch, LaunchError, Setting};
use crate::limits::{MOST_GRID_ITEMS, MOST_GROUP_ITEMS};

pub type Size = [u32; 3];

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub items: Size,
    /// The size of a whole group. The last along each axis may be smaller.
    pub group: Size,
    pub dimensions: usize,
}

impl Grid {
    pub fn new(launch: &Launch, kernel: Option<&Kernel>, target: Target) -> Result<Grid, LaunchError> {
        let items =
            size(&launch.grid, "grid", MOST_GRID_ITEMS).map_err(|problem| Setting::Grid.error(problem))?;
        let group = size(&launch.group, "group", MOST_GROUP_ITEMS)
            .map_err(|problem| Setting::Group.error(problem))?;
        let required = kernel.and_then(|kernel| kernel.required_group);
        let most = kernel
            .and_then(|kernel| kernel.most_group_items)
            .unwrap_or(u32::MAX)
            .min(MOST_GROUP_ITEMS as u32);
        let group = group.or(required).unwrap_or([target.wave().lanes().min(most), 1, 1]);
        if let Some([x, y, z]) = required.filter(|&required| required != group) {
            return Err(Setting::Group.error(format!("the kernel requires a group of {x},{y},{z}")));
        }
        if volume(group) > most.into() {
            let message = format!("the group has {} work-items, and the kernel allows {most}", volume(group));
            return Err(Setting::Group.error(message));
        }
        let items = items.unwrap_or(group);
        let spanned = (0..3).rfind(|&axis| items[axis].max(group[axis]) > 1).unwrap_or(0) + 1;
        Ok(Grid { items, group, dimensions: spanned.max(launch.grid.len()) })
    }

    /// The groups along each axis.
    pub fn groups(&self) -> Size {
        array::from_fn(|axis| self.items[axis].div_ceil(self.group[axis]))
    }

    pub fn group_count(&self) -> u64 {
        volume(self.groups())
    }

    /// The size of the group at a place.
    pub fn size_at(&self, place: Size) -> Size {
        array::from_fn(|axis| self.group[axis].min(self.items[axis] - place[axis] * self.group[axis]))
    }
}

pub fn volume(size: Size) -> u64 {
    size.into_iter().map(u64::from).fold(1, u64::saturating_mul)
}

/// The place of a number, where x counts fastest.
pub fn place_in(size: Size, number: u64) -> Size {
    let [x, y, _] = size.map(u64::from);
    [number % x, number / x % y, number / x / y].map(|coordinate| coordinate as u32)
}

fn size(given: &[u32], what: &str, most: u64) -> Result<Option<Size>, String> {
    let size = array::from_fn(|axis| given.get(axis).copied().unwrap_or(1));
    match given.len() {
        0 => Ok(None),
        4.. => Err(format!("a {what} has at most three dimensions")),
        _ if volume(size) == 0 => Err(format!("a {what} needs at least one work-item in each dimension")),
        _ if volume(size) > most => Err(format!("the {what} is too large: the limit is {most} work-items")),
        _ => Ok(Some(size)),
    }
}
