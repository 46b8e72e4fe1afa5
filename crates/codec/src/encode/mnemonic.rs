//! From a mnemonic as it is written to the forms that it names.

use gfxasm_isa::{Form, Role, SHORT_SUFFIX, SUFFIXES, forms_named};

use crate::target::Target;

/// A mnemonic as written: the forms of its stem on all processors, and its suffix, if any.
#[derive(Clone, Copy)]
pub struct Mnemonic {
    pub forms: &'static [Form],
    pub suffix: &'static str,
}

impl Mnemonic {
    /// `None` if no processor knows the word, in any letter case.
    #[inline]
    pub fn find(word: &str) -> Option<Mnemonic> {
        let (stem, suffix) = split_suffix(word);
        match forms_named(stem) {
            [] => Mnemonic::in_other_case(word),
            forms => Some(Mnemonic { forms, suffix }),
        }
    }

    #[cold]
    fn in_other_case(word: &str) -> Option<Mnemonic> {
        let has_capitals = word.bytes().any(|byte| byte.is_ascii_uppercase());
        if has_capitals { Mnemonic::find(&word.to_ascii_lowercase()) } else { None }
    }

    /// Whether the suffix allows that form. `_e32` also suits formats that have no suffix.
    #[inline]
    pub fn admits(self, form: &Form) -> bool {
        let own = form.syntax().format.suffix;
        self.suffix.is_empty() || self.suffix == if own.is_empty() { SHORT_SUFFIX } else { own }
    }

    #[inline]
    pub(super) fn names(self, form: &Form, target: Target) -> bool {
        form.is_on(target.processor)
            && !matches!(form.role, Role::Former | Role::Half)
            && self.admits(form)
            && form.syntax().suits(target.wave().lanes())
    }

    /// The forms to try, in order.
    pub fn forms_on(self, target: Target) -> impl Iterator<Item = &'static Form> + Clone {
        self.forms.iter().filter(move |form| self.names(form, target))
    }
}

#[inline]
pub(super) fn split_suffix(word: &str) -> (&str, &'static str) {
    SUFFIXES.iter().find_map(|&suffix| Some((word.strip_suffix(suffix)?, suffix))).unwrap_or((word, ""))
}

pub fn is_mnemonic(word: &str) -> bool {
    Mnemonic::find(word).is_some()
}
