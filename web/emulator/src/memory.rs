//! The buffers and the LDS, and a window on one of them.

use gfxasm_emulator::Machine;
use gfxasm_emulator::value::Type;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::numbers::{Format, cell_bytes, parse, show};
use crate::table::{Row, ValueTable, Window};

/// A browser cannot scroll through millions of rows, so a table ends after so many.
const MOST_ROWS: usize = 16_384;

/// A buffer, or the LDS, which comes after them.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Area {
    pub name: String,
    pub size: usize,
    pub is_buffer: bool,
    /// It is a buffer, or holds more than zeros.
    pub is_used: bool,
    pub type_name: Option<String>,
    /// The width of the grid, if that is flat and the area has a dword for each work-item.
    pub picture_width: Option<u32>,
}

/// The part of an area that is looked at.
#[derive(Clone, Copy, Deserialize, Tsify)]
pub struct Part {
    pub area: usize,
    /// In bytes.
    pub offset: usize,
    pub format: Format,
    /// The cells in a row, or the pixels.
    pub width: usize,
}

#[derive(Serialize, Tsify)]
pub struct MemoryTable {
    table: ValueTable,
    /// The offset after its last row, whether or not that is among the rows that were wanted.
    end: usize,
}

/// What some bytes of an area were.
pub struct Excerpt {
    area: usize,
    offset: usize,
    bytes: Vec<u8>,
}

pub fn areas(machine: &Machine) -> Vec<Area> {
    let ([width, height, _], lds) = (machine.sizes().0, machine.lds());
    let buffers = machine.buffers().iter().map(|buffer| Area {
        name: buffer.name.clone(),
        size: buffer.size,
        is_buffer: true,
        is_used: true,
        type_name: buffer.type_name.clone(),
        picture_width: (height > 1 && buffer.size as u64 == 4 * u64::from(width) * u64::from(height))
            .then_some(width),
    });
    let lds = (!lds.is_empty()).then(|| Area {
        name: "LDS".into(),
        size: lds.len(),
        is_buffer: false,
        is_used: lds.iter().fold(0, |all, byte| all | byte) != 0,
        type_name: None,
        picture_width: None,
    });
    buffers.chain(lds).collect()
}

/// As many of those bytes as the area has.
pub fn read(machine: &Machine, area: usize, offset: usize, size: usize) -> Vec<u8> {
    if area < machine.buffers().len() {
        return machine.read_buffer(area, offset, size);
    }
    machine.lds().iter().skip(offset).take(size).copied().collect()
}

/// The bits of a cell. The last may be cut short.
pub fn bits_of(cell: &[u8]) -> u64 {
    cell.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

impl Part {
    pub fn cell_type(&self, area: &Area) -> Type {
        self.format.cell_type(area.type_name.as_deref()).packed()
    }

    /// Also gives the bytes that it shows. Cells are lit where they differ from `before`.
    pub fn table(
        &self,
        machine: &Machine,
        window: Window,
        before: Option<&Excerpt>,
    ) -> Option<(MemoryTable, Excerpt)> {
        let area = areas(machine).into_iter().nth(self.area)?;
        let (element, width) = (self.cell_type(&area), self.width.clamp(1, 64));
        let (cell, pitch) = (cell_bytes(element), width * cell_bytes(element));
        let count = area.size.saturating_sub(self.offset).div_ceil(pitch).min(MOST_ROWS);
        let shown = window.within(count);
        let start = self.offset + shown.start * pitch;
        let bytes = read(machine, self.area, start, shown.len() * pitch);
        let is_changed = |offset, now: &[u8]| {
            before.and_then(|old| old.get(self.area, offset, now.len())).is_some_and(|old| old != now)
        };
        let rows = bytes.chunks(pitch).zip((start..).step_by(pitch)).map(|(row, offset)| Row {
            name: offset.to_string(),
            type_name: element.to_string(),
            cells: row.chunks(cell).map(|one| show(element, bits_of(one))).collect(),
            changed: row
                .chunks(cell)
                .zip((offset..).step_by(cell))
                .map(|(one, at)| is_changed(at, one))
                .collect(),
            ..Row::default()
        });
        let heads = (0..width).map(|column| format!("+{}", column * cell)).collect();
        let table = ValueTable { heads, count, first: shown.start, rows: rows.collect(), lit: None };
        Some((
            MemoryTable { table, end: self.offset + count * pitch },
            Excerpt { area: self.area, offset: start, bytes },
        ))
    }

    /// Changes a cell, counted from the part's start.
    pub fn edit(&self, machine: &mut Machine, cell: usize, text: &str) -> Result<(), String> {
        let area = areas(machine).into_iter().nth(self.area).ok_or("there is no such buffer")?;
        let element = self.cell_type(&area);
        let offset = self.offset.saturating_add(cell.saturating_mul(cell_bytes(element)));
        let bytes = parse(element, text)?.to_le_bytes();
        let bytes = &bytes[..cell_bytes(element).min(area.size.saturating_sub(offset))];
        match self.area < machine.buffers().len() {
            true => machine.write_buffer(self.area, offset, bytes),
            false => machine.write_lds(offset, bytes),
        }
    }
}

impl Excerpt {
    fn get(&self, area: usize, offset: usize, size: usize) -> Option<&[u8]> {
        self.bytes.get(offset.checked_sub(self.offset)?..)?.get(..size).filter(|_| area == self.area)
    }
}
