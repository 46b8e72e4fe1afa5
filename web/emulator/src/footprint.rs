//! The banks or cache lines that the next instruction touches, as the page draws them.

use gfxasm_emulator::Footprint;
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Touched {
    is_lds: bool,
    summary: String,
    rows: Vec<TouchedRow>,
}

#[derive(Serialize, Tsify)]
pub struct TouchedRow {
    label: String,
    /// For each cell that some lanes touch: its column, and those lanes.
    cells: Vec<(usize, Vec<u32>)>,
    columns: usize,
}

impl From<Footprint> for Touched {
    fn from(Footprint { is_lds, summary, rows }: Footprint) -> Touched {
        let row = |(label, masks): (String, Vec<u64>)| {
            let lanes = |mask: u64| Vec::from_iter((0..64).filter(|lane| mask >> lane & 1 != 0));
            let cells =
                masks.iter().enumerate().filter(|cell| *cell.1 != 0).map(|(at, &mask)| (at, lanes(mask)));
            TouchedRow { label, cells: cells.collect(), columns: masks.len() }
        };
        Touched { is_lds, summary, rows: rows.into_iter().map(row).collect() }
    }
}
