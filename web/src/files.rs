//! The page's files: several opened together, the kernels in one, and the code objects that it saves.

use gfxasm_core::{Assembly, Build, CodeObject, Diagnostic, InputError, Options, Severity, code_objects};
use gfxasm_import::{FileSet, holds_objects};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::api::ObjectFormat;
use crate::convert::{JsResult, error, list};
use crate::session::Session;
use crate::settings::Snapshot;

#[derive(Deserialize, Tsify)]
pub struct NamedFile {
    name: String,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    bytes: Vec<u8>,
}

/// One of the code objects in a file.
#[derive(Serialize, Tsify)]
pub struct ListedObject {
    target: String,
    kernels: Vec<ListedKernel>,
}

#[derive(Serialize, Tsify)]
pub struct ListedKernel {
    symbol: String,
    /// Demangled.
    name: String,
    /// What it takes of the hardware.
    summary: String,
}

#[derive(Serialize, Tsify)]
pub struct SavedObject {
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    bytes: Vec<u8>,
    warnings: Vec<String>,
}

#[wasm_bindgen]
impl Session {
    /// Which of these files to open. None, if the present text includes them all.
    #[wasm_bindgen(js_name = mainFile)]
    pub fn main_file(&self, files: Vec<Ts<NamedFile>>) -> JsResult<Option<usize>> {
        Ok(file_set(&files)?.main(self.document.text(), &self.memory.borrow().files))
    }

    /// The files for `.include` and `.incbin`.
    #[wasm_bindgen(js_name = setFiles)]
    pub fn set_files(&mut self, files: Vec<Ts<NamedFile>>) -> JsResult<()> {
        self.forget();
        self.memory.get_mut().files = file_set(&files)?;
        Ok(())
    }

    /// Nothing for text or raw code.
    #[wasm_bindgen(js_name = listObjects)]
    pub fn list_objects(&self, file: &[u8]) -> JsResult<Vec<Ts<ListedObject>>> {
        if file.len() > self.input_limit() {
            return Err(InputError::TooLarge.into());
        }
        let objects = holds_objects(file).then(|| code_objects(file)).into_iter().flatten();
        let listed =
            objects.zip(1..).map(|(object, number)| listed(&object?).map_err(|one| one.in_object(number)));
        list(listed.collect::<Result<Vec<_>, _>>()?)
    }

    /// The source of one of the file's code objects, counted from 0, or of one kernel in it.
    #[wasm_bindgen(js_name = openObject)]
    pub fn open_object(&self, file: &[u8], index: usize, symbol: Option<String>) -> JsResult<Ts<Snapshot>> {
        let object = code_objects(file).nth(index).ok_or_else(|| error("there is no such code object"))??;
        let restored = object.restore(&Options::default(), symbol.as_deref().as_slice())?;
        self.new_text(restored.text, Some(restored.target))
    }

    #[wasm_bindgen(js_name = saveObject)]
    pub fn save_object(&self, format: Ts<ObjectFormat>) -> JsResult<Ts<SavedObject>> {
        let assembly = self.assemble_object(&self.source_options(), format.to_rust()?);
        let say = |Diagnostic { span, message, help, .. }: &Diagnostic| {
            let line = self.document.index().line_at(span.range().start) + 1;
            let help = help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
            format!("line {line}: {message}{help}")
        };
        let of = |severity| assembly.diagnostics().iter().filter(move |one| one.severity == severity);
        let bytes = assembly
            .object()
            .ok_or_else(|| error(of(Severity::Error).next().map(say).unwrap_or_default()))?;
        // The editor shows the others.
        let shown = self.comparison().diagnostics();
        let warnings = of(Severity::Warning).filter(|one| !shown.contains(one)).map(say).collect();
        Ok(SavedObject { bytes: bytes.to_vec(), warnings }.into_ts()?)
    }
}

impl Session {
    pub(crate) fn assemble_object(&self, options: &Options, format: ObjectFormat) -> Assembly {
        let (memory, mut build) = (self.memory.borrow(), Build::default());
        let files = |name: &str| memory.files.read(name);
        build.object = Some(format.into());
        build.files = Some(&files);
        gfxasm_core::assemble_with(self.document.text(), options, &build)
    }
}

fn file_set(files: &[Ts<NamedFile>]) -> JsResult<FileSet> {
    let files = files.iter().map(|file| file.to_rust().map(|NamedFile { name, bytes }| (name, bytes)));
    Ok(FileSet::new(files.collect::<Result<_, _>>()?))
}

fn listed(object: &CodeObject) -> Result<ListedObject, InputError> {
    let kernels = object.kernels()?.into_iter().map(|kernel| ListedKernel {
        name: kernel.demangled_name().unwrap_or_else(|| kernel.name.clone()),
        summary: kernel.summary(),
        symbol: kernel.name,
    });
    Ok(ListedObject { target: object.target_id(), kernels: kernels.collect() })
}
