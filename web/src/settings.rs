//! The page's settings, and their counterparts in the core.

use gfxasm_core::{ByteOrder, InputKind, Target, Wave};
use gfxasm_views::compare;
use gfxasm_views::link::{self, Link};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::convert::{JsResult, or_default};

/// What the user has chosen. What is left out is detected, and so is nonsense, which a stored draft may hold.
#[derive(Default, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    input: Option<Input>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[tsify(type = "32 | 64")]
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    wave: Option<u32>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    byte_order: Option<Order>,
    /// With none, they are the usual ones, and the source's family if that is another.
    #[serde(deserialize_with = "or_default")]
    columns: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    literal: bool,
    #[serde(deserialize_with = "or_default")]
    bytes: bool,
    #[serde(deserialize_with = "or_default")]
    offsets: bool,
    /// What is shown in place of the columns.
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    view: Option<ViewName>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    inputs: Option<Inputs>,
}

#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ViewName {
    Kernel,
    Compare,
    Run,
}

/// What a run starts with, as it was typed.
#[derive(Default, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Inputs {
    kernel: String,
    grid: String,
    group: String,
    arguments: Vec<String>,
    set: Vec<String>,
    lds: String,
    max_steps: String,
}

/// Everything that a link or a draft holds.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Snapshot {
    text: String,
    settings: Settings,
    /// The selected line, counted from 1.
    line: u32,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    second: Option<Second>,
}

/// What the Compare view sets against the text. What is left out is detected.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Second {
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[tsify(type = "32 | 64")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wave: Option<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Assembly,
    Hex,
}

#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Little,
    Big,
}

/// `auto` also reads tools' listings and their spellings. `asm` reads LLVM's assembly and nothing else.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    Auto,
    Asm,
}

impl Settings {
    /// A link with these settings, and no text.
    pub fn into_link(self) -> JsResult<Link> {
        let mut link = Link::default();
        link.kind = self.kind.map(|kind| match kind {
            Kind::Assembly => InputKind::Assembly,
            Kind::Hex => InputKind::Hex,
        });
        link.strict = self.input == Some(Input::Asm);
        link.source = self.source.as_deref().map(Target::parse).transpose()?;
        link.wave = self.wave.and_then(wave_of);
        link.byte_order = self.byte_order.map(|order| match order {
            Order::Little => ByteOrder::Little,
            Order::Big => ByteOrder::Big,
        });
        for name in self.columns.iter().take(Link::MOST_COLUMNS) {
            link.columns.push(Target::parse(name)?);
        }
        (link.literal, link.bytes, link.offsets) = (self.literal, self.bytes, self.offsets);
        link.view = self.view.map(|view| match view {
            ViewName::Kernel => link::View::Kernel,
            ViewName::Compare => link::View::Compare,
            ViewName::Run => link::View::Run,
        });
        let Inputs { kernel, grid, group, arguments, set, lds, max_steps } = self.inputs.unwrap_or_default();
        link.inputs = link::Inputs { kernel, grid, group, arguments, set, lds, max_steps };
        Ok(link)
    }
}

impl Snapshot {
    pub fn into_link(self) -> JsResult<Link> {
        let mut link = self.settings.into_link()?;
        (link.text, link.line) = (self.text, self.line);
        if let Some(Second { text, source, wave }) = self.second {
            let source = source.as_deref().map(Target::parse).transpose()?;
            link.second = link::Second { text, source, wave: wave.and_then(wave_of) };
        }
        Ok(link)
    }
}

impl From<Link> for Snapshot {
    fn from(link: Link) -> Snapshot {
        let has_inputs = link.inputs != link::Inputs::default();
        let link::Inputs { kernel, grid, group, arguments, set, lds, max_steps } = link.inputs;
        let settings = Settings {
            kind: link.kind.map(Kind::from),
            input: link.strict.then_some(Input::Asm),
            source: link.source.map(|target| target.name().to_owned()),
            wave: link.wave.map(|wave| wave.lanes()),
            byte_order: link.byte_order.map(Order::from),
            columns: link.columns.iter().map(|target| target.name().to_owned()).collect(),
            literal: link.literal,
            bytes: link.bytes,
            offsets: link.offsets,
            view: link.view.map(|view| match view {
                link::View::Kernel => ViewName::Kernel,
                link::View::Compare => ViewName::Compare,
                link::View::Run => ViewName::Run,
            }),
            inputs: has_inputs.then_some(Inputs { kernel, grid, group, arguments, set, lds, max_steps }),
        };
        let link::Second { text, source, wave } = link.second;
        let second = (!text.is_empty()).then(|| Second {
            text,
            source: source.map(|target| target.name().to_owned()),
            wave: wave.map(|wave| wave.lanes()),
        });
        Snapshot { text: link.text, settings, line: link.line, second }
    }
}

impl From<InputKind> for Kind {
    fn from(kind: InputKind) -> Kind {
        if kind == InputKind::Hex { Kind::Hex } else { Kind::Assembly }
    }
}

impl From<ByteOrder> for Order {
    fn from(order: ByteOrder) -> Order {
        if order == ByteOrder::Big { Order::Big } else { Order::Little }
    }
}

pub const WAVES: [Wave; 2] = [Wave::W32, Wave::W64];

pub fn wave_of(lanes: u32) -> Option<Wave> {
    WAVES.into_iter().find(|wave| lanes == wave.lanes())
}

/// The settings that change what is assembled, as against how it is shown.
pub fn for_comparison(link: &Link) -> compare::Settings {
    let mut settings = compare::Settings::default();
    settings.kind = link.kind;
    settings.source.strict = link.strict;
    settings.source.target = link.source;
    settings.source.wave = link.wave;
    settings.source.byte_order = link.byte_order;
    settings.columns = link.columns.clone();
    settings.literal = link.literal;
    settings
}
