//! Fits the items after the operands to the form's modifiers.

use gfxasm_isa::{Argument, Choice, Modifier, ModifierKind, SPLIT_FORMAT, Symbols};

use super::attempt::{Attempt, Distance, FitResult};
use super::{explain, wording};
use crate::diagnostic::{Diagnostic, Fallible, Kind, counted, listed};
use crate::packed::{self, ArgumentReader, buffer_format, swizzle};
use crate::syntax::expression;
use crate::syntax::statement::{Content, Item};

/// The longest list of bits, as in `op_sel:[0,0,0,1]`.
const MAX_BITS: u32 = 4;

impl<'a> Attempt<'a> {
    #[inline(never)]
    pub(super) fn modifier(&mut self, item: &'a Item<'a>) -> FitResult {
        let modifiers = self.syntax.modifiers;
        let found = modifiers.iter().position(|modifier| modifier.answers_to(item.word));
        let Some(index) = found.filter(|_| !matches!(item.content, Content::Call | Content::Partner)) else {
            return self.miss(Distance::Misplaced, || explain::stray_item(self, item));
        };
        let modifier = modifiers[index];

        let mut later = (index + 1..modifiers.len()).filter(|later| self.given >> later & 1 != 0);
        let is_late = later.any(|later| !(modifier.unordered && modifiers[later].unordered));
        let is_repeated = self.given >> index & 1 != 0;
        self.given |= 1 << index;
        if is_repeated {
            return self.miss(Distance::Near, || explain::repeated_modifier(self, item));
        }
        if is_late {
            return self.miss(Distance::Near, || explain::modifier_order(self, item));
        }
        self.set_modifier(modifier, item)?;
        if modifier.allows(modifier.field.get(&self.words)) {
            return Ok(());
        }
        self.miss(Distance::Near, || {
            let allowed = wording::allowed_values(modifier, self.target);
            Diagnostic::error(Kind::Range, item.span, format!("{} needs {allowed}", self.form.name()))
        })
    }

    fn set_modifier(&mut self, modifier: &'static Modifier, item: &'a Item<'a>) -> FitResult {
        let has_value = matches!(item.content, Content::Setting(_));
        let value = match &modifier.kind {
            ModifierKind::Choice(choices) => self.choice(choices, item)?,
            ModifierKind::Flag if has_value => return self.wrong_shape(item, false),
            ModifierKind::Flag => {
                if item.word == modifier.name && !modifier.field.exists() {
                    self.warn_lost(
                        item.span,
                        format!(
                            "this form has no bit for {} on {}, so it is dropped",
                            item.word, self.target
                        ),
                    );
                }
                u32::from(item.word == modifier.name)
            }
            _ if !has_value => return self.wrong_shape(item, true),
            ModifierKind::Number(_) if !modifier.field.exists() && self.setting(item)? != 0 => {
                return self.miss(Distance::Near, || explain::missing_field(self, item));
            }
            ModifierKind::Number(number) => {
                return self.number(item.word, modifier.field, number, self.setting(item)?, item.inner);
            }
            ModifierKind::Symbol { symbols, numeric, .. } => {
                self.named_value(modifier, symbols, *numeric, item)?
            }
            ModifierKind::Bits { needs_halves: true, .. } if self.names_halves == Some(false) => {
                let message = || {
                    format!(
                        "{} takes {} only where its registers name their halves",
                        self.form.name(),
                        item.word
                    )
                };
                return self.miss(Distance::Near, || Diagnostic::error(Kind::Modifier, item.span, message()));
            }
            ModifierKind::Bits { strict, ignored, .. } => self.bits(modifier, *strict, *ignored, item)?,
            ModifierKind::Swizzle => self.read(item, swizzle::read)?,
            ModifierKind::Format { unified } => {
                self.read(item, |reader| buffer_format::read(reader, modifier, *unified))?
            }
        };
        modifier.field.set(&mut self.words, value);
        Ok(())
    }

