//! Permalinks: the playground's whole state in a URL fragment. docs/link-format.md is the specification.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::diagnostic::excerpt;
use crate::{ByteOrder, InputKind, Target, Wave};

const VERSION: u32 = 1;

/// Chromium drops URLs over 2 MiB.
const LONGEST_FRAGMENT: usize = 2_000_000;

/// What a fragment may unpack to.
const LARGEST_STATE: usize = 16 << 20;

/// Lenient about the last bits, so that it is the compressed stream that tells a cut link from a damaged one.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// A state of the playground. Whatever is `None` is detected.
///
/// ```
/// use gfxasm_core::link::Link;
///
/// let mut link = Link::default();
/// link.text = "s_endpgm".into();
/// let url = format!("https://example.org/#{}", link.to_fragment()?);
/// assert_eq!(Link::from_url(&url)?, link);
/// # Ok::<(), gfxasm_core::link::LinkError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    pub text: String,
    pub kind: Option<InputKind>,
    /// The processor that the text was written for. A link keeps only the names of its processors.
    pub source: Option<Target>,
    pub wave: Option<Wave>,
    pub byte_order: Option<ByteOrder>,
    /// With none, there is one for each family.
    pub columns: Vec<Target>,
    /// Assemble the text as it stands in every column.
    pub literal: bool,
    /// Show bytes, not dwords.
    pub bytes: bool,
    pub offsets: bool,
    /// The selected line, counted from 1, or 0 for none.
    pub line: u32,
}

/// Why a link cannot be made or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    #[error("it is not a gfxasm link, which has `#v1.` and then its data")]
    NotALink,
    #[error("it was made by a newer gfxasm, in version {0} of the link format, and this one reads version 1")]
    Newer(u32),
    #[error("it is cut short; ask for it again, or check that all of it was copied")]
    Truncated,
    #[error("it is damaged; ask for it again, or check that it was copied unchanged")]
    Damaged,
    #[error(
        "the text is too large for a link, which holds 16 MiB in 2,000,000 characters at most; share a file"
    )]
    TooLarge,
    #[error("it has the setting `{0}`, which this gfxasm does not know; it may come from a newer one")]
    UnknownSetting(String),
}

impl Link {
    /// The most columns that a link holds.
    pub const MOST_COLUMNS: usize = 8;

    /// What follows the `#` of the URL.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let state = format!("{}\n{}", self.settings(), self.text);
        if state.len() > LARGEST_STATE || self.columns.len() > Link::MOST_COLUMNS {
            return Err(LinkError::TooLarge);
        }
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(state.as_bytes(), 9);
        let fragment = format!("v{VERSION}.{}", BASE64.encode(packed));
        if fragment.len() > LONGEST_FRAGMENT { Err(LinkError::TooLarge) } else { Ok(fragment) }
    }

    /// Reads a whole URL, or only its fragment.
    pub fn from_url(url: &str) -> Result<Link, LinkError> {
        let fragment = url.split_once('#').map_or(url, |(_, fragment)| fragment).trim();
        let (version, data) = fragment.split_once('.').unwrap_or((fragment, ""));
        match version.strip_prefix('v').and_then(|number| number.parse().ok()) {
            None | Some(0) => return Err(LinkError::NotALink),
            Some(VERSION) => {}
            Some(newer) => return Err(LinkError::Newer(newer)),
        }
        if fragment.len() > LONGEST_FRAGMENT {
            return Err(LinkError::TooLarge);
        }
        let state = unpack(data)?;
        let (settings, text) = state.split_once('\n').ok_or(LinkError::Damaged)?;
        let mut link = Link { text: text.to_owned(), ..Link::default() };
        for setting in settings.split_whitespace() {
            link.set(setting).ok_or_else(|| LinkError::UnknownSetting(excerpt(setting)))?;
        }
        Ok(link)
    }

    /// The first line of the state: every setting that is not at its default.
    fn settings(&self) -> String {
        let columns = self.columns.iter().map(|target| target.name()).collect::<Vec<_>>().join(",");
        let flag = |on: bool| on.then(|| "1".to_owned());
        let settings = [
            ("kind", self.kind.and_then(|kind| name_in(&KINDS, kind))),
            ("source", self.source.map(|target| target.name().to_owned())),
            ("wave", self.wave.and_then(|wave| name_in(&WAVES, wave))),
            ("order", self.byte_order.and_then(|order| name_in(&ORDERS, order))),
            ("columns", (!columns.is_empty()).then_some(columns)),
            ("literal", flag(self.literal)),
            ("bytes", flag(self.bytes)),
            ("offsets", flag(self.offsets)),
            ("line", (self.line > 0).then(|| self.line.to_string())),
        ];
        let written = settings.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        written.collect::<Vec<_>>().join(" ")
    }

    fn set(&mut self, setting: &str) -> Option<()> {
        let (key, value) = setting.split_once('=')?;
        match key {
            "kind" => self.kind = Some(value_in(&KINDS, value)?),
            "source" => self.source = Some(value.parse().ok()?),
            "wave" => self.wave = Some(value_in(&WAVES, value)?),
            "order" => self.byte_order = Some(value_in(&ORDERS, value)?),
            "columns" if value.split(',').count() > Link::MOST_COLUMNS => return None,
            "columns" => {
                self.columns = value.split(',').map(|name| name.parse().ok()).collect::<Option<_>>()?
            }
            "literal" => self.literal = value == "1",
            "bytes" => self.bytes = value == "1",
            "offsets" => self.offsets = value == "1",
            "line" => self.line = value.parse().ok()?,
            // Later releases may add settings that an older page can do without.
            _ => {}
        }
        Some(())
    }
}

const KINDS: [(&str, InputKind); 2] = [("assembly", InputKind::Assembly), ("hex", InputKind::Hex)];
const WAVES: [(&str, Wave); 2] = [("32", Wave::W32), ("64", Wave::W64)];
const ORDERS: [(&str, ByteOrder); 2] = [("little", ByteOrder::Little), ("big", ByteOrder::Big)];

fn name_in<T: PartialEq>(names: &[(&str, T)], value: T) -> Option<String> {
    names.iter().find(|(_, known)| *known == value).map(|(name, _)| (*name).to_owned())
}

fn value_in<T: Copy>(names: &[(&str, T)], name: &str) -> Option<T> {
    names.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

fn unpack(data: &str) -> Result<String, LinkError> {
    // Mail wraps long links, and prose leaves its punctuation on their ends.
    let mut data =
        data.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '>', '=']).as_bytes().to_vec();
    data.retain(|byte| !byte.is_ascii_whitespace());
    if data.len() % 4 == 1 {
        data.pop();
    }
    let packed = BASE64.decode(data).map_err(|_| LinkError::Damaged)?;
    let state =
        decompress_to_vec_zlib_with_limit(&packed, LARGEST_STATE).map_err(|error| match error.status {
            TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => LinkError::Truncated,
            TINFLStatus::HasMoreOutput => LinkError::TooLarge,
            _ => LinkError::Damaged,
        })?;
    String::from_utf8(state).map_err(|_| LinkError::Damaged)
}
