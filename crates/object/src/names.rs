//! The names that C++ gives to functions.

use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, Symbol};

/// A short name can stand for an endless one.
const LONGEST: usize = 1 << 16;

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text;
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}

pub(crate) fn demangled(name: &str) -> Option<String> {
    demangled_with(name, DemangleOptions::new())
}

fn demangled_with(name: &str, options: DemangleOptions) -> Option<String> {
    let symbol =
        Symbol::new(Some(name).filter(|name| name.starts_with("_Z") && name.len() <= LONGEST)?).ok()?;
    let mut text = Bounded(String::new());
    symbol.structured_demangle(&mut text, &options).ok().map(|()| text.0)
}

/// Whether `wanted` is a symbol's name: as it is, demangled, or demangled and without its parameters or
/// also its template arguments.
pub fn is_named(symbol: &str, wanted: &str) -> bool {
    if symbol == wanted {
        return true;
    }
    // Demangling is slow, and nearly all symbols lack the very word.
    let stem = wanted.rsplit_once("(anonymous namespace)::").map_or(wanted, |halves| halves.1);
    let stem =
        stem.split(['(', '<']).next().and_then(|stem| stem.rsplit([':', ' ']).next()).unwrap_or_default();
    let has_start = |short: String| {
        short.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('<'))
    };
    !stem.is_empty()
        && symbol.contains(stem)
        && (demangled(symbol).is_some_and(|whole| whole == wanted)
            || demangled_with(symbol, DemangleOptions::new().no_params().no_return_type())
                .is_some_and(has_start))
}
