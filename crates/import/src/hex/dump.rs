//! Reads machine code written as hex: dwords, bytes, arrays, dumps, and the words in a listing.

use std::ops::Range;

use gfxasm_asm::{Report, limits};
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span, counted};
use gfxasm_object::{MarkKind, Object, elf};

use super::origins::Origins;
use super::reader::HexReader;
use crate::code::{Code, footer};
use crate::detect::{Survey, infer_order};
use crate::detection::{ByteOrder, Detection, Dialect, InputKind, Options};
use crate::file::take_chosen;
use crate::importer::{as_listing, find_target};
use crate::paste::Paste;

/// The machine code in a text of hex, and where each byte came from.
#[non_exhaustive]
pub struct HexDump {
    /// The bytes that could be read.
    pub code: Code,
    /// The form, the byte order and the processor.
    pub detection: Detection,
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    origins: Origins,
}

/// Reads hex in any common form. Whatever `options` leaves open is detected.
///
/// ```
/// let dump = gfxasm_import::read_hex("00000000: 0000 81bf  ....", &Default::default());
/// assert_eq!(dump.code.bytes(), 0xbf810000u32.to_le_bytes());
/// ```
pub fn read_hex(source: &str, options: &Options) -> HexDump {
    let paste = Paste::new(source, false);
    read_pasted_hex(&paste, &Survey::of(&paste), options)
}

pub fn read_pasted_hex(text: &Paste, survey: &Survey, options: &Options) -> HexDump {
    let is_declared =
        survey.kind == InputKind::Hex && survey.declaration.is_some() && options.target.is_none();
    if is_declared {
        let Detection { target, reason, .. } = survey.detection(options);
        let wave = options.wave.or(survey.stated_wave);
        let mut dump = read_for(text, survey, &Options { target: Some(target), wave, ..*options });
        dump.detection.reason = reason;
        return dump;
    }
    read_for(text, survey, options)
}

fn read_for(text: &Paste, survey: &Survey, options: &Options) -> HexDump {
    let mut reader = HexReader::default();
    let is_listing = survey.kind == InputKind::Assembly && (survey.has_instructions || survey.has_data);
    let result = match survey.refusal() {
        _ if text.is_too_large() => Err(limits::input_too_large()),
        Some(refusal) if refusal.kind == Kind::Foreign => Err(refusal),
        _ if is_listing => reader.read_listing(text, survey),
        _ => reader.read(text),
    };
    let (dialect, usual, is_firm) = result.unwrap_or_else(|error| {
        reader.report.add(error);
        (Dialect::Dwords, ByteOrder::Big, true)
    });
    let HexReader { mut bytes, mut origins, mut report } = reader;
    let order = options
        .byte_order
        .or_else(|| order_of_object(&bytes))
        .unwrap_or_else(|| infer_order(&bytes, usual, is_firm, options));
    if order == ByteOrder::Big {
        bytes.as_chunks_mut::<4>().0.iter_mut().for_each(|dword| dword.reverse());
    }
    let footer = footer(&bytes).map(|(start, _)| start);
    let mut code = if elf::is_object(&bytes) {
        inner_code(&bytes, options, &mut origins, &mut report)
    } else {
        Code::new(bytes)
    };
    code.hint = code.hint.or(survey.hinted());
    if let Some(start) = footer {
        let message = format!(
            "the last {} are a PS4 shader's footer, not code",
            counted((code.object.bytes.len() - start) as u64, "byte")
        );
        report.add(Diagnostic::new(Severity::Note, Kind::Input, origins.span_of(start), message));
        code.object.bytes.truncate(start);
        code.object.marks.clear();
        origins.truncate(start as u32);
    }
    let mut detection = Detection { dialect, byte_order: Some(order), ..code.detect(options) };
    // The same words may be valid on several processors, but are their text on few.
    if is_listing && survey.has_words && options.target.is_none() {
        let finding = find_target(text, Some(&as_listing(text, survey, options)), survey, options);
        if finding.words.agreed > 0 {
            let Detection { target, reason, is_guess, alternatives, .. } = finding.detection;
            let target = code.detect(&Options { target: Some(target), ..*options }).target;
            detection = Detection { target, reason, is_guess, alternatives, ..detection };
        }
    }
    if order != usual && options.byte_order.is_none() {
        let end = if order == ByteOrder::Big { "highest" } else { "lowest" };
        let message =
            format!("each dword is read {end} byte first, because that makes far more sense as code");
        detection.reason += &format!(" E{}.", &message[1..]);
        report.add(Diagnostic::new(Severity::Note, Kind::Input, origins.span_of(0), message));
    }
    let mut diagnostics = report.finish();
    text.align_spans(&mut diagnostics);
    HexDump { code, detection, diagnostics, origins }
}

/// The order in which some bytes are a code object, if they are one.
fn order_of_object(bytes: &[u8]) -> Option<ByteOrder> {
    let mut start = *bytes.first_chunk::<4>()?;
    let as_written = elf::is_object(&start).then_some(ByteOrder::Little);
    start.reverse();
    as_written.or(elf::is_object(&start).then_some(ByteOrder::Big))
}

/// The first code section of a code object that was written as hex.
fn inner_code(file: &[u8], options: &Options, origins: &mut Origins, report: &mut Report) -> Code {
    let first = origins.span_of(0);
    let mut code = take_chosen(file.into(), options.target, |file| elf::Objects::uncompressed(file))
        .unwrap_or_else(|error| {
            report.add(Diagnostic::error(Kind::Input, first, error.to_string()));
            Code::default()
        });
    let Object { bytes, marks, .. } = &mut code.object;
    let end = marks
        .iter()
        .find(|mark| mark.offset > 0 && matches!(mark.kind, MarkKind::Section(_)))
        .map_or(bytes.len(), |mark| mark.offset);
    bytes.truncate(end);
    marks.retain(|mark| mark.offset < end);
    origins.skip(memchr::memmem::find(file, bytes).unwrap_or(0) as u32);
    origins.truncate(end as u32);
    if end > 0 {
        report.add(Diagnostic::new(
            Severity::Note,
            Kind::Input,
            first,
            "this is a code object, so only its first code section is decoded",
        ));
    }
    code
}

impl HexDump {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The offsets of the bytes that a line gives. Lines count from zero.
    #[doc(hidden)]
    pub fn bytes_of_line(&self, line: usize) -> Range<usize> {
        let lines = &self.origins.lines;
        let end_before = |line| {
            lines[..lines.partition_point(|entry| (entry.0 as usize) < line)]
                .last()
                .map_or(0, |entry| entry.1 as usize)
        };
        end_before(line)..end_before(line.saturating_add(1))
    }

    /// Whether a line holds something that is not code, other than a comment.
    #[doc(hidden)]
    pub fn is_skipped(&self, line: usize) -> bool {
        self.origins.skipped.binary_search(&(line as u32)).is_ok()
    }

    /// The number in the source that holds a byte of the code.
    #[doc(hidden)]
    pub fn span_of(&self, offset: usize) -> Span {
        self.origins.span_of(offset)
    }
}
