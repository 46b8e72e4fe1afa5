//! The processor and wave size that code is for.

use std::fmt;

pub use gfxasm_isa::COVERAGE;
use gfxasm_isa::{
    BRANDS, Feature, GENERIC_PROCESSORS, LATER_PROCESSORS, OTHER_PROCESSOR_NAMES, Opcodes, PROCESSORS,
    Processor,
};

use crate::diagnostic::{closest, excerpt};

/// How many lanes a wave has. It decides whether a lane mask is one register or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    /// 32 lanes.
    W32,
    /// 64 lanes.
    W64,
}

impl Wave {
    /// 32 or 64.
    pub fn lanes(self) -> u32 {
        if self == Wave::W32 { 32 } else { 64 }
    }

    /// The oldest series that has waves of this size.
    #[doc(hidden)]
    pub fn first_series(self) -> &'static str {
        PROCESSORS.iter().find(|one| one.wave_sizes().contains(&self.lanes())).map_or("", |one| one.series)
    }

    #[doc(hidden)]
    pub fn mask_dwords(self) -> u8 {
        if self == Wave::W32 { 1 } else { 2 }
    }
}

/// A processor, and the wave size that it runs in.
#[derive(Clone, Copy)]
pub struct Target {
    #[doc(hidden)]
    pub processor: &'static Processor,
    wave: Wave,
}

/// Why a name gives no target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TargetError {
    /// The name of a later generation.
    #[error("{0} is not supported: {COVERAGE}")]
    Unsupported(String),
    /// A name that no processor has.
    #[error("there is no processor `{name}`{}", suggestion.map(|near| format!("; did you mean {near}?")).unwrap_or_default())]
    #[non_exhaustive]
    Unknown {
        /// The name as it was given, in lower case.
        name: String,
        /// The name that it is probably a slip for.
        suggestion: Option<&'static str>,
    },
    /// An unknown part of a target id.
    #[error("`{0}` is not a target feature: after the processor come only :xnack or :sramecc, with + or -")]
    Feature(String),
}

impl Target {
    /// A processor by its own name, or one that stands for the generation named.
    #[doc(hidden)]
    pub fn standing_for(name: &str) -> Result<Target, TargetError> {
        let name = name.to_ascii_lowercase();
        let stem = name.split('_').next().unwrap_or_default();
        let generation = gfxasm_isa::GENERATION_NAMES.meaning(name.trim_end_matches("_asic"));
        Target::parse(generation.unwrap_or(&name)).or_else(|_| Target::parse(stem))
    }

    /// Reads `gfx900`, a code name such as `Tahiti`, a product such as `MI300X`, a generic target such as
    /// `gfx11-generic`, or a target id such as `gfx90a:xnack-`. A processor that has wave32 starts in it, as in LLVM.
    pub fn parse(text: &str) -> Result<Target, TargetError> {
        let text = text.trim().to_ascii_lowercase();
        let mut parts = text.split(':');
        let written = parts.next().unwrap_or_default();
        let plain: String =
            written.split([' ', '-', '_']).filter(|word| BRANDS.meaning(word).is_none()).collect();
        let name = OTHER_PROCESSOR_NAMES.word_for(plain.trim_end_matches("xt")).unwrap_or(&plain);
        let names =
            |processor: &'static Processor| processor.code_names.iter().copied().chain([processor.name]);
        let generic = GENERIC_PROCESSORS.iter().find(|generic| generic.name.replace('-', "") == name);
        let Some(processor) = generic
            .or_else(|| PROCESSORS.iter().find(|processor| names(processor).any(|known| known == name)))
        else {
            return Err(if LATER_PROCESSORS.meaning(name).is_some() {
                TargetError::Unsupported(excerpt(written))
            } else {
                TargetError::Unknown {
                    name: excerpt(written),
                    suggestion: closest(name, PROCESSORS.iter().chain(&GENERIC_PROCESSORS).flat_map(names)),
                }
            });
        };
        // These change how code runs, but never how it is encoded.
        match parts.find(|part| !matches!(part.strip_suffix(['+', '-']), Some("xnack" | "sramecc"))) {
            Some(part) => Err(TargetError::Feature(excerpt(part))),
            None => Ok(Target::new(processor)),
        }
    }

