//! Machine code, with whatever its file says about it.

use gfxasm_asm::Disassembly;
use gfxasm_codec::Target;
use gfxasm_isa::FOOTER_MARKS;
use gfxasm_object::{Mark, MarkKind, Object};

use crate::detect::detect_code;
use crate::detection::{Detection, Options};

/// Bytes to decode. From a code object they come with symbols and a target.
#[derive(Clone, Debug, Default)]
pub struct Code {
    #[doc(hidden)]
    pub object: Object,
    /// A processor that a footer, or the text around some hex, points to.
    pub(crate) hint: Option<Target>,
}

impl Code {
    /// Raw machine code, as it lies in memory.
    pub fn new(bytes: Vec<u8>) -> Code {
        let footer = footer(&bytes);
        let marks = Vec::from_iter(
            footer.map(|(offset, _)| Mark { offset, kind: MarkKind::Data { end: bytes.len() } }),
        );
        Code { object: Object { bytes, marks, ..Object::default() }, hint: footer.map(|footer| footer.1) }
    }

    /// Of a code object, its code sections, with `.text` first.
    pub fn bytes(&self) -> &[u8] {
        &self.object.bytes
    }

    /// Finds the processor and wave size, as far as `options` leaves them open.
    pub fn detect(&self, options: &Options) -> Detection {
        detect_code(&self.object, self.hint, options)
    }
}

/// Decodes all of the code. Any bytes will do.
///
/// ```
/// use gfxasm_codec::Target;
/// use gfxasm_import::{Code, disassemble};
///
/// let code = Code::new(0xbf82ffff_u32.to_le_bytes().to_vec());
/// let text = disassemble(&code, Target::parse("gfx900")?).to_assembly();
/// assert!(text.ends_with(".L0000:\n\ts_branch .L0000\n"));
/// # Ok::<(), gfxasm_codec::TargetError>(())
/// ```
pub fn disassemble(code: &Code, target: Target) -> Disassembly<'_> {
    gfxasm_asm::disassemble(&code.object, target)
}

/// Where the footer of a PS4 shader starts, and its processor. The first instruction holds its place, in qwords.
pub(crate) fn footer(bytes: &[u8]) -> Option<(usize, Target)> {
    let count = bytes.strip_prefix(&0xbeeb_03ff_u32.to_le_bytes())?.first_chunk()?;
    let start = usize::try_from((u64::from(u32::from_le_bytes(*count)) + 1) * 8).ok()?;
    let rest = bytes.get(start..)?;
    let (_, processor) = FOOTER_MARKS.pairs().find(|(mark, _)| rest.starts_with(mark.as_bytes()))?;
    Some((start, Target::parse(processor).ok()?))
}
