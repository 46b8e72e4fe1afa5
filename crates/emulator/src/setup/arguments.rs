//! Lays out a kernel's arguments: as its metadata says, or else one after the other.

use gfxasm_codec::diagnostic::counted;

use super::buffers::{Buffers, seed};
use super::grid::Grid;
use crate::executable::Parameter;
use crate::launch::{LaunchError, Setting, quoted};
use crate::limits::MOST_ARGUMENT_BYTES;
use crate::value::{Class, List, Type, Value};
use crate::wave::{PRIVATE_BASE, SHARED_BASE};

/// That of the widest access, for a pointer to LDS whose metadata gives none.
const LDS_ALIGNMENT: u64 = 16;
/// The names of float types in OpenCL and C.
const FLOAT_NAMES: [(&str, usize); 3] = [("half", 2), ("float", 4), ("double", 8)];

pub(super) struct Arguments<'a, 'f> {
    pub buffers: &'a mut Buffers<'f>,
    pub bytes: Vec<u8>,
    /// The LDS that has been given out.
    pub lds_bytes: u64,
}

impl Arguments<'_, '_> {
    /// Each at the next multiple of its own alignment.
    pub fn add_in_order(&mut self, given: &[String]) -> Result<(), LaunchError> {
        for (index, text) in given.iter().enumerate() {
            let placed = self.natural(index, text).and_then(|(bytes, alignment)| {
                self.put(self.bytes.len().next_multiple_of(alignment) as u64, &bytes)
            });
            placed.map_err(|problem| Setting::Argument(index).error(problem))?;
        }
        Ok(())
    }

    pub fn add_described(&mut self, given: &[String], parameters: &[Parameter]) -> Result<(), LaunchError> {
        let wanted = Vec::from_iter(parameters.iter().filter(|parameter| !parameter.is_hidden()));
        if wanted.len() != given.len() {
            return Err(Setting::Arguments.error(wrong_count(&wanted, given.len())));
        }
        for (index, (text, parameter)) in given.iter().zip(wanted).enumerate() {
            let placed = self
                .described(index, text, parameter)
                .and_then(|bytes| self.put(parameter.offset.into(), &bytes));
            placed.map_err(|problem| Setting::Argument(index).error(problem))?;
        }
        Ok(())
    }

    /// What a runtime passes by itself. The buffers of its services are null, so using one is a fault.
    pub fn add_hidden(
        &mut self,
        parameter: &Parameter,
        grid: &Grid,
        queue: u64,
        fixed_lds: u64,
    ) -> Result<(), String> {
        let (stem, last) = parameter.kind.rsplit_once('_').unwrap_or_default();
        let value: u64 = match (&*parameter.kind, stem, ["x", "y", "z"].iter().position(|&axis| axis == last))
        {
            // A last group that is not whole is not counted.
            (_, "hidden_block_count", Some(axis)) => (grid.items[axis] / grid.group[axis]).into(),
            (_, "hidden_remainder", Some(axis)) => (grid.items[axis] % grid.group[axis]).into(),
            (_, "hidden_group_size", Some(axis)) => grid.group[axis].into(),
            ("hidden_grid_dims", ..) => grid.dimensions as u64,
            ("hidden_dynamic_lds_size", ..) => self.lds_bytes - fixed_lds,
            ("hidden_shared_base", ..) => SHARED_BASE >> 32,
            ("hidden_private_base", ..) => PRIVATE_BASE >> 32,
            ("hidden_queue_ptr", ..) => queue,
            _ => 0,
        };
        self.put(parameter.offset.into(), &value.to_le_bytes()[..parameter.size.min(8) as usize])
    }

    pub fn put(&mut self, offset: u64, bytes: &[u8]) -> Result<(), String> {
        let end = offset + bytes.len() as u64;
        check_size(end)?;
        self.bytes.resize(self.bytes.len().max(end as usize), 0);
        self.bytes[offset as usize..end as usize].copy_from_slice(bytes);
        Ok(())
    }

    /// The bytes of a value, and their alignment.
    fn natural(&mut self, index: usize, text: &str) -> Result<(Vec<u8>, usize), String> {
        let setting = Setting::Argument(index);
        let list = match Value::parse(text)? {
            Value::Numbers(list) => list,
            Value::Bare(text) => List::parse(text, List::implied_type(text, 4))?,
            Value::Buffer(contents) => {
                let buffer = self.buffers.add_given(format!("argument {index}"), setting, &contents)?;
                return Ok((buffer.address.to_le_bytes().into(), 8));
            }
            Value::Local(size) => return Ok((self.take_lds(size, LDS_ALIGNMENT).into(), 4)),
            _ => return Err(format!("{} is for registers, and cannot be an argument", quoted(text))),
        };
        Ok((list.bytes(list.given().max(1), seed(setting)), list.element.bytes))
    }

