//! The code objects in a file, each with its kernels and its source.

use std::borrow::Cow;

use gfxasm_asm::limits::MAX_INPUT_BYTES;
use gfxasm_asm::{Restored, restore};
use gfxasm_codec::{Target, Wave};
use gfxasm_object::elf::{self, ElfError, Objects};
use gfxasm_object::module::{Module, Symbol};
use gfxasm_object::{Description, File, Kernel, MarkKind, is_named};

use crate::code::Code;
use crate::detection::Options;
use crate::input_error::InputError;

/// One ELF file for one processor.
#[derive(Clone, Debug)]
pub struct CodeObject<'a> {
    bytes: Cow<'a, [u8]>,
    #[doc(hidden)]
    pub description: Description,
}

/// The code objects in a file: a code object itself, a bundle, which may be compressed, an archive or a host
/// program. There is at least one, or else an error, which is the last item.
///
/// Only their headers are read, so the file may be a large one that is mapped.
pub fn code_objects(file: &[u8]) -> impl Iterator<Item = Result<CodeObject<'_>, InputError>> {
    let (mut objects, mut count) = (Some(Objects::new(file)), 0);
    std::iter::from_fn(move || {
        let next = objects.as_mut()?.next()?.map_err(InputError::from).and_then(|bytes| {
            count += 1;
            let is_inside = bytes.as_ptr() != file.as_ptr();
            let file = File::parse(&bytes).map_err(InputError::from);
            let description =
                file.map_err(|error| if is_inside { error.in_object(count) } else { error })?.describe();
            Ok(CodeObject { bytes, description })
        });
        objects.take_if(|_| next.is_err());
        Some(next)
    })
}

impl CodeObject<'_> {
    /// The ELF file, which [`read_binary`](crate::read_binary) takes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its processor and features, such as `gfx90a:xnack-`, even if gfxasm does not know that processor.
    pub fn target_id(&self) -> String {
        format!("{}{}", self.description.processor, self.description.features)
    }

    /// The code object version, which only those for HSA have.
    pub fn version(&self) -> Option<u8> {
        self.description.version
    }

    /// In the order of the metadata.
    pub fn kernels(&self) -> Result<Vec<Kernel>, InputError> {
        Ok(File::parse(&self.bytes)?.kernels()?)
    }

    /// A source that makes an equal code object. With `symbols`, it has only those functions and what they
    /// need. Comments at its top say if anything had to be left out.
    pub fn to_source(&self, symbols: &[&str]) -> Result<String, InputError> {
        self.restore(&Options::default(), symbols).map(|restored| restored.text)
    }

    /// A chosen processor wins over the object's.
    #[doc(hidden)]
    pub fn restore(&self, options: &Options, symbols: &[&str]) -> Result<Restored, InputError> {
        let module = self.load(options)?;
        let mut roots = Vec::new();
        for name in symbols {
            let count = roots.len();
            roots.extend(
                (0..module.symbols.len()).filter(|&index| is_function(&module, &module.symbols[index], name)),
            );
            if roots.len() == count {
                return Err(InputError::no_symbol(name));
            }
        }
        Ok(restore(module, self.description.is_linked, &roots))
    }

    /// The code of some functions, or of all if none is named.
    #[doc(hidden)]
    pub fn code(&self, chosen: Option<Target>, symbols: &[&str]) -> Result<Code, InputError> {
        self.check_size()?;
        let mut object = elf::read(self.bytes().into(), chosen.is_some())?;
        let has = |wanted: &&&str| {
            object
                .marks
                .iter()
                .any(|mark| matches!(&mark.kind, MarkKind::Symbol(name, _) if is_named(name, wanted)))
        };
        if let Some(missing) = symbols.iter().find(|wanted| !has(wanted)) {
            return Err(InputError::no_symbol(missing));
        }
        if !symbols.is_empty() {
            object.pick(|name| symbols.iter().any(|wanted| is_named(name, wanted)));
        }
        Ok(Code { object, hint: None })
    }

    /// Whether it has a function of each of these names.
    #[doc(hidden)]
    pub fn has_functions(&self, names: &[&str]) -> Result<bool, InputError> {
        let any_target = self.description.target.clone().ok().or(Target::all().next());
        let Some(target) = any_target.filter(|_| !names.is_empty()) else { return Ok(true) };
        let module = File::parse(&self.bytes)?.load(target)?;
        Ok(names.iter().all(|name| module.symbols.iter().any(|symbol| is_function(&module, symbol, name))))
    }

    fn load(&self, options: &Options) -> Result<Module<'_>, InputError> {
        self.check_size()?;
        let target = options.target.map_or_else(|| self.description.target.clone(), Ok)?;
        // Without kernels, only the code can show its wave size.
        let has_choice = target.with_wave(Wave::W32).is_some();
        let code = has_choice.then(|| self.code(Some(target), &[]).ok()).flatten();
        let target =
            code.map_or(target, |code| code.detect(&Options { target: Some(target), ..*options }).target);
        Ok(File::parse(&self.bytes)?.load(target)?)
    }

    fn check_size(&self) -> Result<(), ElfError> {
        if self.bytes.len() > MAX_INPUT_BYTES { Err(ElfError::TooLarge) } else { Ok(()) }
    }
}

fn is_function(module: &Module, symbol: &Symbol, name: &str) -> bool {
    !symbol.is_temporary
        && symbol.section().is_some_and(|section| module.sections[section].is_code())
        && is_named(&symbol.name, name)
}
