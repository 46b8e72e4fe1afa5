//! Finds the registers that an item names on the target.

use gfxasm_isa::{Group, NAMED_REGISTERS, NamedRegister, REGISTER_FILES, RegisterFile};

use super::attempt::{Attempt, Distance, FitResult};
use super::explain;
use crate::availability::history;
use crate::diagnostic::{Diagnostic, Kind, Span};
use crate::registers::{self, RegisterRange};
use crate::syntax::cursor::Cursor;
use crate::syntax::register::{Register, register};
use crate::syntax::statement::{Content, Item};
use crate::target::Target;

impl Attempt<'_> {
    /// The register or tuple that an item names on the target, or `None` if it is no register.
    #[inline(always)]
    pub(super) fn locate(&self, item: &Item) -> FitResult<Option<RegisterRange>> {
        Ok(Some(match item.content {
            Content::Register(register) => self.locate_register(register, item.inner)?,
            Content::List => self.joined(item)?,
            _ => return Ok(None),
        }))
    }

    #[inline(always)]
    fn locate_register(&self, register: Register, span: Span) -> FitResult<RegisterRange> {
        match registers::locate(register, self.target) {
            Some(found) => Ok(found),
            None if matches!(register, Register::Half { .. }) => {
                self.miss(Distance::Far, || explain::no_half(self, span))
            }
            None => self.miss(Distance::Near, || missing_register(register, span, self.target)),
        }
    }

    /// Each register of a list such as `[v0, v4]`.
    pub(super) fn members(&self, item: &Item) -> FitResult<Vec<(RegisterRange, Span)>> {
        let mut cursor: Cursor = self.statement.line.within(item.inner);
        cursor.expect(b'[')?;
        let mut members = Vec::new();
        loop {
            let start = cursor.position();
            let register =
                register(&mut cursor, self.symbols)?.ok_or_else(|| cursor.expected("a register"))?;
            members.push((self.locate_register(register, cursor.since(start))?, cursor.since(start)));
            if !cursor.eat(b',') || members.len() > usize::from(u8::MAX) {
                cursor.expect(b']')?;
                return Ok(members);
            }
        }
    }

    /// The tuple that a list of neighbours, such as `[s0, s1]` or `[exec_lo, exec_hi]`, makes.
    fn joined(&self, item: &Item) -> FitResult<RegisterRange> {
        let members = self.members(item)?;
        let (first, dwords) = (members[0].0, members.len().min(usize::from(u8::MAX)) as u8);
        let file = |member: RegisterRange| {
            registers::file_at(member.code, member.group == Group::Agpr, self.target).map(|file| file.prefix)
        };
        let is_stray = |(member, _): &(RegisterRange, Span), code: u16| {
            member.code != code || member.dwords > 1 || file(*member) != file(first)
        };
        let stray = members
            .iter()
            .zip(first.code..)
            .find(|&(member, code)| is_stray(member, code))
            .map(|(member, _)| member.1);
        let exists = dwords == 1
            || file(first).is_some()
            || registers::named_at(first.code, dwords, self.target).is_some();
        match stray.or((!exists).then_some(item.inner)) {
            Some(span) => Err(Diagnostic::error(
                Kind::OperandClass,
                span,
                "this list must be single registers of one kind, in a row",
            )
            .into()),
            None => Ok(if dwords == 1 { first } else { RegisterRange { dwords, ..first } }),
        }
    }
}

/// For a register that the target lacks.
fn missing_register(register: Register, span: Span, target: Target) -> Box<Diagnostic> {
    let (what, having) = match register {
        Register::Named(NamedRegister { name, .. }) => {
            let same = NAMED_REGISTERS.iter().filter(|register| register.name == *name);
            (format!("`{name}`"), same.map(|register| register.processors).collect())
        }
        Register::Numbered { file: RegisterFile { prefix, .. }, .. }
        | Register::Half { file: RegisterFile { prefix, .. }, .. } => {
            if let Some(file) = registers::file(prefix, target) {
                let message = format!("{target} has only {prefix}0 to {prefix}{}", file.count - 1);
                return Diagnostic::error(Kind::Range, span, message);
            }
            let same = REGISTER_FILES.iter().filter(|file| file.prefix == *prefix);
            (format!("`{prefix}` registers"), same.map(|file| file.processors).collect())
        }
    };
    Diagnostic::error(
        Kind::Unavailable,
        span,
        format!("{target} has no {what}: {}", history(having, target.processor)),
    )
}