    fn described(&mut self, index: usize, text: &str, parameter: &Parameter) -> Result<Vec<u8>, String> {
        let (setting, size) = (Setting::Argument(index), parameter.size as usize);
        check_size(size as u64)?;
        let takes = |what: &str| Err(format!("the kernel takes {what} here, not {}", quoted(text)));
        let bytes = match (&*parameter.kind, Value::parse(text)?) {
            ("global_buffer", Value::Buffer(_)) => self.natural(index, text)?.0,
            ("global_buffer", Value::Bare("0")) => vec![0; size],
            ("global_buffer", _) => return takes("a buffer, such as `zeros:BYTES` or `@FILE`,"),
            ("dynamic_shared_pointer", Value::Local(bytes)) => {
                self.take_lds(bytes, parameter.alignment.map_or(LDS_ALIGNMENT, u64::from)).into()
            }
            ("dynamic_shared_pointer", _) => return takes("LDS, as `local:BYTES`,"),
            ("by_value", Value::Numbers(_)) => self.natural(index, text)?.0,
            ("by_value", Value::Bare(text)) => {
                let list = List::parse(text, implied_type(text, parameter))?;
                list.bytes(list.given().max(1), seed(setting))
            }
            // The bytes of a structure.
            ("by_value", Value::Buffer(contents)) => match self.buffers.read(&contents, setting)? {
                (length, bytes) if length == size as u64 && bytes.is_empty() => vec![0; size],
                (_, bytes) if bytes.len() == size => bytes,
                _ => return takes(&describe(parameter)),
            },
            ("by_value", _) => return takes(&describe(parameter)),
            (kind, _) => return Err(format!("an argument of the kind {} is not emulated", quoted(kind))),
        };
        if bytes.len() == size { Ok(bytes) } else { takes(&describe(parameter)) }
    }

    /// The caller checks the sum.
    fn take_lds(&mut self, size: u64, alignment: u64) -> [u8; 4] {
        let start = self.lds_bytes.checked_next_multiple_of(alignment.max(1)).unwrap_or(u64::MAX);
        self.lds_bytes = start.saturating_add(size);
        (start as u32).to_le_bytes()
    }
}

/// `2` for a `float` is 2.0, and not the bits of a denormal.
fn implied_type(text: &str, parameter: &Parameter) -> Type {
    let stem = parameter
        .type_name
        .as_deref()
        .map(|name| name.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    let each = parameter.size as usize / text.split(',').count();
    match FLOAT_NAMES.iter().find(|float| Some(float.0) == stem) {
        Some(&(_, bytes)) => Type::new(Class::Float, bytes),
        None => List::implied_type(text, if [1, 2, 8].contains(&each) { each } else { 4 }),
    }
}

fn describe(parameter: &Parameter) -> String {
    let what = match &*parameter.kind {
        "global_buffer" => "a buffer".to_owned(),
        "dynamic_shared_pointer" => "LDS".to_owned(),
        "by_value" => format!("a value of {}", counted(parameter.size, "byte")),
        other => quoted(other),
    };
    let declaration = Vec::from_iter([&parameter.type_name, &parameter.name].into_iter().flatten().cloned());
    if declaration.is_empty() { what } else { format!("{what} ({})", quoted(&declaration.join(" "))) }
}

fn wrong_count(wanted: &[&Parameter], given: usize) -> String {
    const MOST_LISTED: usize = 16;
    let listed =
        Vec::from_iter(wanted.iter().take(MOST_LISTED).map(|parameter| describe(parameter))).join(", ");
    let (colon, more) = (
        if wanted.is_empty() { "" } else { ": " },
        if wanted.len() > MOST_LISTED { ", and more" } else { "" },
    );
    format!("the kernel takes {}, not {given}{colon}{listed}{more}", counted(wanted.len() as u64, "argument"))
}

fn check_size(bytes: u64) -> Result<(), String> {
    match bytes <= MOST_ARGUMENT_BYTES {
        true => Ok(()),
        false => Err(format!("the arguments are too large: the limit is {} MiB", MOST_ARGUMENT_BYTES >> 20)),
    }
}
