//! A kernel descriptor, bit by bit, and the edit that flips one of its bits.

use gfxasm_asm::{DescriptorBlock, Program};
use gfxasm_codec::diagnostic::{Fix, Span};
use gfxasm_isa::{KERNEL_DESCRIPTOR, KernelField, KernelRole};
use gfxasm_object::{Identity, descriptor};

use super::inspection::{Encoding, FieldRole, Inspection};
use super::structure::{ROW_BYTES, is_in_row, row_words};

/// The `.amdhsa_kernel` block around a line.
pub struct Descriptor<'a> {
    block: DescriptorBlock,
    identity: Identity,
    source: &'a str,
    /// The field whose directive is on that line.
    chosen: Option<&'static KernelField>,
}

impl<'a> Descriptor<'a> {
    /// Whether a line is worth reading the program for.
    pub fn may_hold(line: &str) -> bool {
        line.contains(KERNEL_DESCRIPTOR.prefix.trim_start_matches('.'))
    }

    /// The program must have been read from `source` for an object file.
    pub fn at(program: &Program, source: &'a str, line: usize, span: Span) -> Option<Descriptor<'a>> {
        let block = program.descriptor_at(line)?;
        let mut here = block.directives.iter().filter(|one| span.range().contains(&one.1.range().start));
        let chosen = here.next().filter(|_| here.next().is_none()).map(|one| one.0);
        Some(Descriptor { block, identity: program.identity(), source, chosen })
    }

    /// The first byte of each row that is drawn: that of the chosen field, or all that have fields.
    pub fn rows(&self) -> Vec<usize> {
        let chosen = self.chosen.filter(|field| field.width > 0);
        let fields = chosen.map_or_else(|| self.fields().collect(), |field| vec![field]);
        let has_field = |start: &usize| fields.iter().any(|field| is_in_row(field, *start));
        (0..KERNEL_DESCRIPTOR.size).step_by(ROW_BYTES).filter(has_field).collect()
    }

    /// It has one encoding for each of the [`rows`](Self::rows), or none and the reason.
    pub fn inspection(&self) -> Inspection {
        let mut sentences =
            Vec::from_iter(self.chosen.map(|field| format!("{}: {}.", field.name, field.meaning)));
        let encodings = match &self.block.bytes {
            Ok(bytes) => self.rows().into_iter().map(|start| self.row(bytes, start)).collect(),
            Err(error) => {
                sentences
                    .insert(0, format!("This descriptor has an error: {}.", error.message.replace('`', "")));
                Vec::new()
            }
        };
        let title = self.block.kernel.clone() + descriptor::SUFFIX;
        Inspection { title, entry: None, encodings, sentences, operands: Vec::new() }
    }

    /// `row` is a place among the [`rows`](Self::rows), and `bit` counts from its start.
    pub fn flip(&self, row: usize, bit: u32) -> Result<Fix, String> {
        let mut bytes = self.block.bytes.clone().map_err(|error| error.message)?;
        let at = 8 * self.rows().get(row).ok_or("there is no such row")? + bit as usize;
        let has_bit = |field: &&KernelField| at.wrapping_sub(field.low.into()) < field.width.into();
        let owner = self.fields().find(has_bit).ok_or("no directive sets it")?;
        bytes[at / 8] ^= 1 << (at % 8);
        let mut values = descriptor::decode(&bytes, self.identity).into_iter();
        let (_, value) = values.find(|one| std::ptr::eq(one.0, owner)).ok_or("a linker sets it")?;

        let directive = format!("{}{}", KERNEL_DESCRIPTOR.prefix, owner.name);
        let stated = self.span_of(owner);
        let known =
            stated.or(self.block.directives.first().map(|one| one.1)).unwrap_or_default().range().start;
        let start = self.source[..known].rfind('\n').map_or(0, |end| end + 1);
        let lead = &self.source[start..known];
        if !lead.trim_start().starts_with(KERNEL_DESCRIPTOR.prefix) {
            return Err("the directive comes from a macro or another file".to_owned());
        }
        let indent = &lead[..lead.len() - lead.trim_start().len()];
        let (span, text) = match stated {
            Some(span) => (span, value.to_string()),
            None => (Span::new(start, start), format!("{indent}{directive} {value}\n")),
        };
        Ok(Fix::new(span, text, format!("flip bit {bit}")))
    }

    fn fields(&self) -> impl Iterator<Item = &'static KernelField> {
        KERNEL_DESCRIPTOR.on(self.identity.target.processor).filter(|field| field.width > 0)
    }

    fn span_of(&self, field: &KernelField) -> Option<Span> {
        self.block.directives.iter().find(|one| std::ptr::eq(one.0, field)).map(|one| one.1)
    }

    fn row(&self, bytes: &[u8], start: usize) -> Encoding {
        let label = |field: &KernelField| {
            let value = match field.get(bytes) {
                _ if field.role == Some(KernelRole::Entry) => "set by a linker".to_owned(),
                value if value == 0 || field.width == 1 => String::new(),
                value => value.to_string(),
            };
            (value, role(field), self.span_of(field))
        };
        let words = row_words(&Vec::from_iter(self.fields()), (bytes, start), "unused", &label);
        Encoding { target: self.identity.target, note: String::new(), words }
    }
}

/// It only chooses a colour: for sizes, for vector registers, for scalar registers and for the rest.
fn role(field: &KernelField) -> FieldRole {
    use KernelRole::*;
    match field.role {
        Some(Lds | Scratch | ArgumentBytes | Entry) => FieldRole::Literal,
        Some(Vgprs | Accumulators | SharedVgprs) => FieldRole::Destination,
        Some(Sgprs | UserSgprs | PreloadOffset) => FieldRole::Source1,
        _ if field.user_sgprs > 0 => FieldRole::Source1,
        _ => FieldRole::Modifier,
    }
}
