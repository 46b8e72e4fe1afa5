//! What an object of a program is for.

use std::sync::Arc;

use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_object::{Identity, System, VERSIONS};

use crate::program::Program;
use crate::read::Directive;
use crate::source::Source;

impl Program {
    pub fn identity(&self) -> Identity {
        let declarations = &self.parsed.declarations;
        let version = declarations.version.unwrap_or(*VERSIONS.end());
        Identity {
            target: self.target(),
            features: declarations.features,
            system: declarations.system,
            version,
        }
    }

    /// For a program that was read from `source` without its `.amdgcn_target`: takes the system and the
    /// features from that, as far as the processor has them.
    pub fn declare_target(&mut self, source: &Source) {
        let stated = source.lines().find_map(|line| {
            let mut cursor = Cursor::new(line.statement, 0);
            matches!(Directive::named(cursor.identifier()?)?, Directive::Target)
                .then(|| cursor.string().ok())?
        });
        let Some((system, features)) = stated.and_then(|text| System::with_features(text).ok()) else {
            return;
        };
        let identity = Identity { system, features, ..self.identity() };
        let declarations =
            &mut Arc::get_mut(&mut self.parsed).expect("it has not been retargeted").declarations;
        declarations.system = system;
        if identity.check().is_ok() {
            declarations.features = declarations.features.joined(features).unwrap_or(declarations.features);
        }
    }
}