    fn wrong_shape<T>(&self, item: &Item, needs_value: bool) -> FitResult<T> {
        let word = item.word;
        Err(match needs_value {
            true => Diagnostic::error(
                Kind::Modifier,
                item.span,
                format!("`{word}` needs a value, written `{word}:value`"),
            ),
            false => Diagnostic::error(Kind::Modifier, item.span, format!("`{word}` takes no value"))
                .with_replacement(word),
        }
        .into())
    }

    fn setting(&self, item: &Item) -> Fallible<i64> {
        match item.content {
            Content::Setting(Some(value)) => Ok(value),
            _ => self.read(item, |reader| Ok(expression::constant(&mut reader.cursor, reader.symbols)?.0)),
        }
    }

    fn named_value(
        &mut self,
        modifier: &'static Modifier,
        names: &'static Symbols,
        numeric: bool,
        item: &'a Item<'a>,
    ) -> Fallible<u32> {
        // The prefix is optional here: `dim:2D` is `dim:SQ_RSRC_IMG_2D`.
        let text = self.statement.text(item.inner);
        if let Some(symbol) =
            names.by_name(text.strip_prefix(names.prefix).unwrap_or(text), self.target.processor)
        {
            if symbol.value > modifier.field.max() {
                let message = format!("{} has too few bits for `{text}`", self.syntax.format.shown);
                return Err(Diagnostic::error(Kind::Range, item.inner, message));
            }
            self.conditional = symbol.beside.map(|_| (item, symbol, modifier)).or(self.conditional);
            let [marks, usual] =
                [&self.syntax.selector, &self.syntax.fixed].map(|words| modifier.field.get(words));
            if (symbol.value ^ usual) & marks != 0 {
                let message = format!("`{text}` selects a form with a result, which then goes to v0");
                self.warn_lost(item.span, message);
            }
            return Ok(symbol.value);
        }
        let what = format!("a value of {}", modifier.name);
        match item.content {
            Content::Setting(Some(_)) if numeric => {
                self.read(item, |reader| reader.number(&what, 0..=names.entries.len() as i64 - 1))
            }
            _ => Err(packed::unknown_name(text, item.inner, &what, names, self.target)),
        }
    }

    fn bits(&mut self, modifier: &Modifier, strict: bool, ignored: u32, item: &Item) -> FitResult<u32> {
        let bits = self.read(item, |reader| list(reader, modifier.name, 1..=MAX_BITS, 1))?;
        let kept = bits & modifier.field.max() & !ignored;
        if bits != kept {
            let entry = (bits ^ kept).trailing_zeros() + 1;
            let message = format!("entry {entry} of {} has no bit in {}", modifier.name, self.form.name());
            if strict {
                return Err(Diagnostic::error(Kind::Range, item.inner, message + ", and must be 0").into());
            }
            self.warn_lost(item.inner, message + ", and is dropped");
        }
        // An operand that names its half has set its own entry. As in LLVM, a list of zeros says nothing.
        let [named, high] = [&self.decided, &self.words].map(|words| modifier.field.get(words));
        let differing = (kept ^ high) & named;
        if bits != 0 && differing != 0 {
            let entry = differing.trailing_zeros() + 1;
            let message =
                format!("entry {entry} of {} picks one half, but its operand names the other", modifier.name);
            return Err(Diagnostic::error(Kind::Conflict, item.inner, message).into());
        }
        Ok(kept | named & high)
    }

    /// Checks a name that holds only beside some values of another modifier, once all are known.
    #[inline(never)]
    pub(super) fn conditional_name(&self) -> FitResult {
        let Some((item, symbol, modifier)) = self.conditional else { return Ok(()) };
        match modifier.symbol(&self.words, self.target.processor) {
            Some(fitting) if fitting.name != symbol.name => self.miss(Distance::Near, || {
                let message = format!(
                    "beside the other modifiers, the value of `{}` means `{}`",
                    symbol.name, fitting.name
                );
                Diagnostic::error(Kind::Conflict, item.inner, message).with_replacement(fitting.name)
            }),
            _ => Ok(()),
        }
    }

