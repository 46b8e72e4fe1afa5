//! Fills global memory, within its limit.

use gfxasm_import::Resolver;
use serde::Serialize;

use crate::launch::{Setting, quoted};
use crate::limits::MOST_MEMORY_BYTES;
use crate::value::Contents;
use crate::wave::{Buffer, Memory};

/// A buffer that an argument or the setting of a register has made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BufferInfo {
    /// `argument 1`, or the registers as they were written.
    pub name: String,
    pub setting: Setting,
    pub address: u64,
    pub size: usize,
    /// The type of its numbers, if its value names one.
    pub type_name: Option<String>,
}

pub(super) struct Buffers<'a> {
    pub memory: Memory,
    pub listed: Vec<BufferInfo>,
    files: Resolver<'a>,
    bytes: u64,
}

impl<'a> Buffers<'a> {
    pub fn new(files: Resolver<'a>) -> Buffers<'a> {
        Buffers { memory: Memory::default(), listed: Vec::new(), files, bytes: 0 }
    }

    pub fn add(&mut self, name: &str, size: u64, bytes: &[u8], is_writable: bool) -> Result<&Buffer, String> {
        self.check_room(size)?;
        self.bytes += size;
        Ok(self.memory.add(name.to_owned(), size as usize, bytes, is_writable))
    }

    pub fn add_given(
        &mut self,
        name: String,
        setting: Setting,
        contents: &Contents,
    ) -> Result<&BufferInfo, String> {
        let (size, bytes) = self.read(contents, setting)?;
        let called =
            if matches!(setting, Setting::Set(_)) { format!("the buffer of {name}") } else { name.clone() };
        let address = self.add(&called, size, &bytes, true)?.address;
        let type_name =
            if let Contents::Numbers(_, list) = contents { Some(list.element.to_string()) } else { None };
        self.listed.push(BufferInfo { name, setting, address, size: size as usize, type_name });
        Ok(&self.listed[self.listed.len() - 1])
    }

    /// The size, and the bytes up to the zeros at the end.
    pub fn read(&self, contents: &Contents, setting: Setting) -> Result<(u64, Vec<u8>), String> {
        let bytes = match contents {
            Contents::Zeros(size) => return Ok((*size, Vec::new())),
            Contents::Bytes(bytes) => bytes.clone(),
            Contents::File(name) => {
                (self.files)(name).map_err(|why| format!("cannot read {}: {why}", quoted(name)))?
            }
            Contents::Numbers(count, list) => {
                self.check_room(count.saturating_mul(list.element.bytes as u64))?;
                list.bytes(*count as usize, seed(setting))
            }
        };
        Ok((bytes.len() as u64, bytes))
    }

    fn check_room(&self, size: u64) -> Result<(), String> {
        match self.bytes.saturating_add(size) <= MOST_MEMORY_BYTES {
            true => Ok(()),
            false => Err(format!(
                "this takes too much memory: the limit is {} MiB in all",
                MOST_MEMORY_BYTES >> 20
            )),
        }
    }
}

/// Random numbers differ from one setting to the next, and never from one run to the next.
pub(super) fn seed(setting: Setting) -> u64 {
    match setting {
        Setting::Argument(index) => 2 * index as u64,
        Setting::Set(index) => 2 * index as u64 + 1,
        _ => 0,
    }
}
