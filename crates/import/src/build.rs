//! Assembles a source together with other files and symbols, and perhaps into an object file.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use gfxasm_asm::limits::{MAX_INPUT_BYTES, input_too_large};
use gfxasm_asm::{EncodingCache, Files, ObjectKind, Setup};
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Span};
use gfxasm_object::Features;

use crate::assembly::{Assembly, assemble_paste};
use crate::detect::Survey;
use crate::detection::{InputKind, Options};
use crate::file::read_text;
use crate::hex::{HexDump, read_pasted_hex};
use crate::paste::Paste;

/// Gives the bytes of the file that a directive names, or says why it cannot.
pub type Resolver<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// What [`assemble_with`] takes beyond the [`Options`].
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Build<'a> {
    /// The sort of file to make, which [`Assembly::object`] then gives.
    pub object: Option<ObjectKind>,
    /// For that file. `.amdgcn_target` may add to them.
    pub features: Features,
    /// Symbols that are set before the first line.
    pub symbols: &'a [(&'a str, i64)],
    /// For `.include` and `.incbin`. It is asked once for each name.
    pub files: Option<Resolver<'a>>,
}

/// Like [`assemble`](crate::assemble), for a source that needs other files or symbols, or is to become an object file.
///
/// ```
/// use gfxasm_import::{Build, ObjectKind, Options, assemble_with};
///
/// let mut build = Build::default();
/// build.object = Some(ObjectKind::Relocatable);
/// build.files = Some(&|_| Ok(b"s_endpgm".to_vec()));
/// let source = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n.include \"end.s\"";
/// let assembly = assemble_with(source, &Options::default(), &build);
/// assert!(assembly.object().is_some_and(|file| file.starts_with(b"\x7fELF")));
/// ```
pub fn assemble_with(source: &str, options: &Options, build: &Build) -> Assembly {
    let mut assembly = assemble_for(source, options, build, build.object.is_some());
    if let Some(kind) = build.object {
        let detection = assembly.detection();
        if detection.is_guess && !assembly.has_errors() {
            let error = Diagnostic::error(
                Kind::Directive,
                Span::default(),
                "an object file needs its processor to be stated",
            )
            .with_help(format!(
                "choose a target, or add `.amdgcn_target \"{}\"`",
                assembly.program.identity()
            ));
            assembly.program.edit_diagnostics(|diagnostics| diagnostics.push(*error));
        }
        assembly.object = assembly.program.object_file(kind);
    }
    assembly
}

/// Writes no file. With `makes_object` it reads all that one needs, so that the caller can.
pub fn assemble_for(source: &str, options: &Options, build: &Build, makes_object: bool) -> Assembly {
    with_paste(source, options, build, makes_object, |paste, survey| assemble_once(paste, survey, options))
}

/// A text, as whichever it is.
pub enum Pasted {
    Assembly(Box<Assembly>),
    Hex(Box<HexDump>),
}

/// Like [`assemble_for`], unless the text is hex. If its `kind` is not given, that is detected.
pub fn read_pasted(
    source: &str,
    kind: Option<InputKind>,
    options: &Options,
    build: &Build,
    makes_object: bool,
) -> Pasted {
    with_paste(source, options, build, makes_object, |paste, survey| match kind.unwrap_or(survey.kind) {
        InputKind::Hex if !options.strict => Pasted::Hex(Box::new(read_pasted_hex(paste, survey, options))),
        _ => Pasted::Assembly(Box::new(assemble_once(paste, survey, options))),
    })
}

fn assemble_once(paste: &Paste, survey: &Survey, options: &Options) -> Assembly {
    let mut cache = EncodingCache::for_one_reading(paste.source().text().len());
    assemble_declared(paste, survey, options, &mut cache, usize::MAX)
}

fn with_paste<T>(
    source: &str,
    options: &Options,
    build: &Build,
    makes_object: bool,
    read: impl FnOnce(&Paste, &Survey) -> T,
) -> T {
    let files = build.files.map(|resolver| Fetched::new(resolver, options));
    let setup = Setup {
        makes_object,
        features: build.features,
        symbols: build.symbols,
        files: files.as_ref().map(|files| files as &dyn Files),
    };
    let paste = Paste::new(source, options.strict).with_setup(setup);
    read(&paste, &Survey::of(&paste))
}

/// Like [`assemble_paste`], but an `.amdgcn_target` also counts where detection does not look: in included
/// files and in the arms of conditions.
pub fn assemble_declared(
    paste: &Paste,
    survey: &Survey,
    options: &Options,
    cache: &mut EncodingCache,
    most_bytes: usize,
) -> Assembly {
    let first = assemble_paste(paste, survey, options, cache, most_bytes);
    match first.program.declared_target().filter(|_| options.target.is_none()) {
        Some(declared) if first.detection().is_guess || declared.name() != first.target().name() => {
            let options = Options { target: Some(declared), ..*options };
            let mut assembly = assemble_paste(paste, survey, &options, cache, most_bytes);
            assembly.detection.reason = format!("The text names {declared}.");
            assembly
        }
        _ => first,
    }
}

/// A source is read several times while its processor is found, and each file is fetched once.
pub struct Fetched<'a> {
    resolver: Resolver<'a>,
    is_strict: bool,
    known: RefCell<Known>,
}

impl<'a> Fetched<'a> {
    pub fn new(resolver: Resolver<'a>, options: &Options) -> Fetched<'a> {
        Fetched { resolver, is_strict: options.strict, known: RefCell::default() }
    }
}

#[derive(Default)]
struct Known {
    bytes: HashMap<String, Result<Arc<[u8]>, String>>,
    texts: HashMap<String, Arc<str>>,
    size: usize,
}

impl Files for Fetched<'_> {
    fn bytes(&self, name: &str) -> Result<Arc<[u8]>, String> {
        let Known { bytes, size, .. } = &mut *self.known.borrow_mut();
        let fetch = || {
            let file = if *size > 2 * MAX_INPUT_BYTES { Vec::new() } else { (self.resolver)(name)? };
            *size += file.len();
            match file.len() {
                _ if *size > 2 * MAX_INPUT_BYTES => {
                    Err(format!("the files are too large: the limit is {} MiB in all", MAX_INPUT_BYTES >> 19))
                }
                0..=MAX_INPUT_BYTES => Ok(file.into()),
                _ => Err(input_too_large().message),
            }
        };
        bytes.entry(name.to_owned()).or_insert_with(fetch).clone()
    }

    fn text(&self, name: &str) -> Result<Arc<str>, String> {
        if let Some(text) = self.known.borrow().texts.get(name) {
            return Ok(text.clone());
        }
        let bytes = self.bytes(name)?;
        let text = read_text(&bytes).ok_or("it is not text; `.incbin` takes bytes")?;
        let text = Arc::<str>::from(Paste::new(&text, self.is_strict).written.text());
        self.known.borrow_mut().texts.insert(name.to_owned(), text.clone());
        Ok(text)
    }
}
