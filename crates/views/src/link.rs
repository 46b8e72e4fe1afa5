//! Permalinks: the playground's whole state in a URL fragment. docs/link-format.md is the specification.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use gfxasm_codec::diagnostic::excerpt;
use gfxasm_codec::{Target, Wave};
use gfxasm_import::{ByteOrder, InputKind};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

const VERSION: u32 = 1;

/// Firefox drops URLs over 1 MiB.
const LONGEST_MADE: usize = 1_000_000;

/// Release 0.1.0 made links this long, which Chromium opens.
const LONGEST_READ: usize = 2_000_000;

/// What a fragment may unpack to.
const LARGEST_STATE: usize = 16 << 20;

/// Lenient about the last bits, so that it is the compressed stream that tells a cut link from a damaged one.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// What a value cannot hold as it is, among settings that have spaces between them.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// A state of the playground. Whatever is `None` is detected.
///
/// ```
/// use gfxasm_views::link::Link;
///
/// let mut link = Link::default();
/// link.text = "s_endpgm".into();
/// let url = format!("https://example.org/#{}", link.to_fragment()?);
/// assert_eq!(Link::from_url(&url)?, link);
/// # Ok::<(), gfxasm_views::link::LinkError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    pub text: String,
    pub kind: Option<InputKind>,
    /// Read the text as LLVM's assembly and nothing else.
    pub strict: bool,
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
    /// What is shown beside the text, in place of the columns.
    pub view: Option<View>,
    pub inputs: Inputs,
    pub second: Second,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Kernel,
    Compare,
    Run,
}

/// What the Compare view sets against the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Second {
    pub text: String,
    pub source: Option<Target>,
    pub wave: Option<Wave>,
}

/// What a run starts with, in the command line's words. They are kept as they were typed, even if they are wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    pub kernel: String,
    pub grid: String,
    pub group: String,
    pub arguments: Vec<String>,
    pub set: Vec<String>,
    pub lds: String,
    pub max_steps: String,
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
        "the text is too large for a link, which holds 16 MiB in 1,000,000 characters at most; share a file"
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
        pack(VERSION, self.to_state()?.as_bytes())
    }

    /// Reads a whole URL, or only its fragment.
    pub fn from_url(url: &str) -> Result<Link, LinkError> {
        Link::from_state(&unpack(VERSION, url.split_once('#').map_or(url, |(_, fragment)| fragment))?)
    }

    fn to_state(&self) -> Result<String, LinkError> {
        let state = format!("{}\n{}", self.settings(), self.text);
        if self.columns.len() <= Link::MOST_COLUMNS { Ok(state) } else { Err(LinkError::TooLarge) }
    }

    fn from_state(state: &[u8]) -> Result<Link, LinkError> {
        let state = str::from_utf8(state).map_err(|_| LinkError::Damaged)?;
        let (settings, text) = state.split_once('\n').ok_or(LinkError::Damaged)?;
        let mut link = Link { text: text.to_owned(), ..Link::default() };
        for setting in settings.split_whitespace() {
            link.set(setting).ok_or_else(|| LinkError::UnknownSetting(excerpt(setting)))?;
        }
        Ok(link)
    }

    /// The first line of the state: every setting that is not at its default.
    fn settings(&self) -> String {
        let columns: Vec<&str> = self.columns.iter().map(|target| target.name()).collect();
        let flag = |is_on: bool| if is_on { "1" } else { "" };
        let settings = [
            ("kind", name_in(&KINDS, self.kind)),
            ("input", if self.strict { "asm" } else { "" }),
            ("source", self.source.map_or("", Target::name)),
            ("wave", name_in(&WAVES, self.wave)),
            ("order", name_in(&ORDERS, self.byte_order)),
            ("columns", &columns.join(",")),
            ("literal", flag(self.literal)),
            ("bytes", flag(self.bytes)),
            ("offsets", flag(self.offsets)),
            ("line", &if self.line > 0 { self.line.to_string() } else { String::new() }),
            ("view", name_in(&VIEWS, self.view)),
            ("kernel", &self.inputs.kernel),
            ("grid", &self.inputs.grid),
            ("group", &self.inputs.group),
            ("lds", &self.inputs.lds),
            ("max-steps", &self.inputs.max_steps),
            ("with-source", self.second.source.map_or("", Target::name)),
            ("with-wave", name_in(&WAVES, self.second.wave)),
            ("with", &self.second.text),
        ];
        let lists = [("arg", &self.inputs.arguments), ("set", &self.inputs.set)];
        let listed =
            lists.into_iter().flat_map(|(key, list)| list.iter().map(move |one| (key, one.as_str())));
        let mut line = String::new();
        for (key, value) in settings.into_iter().filter(|setting| !setting.1.is_empty()).chain(listed) {
            line += &format!("{key}={} ", utf8_percent_encode(value, ESCAPED));
        }
        line.pop();
        line
    }

    fn set(&mut self, setting: &str) -> Option<()> {
        let (key, value) = setting.split_once('=')?;
        let unescaped = || percent_decode_str(value).decode_utf8().ok().map(String::from);
        match key {
            "kind" => self.kind = Some(value_in(&KINDS, value)?),
            "input" => self.strict = value_in(&INPUTS, value)?,
            "source" => self.source = Some(value.parse().ok()?),
            "wave" => self.wave = Some(value_in(&WAVES, value)?),
            "order" => self.byte_order = Some(value_in(&ORDERS, value)?),
            "columns" => {
                self.columns.clear();
                for name in value.split(',') {
                    self.columns.push(name.parse().ok().filter(|_| self.columns.len() < Link::MOST_COLUMNS)?);
                }
            }
            "literal" => self.literal = value == "1",
            "bytes" => self.bytes = value == "1",
            "offsets" => self.offsets = value == "1",
            "line" => self.line = value.parse().ok()?,
            // A view of a later release gives way to the columns.
            "view" => self.view = value_in(&VIEWS, value),
            "kernel" => self.inputs.kernel = unescaped()?,
            "grid" => self.inputs.grid = unescaped()?,
            "group" => self.inputs.group = unescaped()?,
            "lds" => self.inputs.lds = unescaped()?,
            "max-steps" => self.inputs.max_steps = unescaped()?,
            "arg" => self.inputs.arguments.push(unescaped()?),
            "set" => self.inputs.set.push(unescaped()?),
            "with" => self.second.text = unescaped()?,
            "with-source" => self.second.source = Some(value.parse().ok()?),
            "with-wave" => self.second.wave = Some(value_in(&WAVES, value)?),
            // Later releases may add settings that an older page can do without.
            _ => {}
        }
        Some(())
    }
}

