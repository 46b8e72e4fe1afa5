//! Which mnemonics name which operations. One may name several, each on its own processors.

use std::sync::LazyLock;

use gfxasm_codec::encode::Mnemonic;
use gfxasm_codec::target::Target;
use gfxasm_isa::{Operation, Processors, Role, forms_named, mnemonics};

pub(super) struct Spelling {
    pub name: &'static str,
    pub operation: &'static Operation,
    /// `Primary` for any name that is printed, alone or in a pair.
    pub role: Role,
    pub processors: Processors,
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let mut all: Vec<Spelling> = Vec::new();
    for &name in mnemonics() {
        let start = all.len();
        // An alias under the printed name is only another way to write the operands.
        for form in forms_named(name).iter().filter(|form| form.role != Role::Alias || form.name() != name) {
            let (operation, processors) = (form.operation(), form.processors());
            let role = if matches!(form.role, Role::Half | Role::Pair) { Role::Primary } else { form.role };
            match all[start..]
                .iter_mut()
                .find(|known| std::ptr::eq(known.operation, operation) && known.role == role)
            {
                Some(known) => known.processors = known.processors | processors,
                None => all.push(Spelling { name, operation, role, processors }),
            }
        }
    }
    all
});

/// The printed mnemonics, the aliases and the former ones.
pub(super) fn of(operation: &Operation) -> Vec<&'static Spelling> {
    SPELLINGS.iter().filter(|spelling| std::ptr::eq(spelling.operation, operation)).collect()
}

/// The operations that a mnemonic names, each with the processors on which it does. If it names one
/// on `target`, that is the only one.
pub(super) fn meanings(word: &str, target: Option<Target>) -> Vec<(&'static Operation, Processors)> {
    let mut found: Vec<(&Operation, Processors)> = Vec::new();
    for form in Mnemonic::find(word).map_or(&[][..], |mnemonic| mnemonic.forms) {
        match found.iter_mut().find(|known| std::ptr::eq(known.0, form.operation())) {
            Some(known) => known.1 = known.1 | form.processors(),
            None => found.push((form.operation(), form.processors())),
        }
    }
    match found.iter().find(|one| target.is_some_and(|target| one.1.contains(target.processor))) {
        Some(&own) => vec![own],
        None => found,
    }
}
