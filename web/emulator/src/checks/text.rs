//! A text of the page, read and checked.

use gfxasm_analysis::{Analysis, check_with};
use gfxasm_codec::{Span, Target, Wave};
use gfxasm_import::{Build, ByteOrder, FileSet, InputKind};
use gfxasm_views::TextIndex;
use gfxasm_views::compare::Settings;
use serde::Deserialize;
use tsify::Tsify;

use crate::JsResult;

/// Those of the page's settings that say how a text is read. What is left out is detected.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Reading {
    kind: Option<String>,
    input: Option<String>,
    source: Option<String>,
    wave: Option<u32>,
    byte_order: Option<String>,
    columns: Option<Vec<String>>,
    literal: Option<bool>,
}

pub struct Text {
    pub source: String,
    pub index: TextIndex,
    pub settings: Settings,
    pub analysis: Analysis,
}

impl Text {
    pub fn new(source: String, reading: Reading, files: &FileSet) -> JsResult<Text> {
        let (settings, mut build) = (reading.into_settings()?, Build::default());
        let resolver = |name: &str| files.read(name);
        build.files = Some(&resolver);
        let analysis = check_with(&source, settings.kind, &settings.source, &build);
        Ok(Text { index: TextIndex::new(&source), source, settings, analysis })
    }

    /// In UTF-16 units.
    pub fn units(&self, span: Span) -> [usize; 2] {
        [span.start, span.end].map(|byte| self.index.unit_at(byte as usize))
    }

    /// The place of the function that a line is part of.
    pub fn function_at(&self, line: usize) -> Option<usize> {
        self.analysis.functions().iter().position(|function| function.lines.contains(&line))
    }
}

impl Reading {
    fn into_settings(self) -> JsResult<Settings> {
        let mut settings = Settings::default();
        settings.kind = named(self.kind, [("assembly", InputKind::Assembly), ("hex", InputKind::Hex)]);
        settings.source.strict = self.input.as_deref() == Some("asm");
        settings.source.target = self.source.as_deref().map(Target::parse).transpose()?;
        settings.source.wave = self.wave.and_then(wave_of);
        settings.source.byte_order =
            named(self.byte_order, [("little", ByteOrder::Little), ("big", ByteOrder::Big)]);
        for name in self.columns.unwrap_or_default() {
            settings.columns.push(Target::parse(&name)?);
        }
        settings.literal = self.literal.unwrap_or(false);
        Ok(settings)
    }
}

pub fn wave_of(lanes: u32) -> Option<Wave> {
    [Wave::W32, Wave::W64].into_iter().find(|wave| wave.lanes() == lanes)
}

fn named<T>(name: Option<String>, values: [(&str, T); 2]) -> Option<T> {
    values.into_iter().find(|value| Some(value.0) == name.as_deref()).map(|value| value.1)
}