/// `v`, the version, a dot, and the state in a form that survives in a URL.
pub fn pack(version: u32, state: &[u8]) -> Result<String, LinkError> {
    let packed = (state.len() <= LARGEST_STATE).then(|| miniz_oxide::deflate::compress_to_vec_zlib(state, 9));
    let fragment = packed.map(|packed| format!("v{version}.{}", BASE64.encode(packed)));
    fragment.filter(|fragment| fragment.len() <= LONGEST_MADE).ok_or(LinkError::TooLarge)
}

pub fn unpack(version: u32, fragment: &str) -> Result<Vec<u8>, LinkError> {
    let packed = BASE64.decode(data_in(fragment.trim(), version)?).map_err(|_| LinkError::Damaged)?;
    decompress_to_vec_zlib_with_limit(&packed, LARGEST_STATE).map_err(|error| match error.status {
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => LinkError::Truncated,
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        _ => LinkError::Damaged,
    })
}

/// The Base64 in a fragment.
fn data_in(fragment: &str, known: u32) -> Result<Vec<u8>, LinkError> {
    let (version, data) = fragment.split_once('.').unwrap_or((fragment, ""));
    match version.strip_prefix('v').and_then(|number| number.parse().ok()) {
        None | Some(0) => return Err(LinkError::NotALink),
        Some(version) if version == known => {}
        Some(newer) => return Err(LinkError::Newer(newer)),
    }
    if fragment.len() > LONGEST_READ {
        return Err(LinkError::TooLarge);
    }
    // Mail wraps and quotes long links, prose leaves its punctuation on their ends, and browsers escape
    // all that. The compressed stream says where it ends, and its checksum whether it is whole.
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let mut data: Vec<u8> = percent_decode_str(data).filter(is_digit).collect();
    // A cut can leave a digit that holds less than a byte.
    if data.len() % 4 == 1 {
        data.pop();
    }
    Ok(data)
}

const KINDS: [(&str, InputKind); 2] = [("assembly", InputKind::Assembly), ("hex", InputKind::Hex)];
const INPUTS: [(&str, bool); 2] = [("auto", false), ("asm", true)];
const VIEWS: [(&str, View); 3] = [("kernel", View::Kernel), ("compare", View::Compare), ("run", View::Run)];
const WAVES: [(&str, Wave); 2] = [("32", Wave::W32), ("64", Wave::W64)];
const ORDERS: [(&str, ByteOrder); 2] = [("little", ByteOrder::Little), ("big", ByteOrder::Big)];

fn name_in<T: PartialEq>(names: &[(&'static str, T)], value: Option<T>) -> &'static str {
    names.iter().find(|(_, known)| Some(known) == value.as_ref()).map_or("", |(name, _)| name)
}

fn value_in<T: Copy>(names: &[(&str, T)], name: &str) -> Option<T> {
    names.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}
