//! Where an ECP5 has logic, block RAMs and multipliers. The facts are Project Trellis's.

/// A logic tile has this many slots, each a LUT and a flip-flop. Two slots make a slice.
pub const SLOTS: usize = 8;

/// A slot of a tile, counted along the rows, so that a carry chain's sites are consecutive.
pub type Site = usize;

/// A column and a row.
pub type Tile = (usize, usize);
/// A place anywhere on the die, or a force: to the right, and down.
pub type Vector = [f32; 2];

pub fn vector((x, y): Tile) -> Vector {
    [x as u32 as f32, y as u32 as f32]
}

pub fn nearest_tile([x, y]: Vector) -> Tile {
    (x.round() as usize, y.round() as usize)
}

/// What a tile is for. Only a logic tile has more than its first slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Logic,
    BlockRam,
    Multiplier,
    /// Pins, PLLs and the like, which the packer has placed.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Die {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    block_ram_rows: &'static [usize],
    multiplier_rows: &'static [usize],
    /// Those rows have groups of four, which start at these columns.
    groups: &'static [usize],
}

const BLOCK_RAMS_IN_GROUP: [usize; 4] = [0, 2, 4, 6];
const MULTIPLIERS_IN_GROUP: [usize; 4] = [0, 1, 4, 5];
/// Tiles from one row to the next, in the numbering of sites. No die is wider.
const PITCH: usize = 128;
/// Block RAMs and multipliers lie only in rows that are multiples of this apart.
pub const HARD_ROW_PITCH: isize = 12;
/// Tiles at each edge that hold no logic.
pub const RIM: usize = 2;

impl Die {
    pub const LFE5U_25F: Self = Self {
        columns: 73,
        rows: 51,
        block_ram_rows: &[25, 37],
        multiplier_rows: &[13],
        groups: &[4, 13, 22, 33, 42, 51, 60],
    };
    pub const LFE5U_45F: Self = Self {
        columns: 91,
        rows: 72,
        block_ram_rows: &[10, 34, 58],
        multiplier_rows: &[22, 46],
        groups: &[4, 13, 22, 31, 42, 51, 60, 69, 78],
    };
    pub const LFE5U_85F: Self = Self {
        columns: 127,
        rows: 96,
        block_ram_rows: &[22, 46, 70, 82],
        multiplier_rows: &[10, 34, 58],
        groups: &[4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114],
    };

    /// The first slot of a tile.
    pub(crate) fn site(&self, x: usize, y: usize) -> Site {
        (y * PITCH + x) * SLOTS
    }

    pub(crate) fn tile(&self, site: Site) -> Tile {
        (site / SLOTS % PITCH, site / SLOTS / PITCH)
    }

    /// The tile so far to the right and down, unless that is off the die.
    pub(crate) fn beside(&self, (x, y): Tile, (right, down): (isize, isize)) -> Option<Tile> {
        let (x, y) = (x.checked_add_signed(right)?, y.checked_add_signed(down)?);
        (x < self.columns && y < self.rows).then_some((x, y))
    }

    /// What each tile is for, row by row.
    pub(crate) fn resources(&self) -> Vec<Resource> {
        let resource = |tile| self.resource(tile % PITCH, tile / PITCH);
        (0..PITCH * self.rows).map(resource).collect()
    }

    pub(crate) fn tiles_of(&self, resource: Resource) -> impl Iterator<Item = Tile> {
        let tiles = (0..self.rows).flat_map(|y| (0..self.columns).map(move |x| (x, y)));
        tiles.filter(move |&(x, y)| self.resource(x, y) == resource)
    }

    fn resource(&self, x: usize, y: usize) -> Resource {
        let inside = (RIM..self.columns - RIM).contains(&x) && (RIM..self.rows - RIM).contains(&y);
        let (resource, places) = if self.block_ram_rows.contains(&y) {
            (Resource::BlockRam, BLOCK_RAMS_IN_GROUP)
        } else if self.multiplier_rows.contains(&y) {
            (Resource::Multiplier, MULTIPLIERS_IN_GROUP)
        } else if inside {
            return Resource::Logic;
        } else {
            return Resource::Other;
        };
        match self.place_in_group(x) {
            Some(place) if places.contains(&place) => resource,
            _ => Resource::Other,
        }
    }

    fn place_in_group(&self, x: usize) -> Option<usize> {
        let start = self.groups.iter().rfind(|&&start| start <= x)?;
        Some(x - start)
    }

    /// nextpnr's name for the place of a cell of this type.
    pub(crate) fn bel_name(&self, site: Site, cell_type: &str) -> String {
        let ((x, y), slot) = (self.tile(site), site % SLOTS);
        let (slice, half) = (["A", "B", "C", "D"][slot / 2], slot % 2);
        let place = self.place_in_group(x).unwrap_or_default();
        let bel = match cell_type {
            "DP16KD" => format!("EBR{}", place / 2),
            "MULT18X18D" => format!("MULT18_{place}"),
            "TRELLIS_FF" => format!("SLICE{slice}.FF{half}"),
            "TRELLIS_RAMW" => format!("SLICE{slice}.RAMW"),
            _ => format!("SLICE{slice}.K{half}"),
        };
        format!("X{x}/Y{y}/{bel}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_die_has_what_nextpnr_counts() {
        for (die, counts) in [
            (Die::LFE5U_25F, [24_288 / SLOTS, 56, 28]),
            (Die::LFE5U_45F, [43_848 / SLOTS, 108, 72]),
            (Die::LFE5U_85F, [83_640 / SLOTS, 208, 156]),
        ] {
            let count = |wanted| die.tiles_of(wanted).count();
            let kinds = [Resource::Logic, Resource::BlockRam, Resource::Multiplier];
            assert_eq!(kinds.map(count), counts);
        }
    }
}