    /// Every processor, oldest first, in its default wave size.
    pub fn all() -> impl Iterator<Item = Target> + Clone {
        PROCESSORS.iter().map(Target::new)
    }

    /// The targets whose code runs on several processors.
    #[doc(hidden)]
    pub fn generic() -> impl Iterator<Item = Target> + Clone {
        GENERIC_PROCESSORS.iter().map(Target::new)
    }

    #[doc(hidden)]
    pub fn new(processor: &'static Processor) -> Target {
        Target { processor, wave: if processor.wave_sizes()[0] == 32 { Wave::W32 } else { Wave::W64 } }
    }

    /// The processor that the low byte of a code object's ELF flags names.
    #[doc(hidden)]
    pub fn from_elf_machine(machine: u8) -> Option<Target> {
        Target::all().chain(Target::generic()).find(|target| target.processor.elf_machine == machine)
    }

    /// What to call a processor that [`from_elf_machine`](Self::from_elf_machine) does not know.
    #[doc(hidden)]
    pub fn unknown_machine_name(machine: u8) -> String {
        let number = format!("{machine:#x}");
        let name = LATER_PROCESSORS.word_for(&number).map(str::to_owned);
        name.unwrap_or_else(|| format!("the processor with ELF machine number {number}"))
    }

    /// The same processor in that wave size, if it has it.
    pub fn with_wave(self, wave: Wave) -> Option<Target> {
        self.processor.wave_sizes().contains(&wave.lanes()).then_some(Target { wave, ..self })
    }

    /// LLVM's name, such as `gfx900`.
    pub fn name(self) -> &'static str {
        self.processor.name
    }

    /// The wave size.
    pub fn wave(self) -> Wave {
        self.wave
    }

    /// `GFX6/7`, `GFX10` and so on.
    #[doc(hidden)]
    pub fn family(self) -> &'static str {
        self.processor.family
    }

    /// The step in the history, such as `GFX7`, `CDNA2` or `GFX10.3`.
    pub fn series(self) -> &'static str {
        self.processor.series
    }

    /// In lower case, such as `tahiti`. There may be none.
    pub fn code_names(self) -> &'static [&'static str] {
        self.processor.code_names
    }

    /// Some products that have this processor, for people to read. May be empty.
    #[doc(hidden)]
    pub fn products(self) -> &'static str {
        self.processor.products
    }

    /// Whether this is the processor to take when only its series is known.
    #[doc(hidden)]
    pub fn represents_series(self) -> bool {
        self.processor.represents_series
    }

    /// Whether this is the processor to take when only its family is known.
    #[doc(hidden)]
    pub fn represents_family(self) -> bool {
        self.processor.represents_family
    }

    /// Major, minor and stepping: 9, 0 and 10 for gfx90a.
    #[doc(hidden)]
    pub fn version(self) -> (u32, u32, u32) {
        self.processor.version.into()
    }

    #[inline]
    pub(crate) fn opcodes(self) -> &'static Opcodes {
        self.processor.opcodes(self.wave.lanes())
    }

    #[inline]
    #[doc(hidden)]
    pub fn has(self, feature: Feature) -> bool {
        self.processor.has(feature)
    }

    #[doc(hidden)]
    pub fn padding_word(self) -> u32 {
        self.processor.padding
    }
}

impl std::str::FromStr for Target {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Target, TargetError> {
        Target::parse(text)
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Target) -> bool {
        std::ptr::eq(self.processor, other.processor) && self.wave == other.wave
    }
}

impl Eq for Target {}

/// The processor's name.
impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} in wave{}", self.name(), self.wave.lanes())
    }
}
