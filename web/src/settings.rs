//! The page's settings, and their counterparts in the core.

use gfxasm_core::link::Link;
use gfxasm_core::{ByteOrder, InputKind, Target, TargetError, Wave, compare};
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub struct Snapshot {
    pub text: String,
    pub settings: Settings,
    pub line: u32,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    kind: Option<String>,
    source: Option<String>,
    wave: Option<u32>,
    byte_order: Option<String>,
    columns: Option<Vec<String>>,
    literal: Option<bool>,
    bytes: Option<bool>,
    offsets: Option<bool>,
}

impl Settings {
    /// A link with these settings and no text.
    pub fn parse(&self) -> Result<Link, TargetError> {
        let columns = self.columns.iter().flatten().take(Link::MOST_COLUMNS);
        let mut link = Link::default();
        link.kind =
            [InputKind::Assembly, InputKind::Hex].into_iter().find(|&kind| is(&self.kind, kind_name(kind)));
        link.source = self.source.as_deref().map(Target::parse).transpose()?;
        link.wave = [Wave::W32, Wave::W64].into_iter().find(|wave| self.wave == Some(wave.lanes()));
        link.byte_order = [ByteOrder::Little, ByteOrder::Big]
            .into_iter()
            .find(|&order| is(&self.byte_order, order_name(order)));
        link.columns = columns.map(|name| Target::parse(name)).collect::<Result<_, _>>()?;
        link.literal = self.literal == Some(true);
        link.bytes = self.bytes == Some(true);
        link.offsets = self.offsets == Some(true);
        Ok(link)
    }
}

impl From<Link> for Snapshot {
    fn from(link: Link) -> Snapshot {
        let settings = Settings {
            kind: link.kind.map(|kind| kind_name(kind).into()),
            source: link.source.map(|target| target.name().into()),
            wave: link.wave.map(Wave::lanes),
            byte_order: link.byte_order.map(|order| order_name(order).into()),
            columns: Some(link.columns.iter().map(|target| target.name().into()).collect()),
            literal: Some(link.literal),
            bytes: Some(link.bytes),
            offsets: Some(link.offsets),
        };
        Snapshot { text: link.text, settings, line: link.line }
    }
}

/// The settings that change what is assembled, as against how it is shown.
pub fn for_comparison(link: &Link) -> compare::Settings {
    let mut settings = compare::Settings::default();
    settings.kind = link.kind;
    settings.source.target = link.source;
    settings.source.wave = link.wave;
    settings.source.byte_order = link.byte_order;
    settings.columns = link.columns.clone();
    settings.literal = link.literal;
    settings
}

pub fn kind_name(kind: InputKind) -> &'static str {
    if kind == InputKind::Hex { "hex" } else { "assembly" }
}

pub fn order_name(order: ByteOrder) -> &'static str {
    if order == ByteOrder::Big { "big" } else { "little" }
}

fn is(setting: &Option<String>, name: &str) -> bool {
    setting.as_deref() == Some(name)
}
