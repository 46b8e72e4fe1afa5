//! Works out from a whole text of hex whether its numbers are bytes, dwords, values or offsets.

use crate::detection::ByteOrder;
use crate::hex_line::{Scanner, Shape};
use crate::paste::Paste;
use crate::text::is_decimal;

/// What the whole text says about how to read each number.
#[derive(Default)]
pub(crate) struct Style {
    pub has_offsets: bool,
    pub has_addresses: bool,
    pub is_array: bool,
    has_prefixes: bool,
    has_bare_letters: bool,
    /// The most digits in a number with `0x`, and in one without.
    widest: [usize; 2],
    has_large_decimal: bool,
    is_declared_wide: bool,
    pub has_kept_lines: bool,
    /// Where the last number that is wider than a byte ends.
    pub last_wide: u32,
}

impl Style {
    pub fn of(text: &Paste) -> Style {
        let mut style = Style { has_offsets: has_offsets(text), ..Style::default() };
        let mut scanner = Scanner { has_offsets: style.has_offsets, ..Scanner::default() };
        let mut has_decimal_width = false;
        for line in text.source().lines() {
            let shape = scanner.scan(&line, text.is_markup(&line));
            style.has_kept_lines |= shape == Shape::Numbers && !scanner.tokens.is_empty();
            style.has_addresses |= scanner.address.is_some();
            for token in &scanner.tokens {
                let widest = &mut style.widest[usize::from(!token.has_prefix)];
                *widest = token.width().max(*widest);
                style.has_prefixes |= token.has_prefix;
                style.has_bare_letters |=
                    !token.has_prefix && (!is_decimal(token.digits) || token.digits.starts_with("00"));
                style.has_large_decimal |= !token.has_prefix && token.digits.parse::<u8>().is_err();
                // The largest bytes and dwords have so many digits in decimal, and none has in hex.
                has_decimal_width |=
                    token.width() == 10 || (token.width() == 3 && line.statement.contains(','));
                style.last_wide = if token.width() > 2 { token.span.end } else { style.last_wide };
            }
        }
        let is_hex = style.has_prefixes || style.has_bare_letters || style.has_addresses;
        style.is_array = scanner.declaration.is_some() || (has_decimal_width && !is_hex);
        let types = ["int32", "u32", "DWORD", "unsigned int"];
        style.is_declared_wide = scanner
            .declaration
            .is_some_and(|declaration| types.iter().any(|name| declaration.contains(name)));
        style
    }

    /// Whether numbers are values as in C, and not runs of digits.
    pub fn has_values(&self) -> bool {
        (self.has_prefixes || self.is_array)
            && !self.has_bare_letters
            && (self.is_array || self.widest[1] < 8)
    }

    /// The size of a value in bytes.
    pub fn unit(&self) -> usize {
        match self.widest[0].max(if self.has_values() {
            8 * usize::from(self.has_large_decimal)
        } else {
            self.widest[1].min(8)
        }) {
            16.. => 8,
            _ if self.is_declared_wide => 4,
            0..=2 => 1,
            3..=4 => 2,
            _ => 4,
        }
    }

    pub fn usual_order(&self) -> ByteOrder {
        let is_dwords = if self.has_values() {
            self.unit() >= 4
        } else {
            matches!(self.widest[0].max(self.widest[1]), 7..=9 | 16)
        };
        if is_dwords { ByteOrder::Big } else { ByteOrder::Little }
    }
}

/// Whether the first number of each row is an offset: from row to row it grows by the row's size.
fn has_offsets(text: &Paste) -> bool {
    let mut scanner = Scanner::default();
    let mut rows = text.source().lines().filter_map(|line| {
        let is_row = scanner.scan(&line, text.is_markup(&line)) != Shape::Other
            && (scanner.address.is_some() || !scanner.tokens.is_empty());
        let first = scanner.tokens.first().map_or("", |first| first.digits);
        is_row.then(|| {
            (
                scanner.address.map(|_| scanner.address_has_colon),
                first,
                scanner.tokens.len(),
                line.statement.contains(','),
            )
        })
    });
    match (rows.next(), rows.next()) {
        (Some((Some(has_colon), ..)), _) => !has_colon && !text.source().text().trim_start().starts_with('['),
        (Some((None, first, count, false)), Some((None, second, ..)))
            if count > 2 && first.len() >= 4 && first.len() == second.len() =>
        {
            [16, 8].into_iter().any(|radix| {
                let step = || {
                    u64::from_str_radix(second, radix)
                        .ok()?
                        .checked_sub(u64::from_str_radix(first, radix).ok()?)
                };
                step().is_some_and(|step| step == 4 * (count as u64 - 1) || (step == 16 && count <= 6))
            })
        }
        _ => false,
    }
}
