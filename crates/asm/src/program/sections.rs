//! Keeps track of the section that statements go to.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};
use gfxasm_codec::names::Names;
use gfxasm_codec::syntax::cursor::Cursor;

use super::RowKind;
use super::parsed::{Run, Section, TEXT};
use super::reader::Reader;

/// A section and a subsection.
type Part = (u32, u32);
/// The number of a run of rows with known sizes, and the offset reached in it.
type Stretch = (u32, u32);

#[derive(Default)]
pub(super) struct Sections {
    names: Names,
    current: Part,
    previous: Option<Part>,
    stack: Vec<(Part, Option<Part>)>,
    is_code: bool,
    stretch: Stretch,
    stretches_made: u32,
    /// Each part that has been entered, named by its two numbers, and where it was left.
    parts: Names,
    paused: Vec<Stretch>,
    current_place: usize,
}

impl Sections {
    #[inline]
    pub fn in_code(&self) -> bool {
        self.is_code
    }

    pub fn stretch(&self) -> Stretch {
        self.stretch
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.stretch.1 = self.stretch.1.wrapping_add(bytes as u32);
    }

    /// Notes that the size of the current row is not known yet.
    pub fn break_stretch(&mut self) {
        self.stretches_made += 1;
        self.stretch = (self.stretches_made, 0);
    }
}

impl Reader<'_> {
    pub fn enter_text(&mut self) {
        self.enter(TEXT, true, 0);
    }

    pub fn enter(&mut self, name: &str, is_code: bool, subsection: u32) {
        let (index, is_new) = self.sections.names.add(name);
        if is_new {
            self.parsed.sections.push(Section { name: name.to_owned(), is_code });
        }
        self.switch_to((index, subsection));
    }

    fn switch_to(&mut self, part: Part) {
        let first_row = self.next_row();
        self.parsed.runs.pop_if(|run| run.first_row == first_row);
        self.parsed.runs.push(Run { first_row, section: part.0, subsection: part.1 });
        let sections = &mut self.sections;
        if let Some(paused) = sections.paused.get_mut(sections.current_place) {
            *paused = sections.stretch;
        }
        let (place, is_new) = sections.parts.add_number(u64::from(part.0) << 32 | u64::from(part.1));
        if is_new {
            sections.break_stretch();
            sections.paused.push(sections.stretch);
        }
        (sections.current_place, sections.stretch) = (place as usize, sections.paused[place as usize]);
        sections.previous = Some(sections.current);
        sections.current = part;
        sections.is_code = self.parsed.sections[part.0 as usize].is_code;
    }

    /// `.text`, `.data` and their like, with an optional subsection.
    pub fn named_section(&mut self, name: &str, mut operands: Cursor) -> Fallible<RowKind> {
        let subsection = self.subsection_number(&mut operands)?;
        self.enter(name, name == TEXT, subsection);
        Ok(RowKind::Directive)
    }

    pub fn subsection(&mut self, mut operands: Cursor) -> Fallible<RowKind> {
        let subsection = self.subsection_number(&mut operands)?;
        self.switch_to((self.sections.current.0, subsection));
        Ok(RowKind::Directive)
    }

    fn subsection_number(&mut self, operands: &mut Cursor) -> Fallible<u32> {
        if operands.at_end() {
            return Ok(0);
        }
        let (number, span) = self.constant(operands)?;
        if operands.peek() != b',' {
            operands.expect_end()?;
        }
        let message = || format!("{number} is not a subsection: the range is 0 to {}", u32::MAX);
        u32::try_from(number).map_err(|_| Diagnostic::error(Kind::Range, span, message()))
    }

    /// `.section` and `.pushsection`. Of the attributes, only the flag for code matters.
    pub fn section(&mut self, mut operands: Cursor, pushes: bool) -> Fallible<RowKind> {
        let name = if operands.peek() == b'"' {
            operands.string()?
        } else {
            let name = operands.rest().split([',', ' ', '\t']).next().unwrap_or_default();
            operands.advance(name.len());
            name
        };
        if name.is_empty() {
            return Err(operands.expected("the name of a section"));
        }
        let mut subsection = 0;
        if operands.eat(b',') && pushes && operands.peek() != b'"' {
            subsection = self.subsection_number(&mut operands)?;
            operands.eat(b',');
        }
        let flags = if operands.peek() == b'"' { operands.string()? } else { "" };
        if pushes {
            self.sections.stack.push((self.sections.current, self.sections.previous));
        }
        let name = if name == ".hsatext" { TEXT } else { name };
        self.enter(name, flags.contains('x') || name.starts_with(".text."), subsection);
        Ok(RowKind::Directive)
    }

    pub fn pop_section(&mut self, span: Span) -> Fallible<RowKind> {
        let unmatched = || Diagnostic::error(Kind::Directive, span, "no `.pushsection` comes before this");
        let (part, previous) = self.sections.stack.pop().ok_or_else(unmatched)?;
        self.switch_to(part);
        self.sections.previous = previous;
        Ok(RowKind::Directive)
    }

    pub fn previous_section(&mut self) -> RowKind {
        self.switch_to(self.sections.previous.unwrap_or_default());
        RowKind::Directive
    }
}
