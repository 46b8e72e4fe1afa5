//! A text's machine code, with how the text was read.

use std::fmt;

use gfxasm_asm::{EncodingCache, Program, Row, limits};
use gfxasm_codec::{Diagnostic, Target};
use gfxasm_object::Relocation;

use crate::detect::Survey;
use crate::detection::{Detection, Options};
use crate::importer::Importer;
use crate::paste::Paste;

/// Assembles a program, or the instructions in a tool's listing.
///
/// Whatever `options` leaves open is detected. A line with an error does not stop the others.
///
/// ```
/// let assembly = gfxasm_import::assemble("again: s_nop 0\ns_branch again", &Default::default());
/// assert_eq!(assembly.code(), [0x00, 0x00, 0x80, 0xbf, 0xfe, 0xff, 0x82, 0xbf]);
/// ```
pub fn assemble(source: &str, options: &Options) -> Assembly {
    let paste = Paste::new(source, options.strict);
    assemble_paste(
        &paste,
        &Survey::of(&paste),
        options,
        &mut EncodingCache::for_one_reading(source.len()),
        usize::MAX,
    )
}

/// A program with more code than `most_bytes` is refused.
pub fn assemble_paste(
    paste: &Paste,
    survey: &Survey,
    options: &Options,
    cache: &mut EncodingCache,
    most_bytes: usize,
) -> Assembly {
    let mut importer = Importer { paste, survey, options, cache };
    let (mut program, mut detection) = importer.run();
    let mut size = 0;
    let last = program
        .is_larger_than(most_bytes)
        .then(|| {
            program.rows().find(|row| {
                size += row.bytes.len();
                size > most_bytes
            })
        })
        .flatten();
    if let Some(span) = last.map(|row| row.span) {
        (program, detection) = importer.refuse(limits::exceeded(
            span,
            "this makes the code too large to compare",
            format!("{} MiB", most_bytes >> 20),
        ));
    }
    Assembly { program, detection, object: None }
}

/// The machine code of a source text, and what became of each line.
pub struct Assembly {
    #[doc(hidden)]
    pub program: Program,
    pub(crate) detection: Detection,
    pub(crate) object: Option<Vec<u8>>,
}

impl Assembly {
    /// The bytes of `.text`, or of the other code sections if that is empty.
    pub fn code(&self) -> &[u8] {
        self.program.code()
    }

    /// The object file, if [`assemble_with`](crate::assemble_with) was asked for one and there are no errors.
    pub fn object(&self) -> Option<&[u8]> {
        self.object.as_deref()
    }

    /// What the code is for, as stated or detected.
    pub fn target(&self) -> Target {
        self.detection.target
    }

    /// How the source was read, and why.
    pub fn detection(&self) -> &Detection {
        &self.detection
    }

    /// In the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.program.diagnostics()
    }

    /// Whether any diagnostic is an error. The code then lacks whatever failed.
    pub fn has_errors(&self) -> bool {
        self.program.error_count() > 0
    }

    /// Every statement, in the order of the source.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.program.rows()
    }

    /// The fields that are left for a linker to fill in, in the order of their rows.
    pub fn relocations(&self) -> &[Relocation] {
        self.program.relocations()
    }

    /// Writes each statement with its offset and words, given the text that was assembled.
    pub fn write_listing(&self, source: &str, out: &mut dyn fmt::Write) -> fmt::Result {
        self.program.write_annotated(source, out)
    }
}