    fn choice(&self, choices: &'static [Choice], item: &Item) -> FitResult<u32> {
        let options = choices.iter().filter(|choice| choice.word == item.word);
        let has_value = matches!(item.content, Content::Setting(_));
        for choice in options.clone() {
            match choice.argument {
                Argument::None if !has_value => return Ok(choice.code),
                _ if !has_value => return self.wrong_shape(item, true),
                Argument::None => return self.wrong_shape(item, false),
                Argument::Lanes { count, bits } => {
                    return Ok(choice.code
                        + self.read(item, |reader| list(reader, item.word, count..=count, bits))?);
                }
                Argument::Range { min, max } => {
                    let value = self.setting(item)?;
                    if (i64::from(min)..=i64::from(max)).contains(&value) {
                        return Ok(choice.code + value as u32 - min);
                    }
                }
            }
        }
        self.miss(Distance::Near, || {
            let range = |choice: &Choice| {
                if let Argument::Range { min, max } = choice.argument { Some((min, max)) } else { None }
            };
            let mut ranges: Vec<(u32, u32)> = options.clone().filter_map(range).collect();
            ranges.sort_by_key(|range| range.0);
            let allowed = ranges
                .iter()
                .map(|(min, max)| if min == max { format!("{min}") } else { format!("from {min} to {max}") });
            Diagnostic::error(
                Kind::Range,
                item.inner,
                format!("{} must be {}", item.word, listed(allowed, "or")),
            )
        })
    }

    /// Takes a buffer format in its older place, before the last operand, if one stands there:
    /// `dfmt:4, nfmt:7` before GFX10, and `format:22` on it.
    #[inline(never)]
    pub(super) fn early_format(&mut self) -> FitResult<bool> {
        let Some(item) = self.peek().filter(|item| matches!(item.content, Content::Setting(Some(_)))) else {
            return Ok(false);
        };
        for (index, modifier) in self.syntax.modifiers.iter().enumerate() {
            let ModifierKind::Format { unified } = modifier.kind else { continue };
            let words: &[&str] =
                if unified { &[modifier.name] } else { &[0, 1].map(|half| SPLIT_FORMAT.parts[half].name) };
            let Some(half) = words.iter().position(|&word| word == item.word) else { break };
            self.take();
            if self
                .statement
                .items
                .iter()
                .any(|other| other.word == item.word && other.span.start < item.span.start)
            {
                return self.miss(Distance::Near, || explain::repeated_modifier(self, item));
            }
            let max =
                if unified { modifier.field.max() } else { buffer_format::split(modifier.field.max())[half] };
            let mut halves = buffer_format::split(modifier.field.get(&self.words));
            halves[half] = self.read(item, |reader| reader.number(item.word, 0..=i64::from(max)))?;
            modifier
                .field
                .set(&mut self.words, if unified { halves[0] } else { buffer_format::join(halves) });
            self.given |= 1 << index;
            return Ok(true);
        }
        Ok(false)
    }

    #[inline]
    pub(super) fn required_modifiers(&self) -> FitResult {
        match self.syntax.precomputed.required_modifiers & !self.given {
            0 => Ok(()),
            missing => self
                .miss(Distance::Far, || explain::missing_modifier(self, missing.trailing_zeros() as usize)),
        }
    }
}

/// Reads `[a,b,...]` and packs the entries from the lowest bit.
fn list(
    reader: &mut ArgumentReader,
    name: &str,
    entries: std::ops::RangeInclusive<u32>,
    bits: u32,
) -> Fallible<u32> {
    let start = reader.cursor.position();
    reader.cursor.expect(b'[')?;
    let (mut packed, mut count) = (0, 0u32);
    while count == 0 || reader.cursor.eat(b',') {
        let entry = reader.number("an entry", 0..=(1 << bits) - 1)?;
        packed |= entry.checked_shl(count.saturating_mul(bits)).unwrap_or(0);
        count += 1;
    }
    reader.cursor.expect(b']')?;
    if entries.contains(&count) {
        return Ok(packed);
    }
    let limit = if entries.start() == entries.end() { "" } else { "at most " };
    let message = format!("{name} takes {limit}{}, not {count}", counted(*entries.end(), "value"));
    Err(Diagnostic::error(Kind::Modifier, reader.cursor.since(start), message))
}
