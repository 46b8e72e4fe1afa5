//! What a code object is for: a processor with its settings, a system, and a version of the format.

use std::fmt;
use std::ops::RangeInclusive;

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::excerpt;
use gfxasm_isa::Quantity;

/// The versions that can be written.
pub const VERSIONS: RangeInclusive<u8> = 4..=6;
/// The first version that has generic processors.
const GENERIC_SINCE: u8 = 6;
/// The first version whose flags tell "off" from "either way".
const THREE_WAY_SINCE: u8 = 4;
/// What an ELF header calls version 0 of a code object.
const ABI_VERSION_BIAS: u8 = 2;
const GENERIC_VERSION_SHIFT: u32 = 24;

/// What a target id says after its processor. `None` suits either setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Features {
    /// Whether memory instructions are replayed after a page fault.
    pub xnack: Option<bool>,
    /// Whether memory corrects its errors.
    pub sramecc: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum System {
    #[default]
    Hsa,
    Pal,
    Mesa,
    None,
}

/// Each with its name in a triple and its number in an ELF header.
const SYSTEMS: [(System, &str, u8); 4] = [
    (System::Hsa, "amdhsa", 64),
    (System::Pal, "amdpal", 65),
    (System::Mesa, "mesa3d", 66),
    (System::None, "unknown", 0),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub target: Target,
    pub features: Features,
    pub system: System,
    /// It counts only for HSA.
    pub version: u8,
}

/// The parts of an ELF header that hold an identity.
#[derive(Clone, Copy)]
pub(crate) struct Marks {
    pub os_abi: u8,
    pub abi_version: u8,
    pub flags: u32,
}

/// One of the [`Features`].
struct Setting {
    name: &'static str,
    value: fn(&mut Features) -> &mut Option<bool>,
    exists: Quantity,
    /// The lowest of its two bits, and its one bit in earlier versions.
    shifts: [u32; 2],
}

/// In the order of a target id.
const SETTINGS: [Setting; 2] = [
    Setting {
        name: "sramecc",
        value: |all| &mut all.sramecc,
        exists: Quantity::SrameccSetting,
        shifts: [10, 9],
    },
    Setting { name: "xnack", value: |all| &mut all.xnack, exists: Quantity::XnackSetting, shifts: [8, 8] },
];

impl Features {
    /// Reads them from a target id such as `gfx90a:xnack-`. `None` if one is unknown or comes twice.
    pub fn of(target_id: &str) -> Option<Features> {
        let mut features = Features::default();
        for part in target_id.trim().split(':').skip(1) {
            let name = part.strip_suffix(['+', '-'])?;
            let setting = SETTINGS.iter().find(|setting| setting.name.eq_ignore_ascii_case(name))?;
            if (setting.value)(&mut features).replace(part.ends_with('+')).is_some() {
                return None;
            }
        }
        Some(features)
    }

    /// What both say, unless they contradict each other.
    #[doc(hidden)]
    pub fn joined(self, other: Features) -> Option<Features> {
        let join = |one: Option<bool>, other| (one.or(other) == other.or(one)).then_some(one.or(other));
        Some(Features { xnack: join(self.xnack, other.xnack)?, sramecc: join(self.sramecc, other.sramecc)? })
    }
}

/// As in a target id: `:sramecc+:xnack-`.
impl fmt::Display for Features {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        SETTINGS.iter().try_for_each(|setting| match *(setting.value)(&mut { *self }) {
            Some(is_on) => write!(out, ":{}{}", setting.name, if is_on { '+' } else { '-' }),
            None => Ok(()),
        })
    }
}

impl System {
    /// Reads the system and the features from what `.amdgcn_target` says.
    pub fn with_features(text: &str) -> Result<(System, Features), String> {
        let mut parts = text.splitn(5, '-');
        let (Some("amdgcn"), Some(name), Some(id)) = (parts.next(), parts.nth(1), parts.nth(1)) else {
            return Err("expected a target such as \"amdgcn-amd-amdhsa--gfx900\"".to_owned());
        };
        let system =
            SYSTEMS.iter().find(|entry| entry.1 == name || (name.is_empty() && entry.0 == System::None));
        let system = system.ok_or_else(|| format!("`{}` is not amdhsa, amdpal or mesa3d", excerpt(name)))?;
        let features =
            Features::of(id).filter(|_| !id.split(':').next().is_some_and(|name| name.contains('+')));
        Ok((
            system.0,
            features.ok_or("after the processor come only :sramecc and :xnack, once each, with + or -")?,
        ))
    }

    fn entry(self) -> (System, &'static str, u8) {
        SYSTEMS[self as usize]
    }
}

impl Identity {
    pub fn new(target: Target) -> Identity {
        Identity { target, features: Features::default(), system: System::Hsa, version: *VERSIONS.end() }
    }

    /// Why no file can have it, if so.
    pub fn check(mut self) -> Result<(), String> {
        let (target, processor) = (self.target, self.target.processor);
        for setting in &SETTINGS {
            if (setting.value)(&mut self.features).is_some() && setting.exists.on(processor) == 0 {
                return Err(format!("{target} has no {} setting", setting.name));
            }
        }
        if Quantity::GenericVersion.on(processor) != 0
            && (self.version < GENERIC_SINCE || self.system != System::Hsa)
        {
            return Err(format!("{target} needs code object version {GENERIC_SINCE}, for amdhsa"));
        }
        Ok(())
    }

    /// Whether the code may run with xnack on.
    pub fn may_use_xnack(self) -> bool {
        Quantity::XnackSetting.on(self.target.processor) != 0 && self.features.xnack != Some(false)
    }

    fn is_three_way(self) -> bool {
        self.system == System::Hsa && self.version >= THREE_WAY_SINCE
    }

    pub(crate) fn marks(mut self) -> Marks {
        let processor = self.target.processor;
        let generic = Quantity::GenericVersion.on(processor) as u32;
        let mut flags = u32::from(processor.elf_machine) | generic << GENERIC_VERSION_SHIFT;
        for setting in SETTINGS.iter().filter(|setting| setting.exists.on(processor) != 0) {
            let value = *(setting.value)(&mut self.features);
            flags |= match self.is_three_way() {
                true => value.map_or(1, |is_on| 2 + u32::from(is_on)) << setting.shifts[0],
                false => u32::from(value != Some(false)) << setting.shifts[1],
            };
        }
        let abi_version = if self.system == System::Hsa { self.version - ABI_VERSION_BIAS } else { 0 };
        Marks { os_abi: self.system.entry().2, abi_version, flags }
    }

    pub(crate) fn from_marks(marks: Marks, target: Target) -> Identity {
        let (system, version, features) = marks.meaning(Some(target));
        Identity { target, features, system, version }
    }
}

impl Marks {
    /// The system, the version and the features, which need the processor only to be exact.
    pub fn meaning(self, target: Option<Target>) -> (System, u8, Features) {
        let system =
            SYSTEMS.iter().find(|entry| entry.2 == self.os_abi).map_or(System::None, |entry| entry.0);
        let (version, mut features) =
            (self.abi_version.saturating_add(ABI_VERSION_BIAS), Features::default());
        for setting in SETTINGS
            .iter()
            .filter(|setting| target.is_none_or(|target| setting.exists.on(target.processor) != 0))
        {
            *(setting.value)(&mut features) = match system == System::Hsa && version >= THREE_WAY_SINCE {
                true => (self.flags >> setting.shifts[0] & 3).checked_sub(2).map(|is_on| is_on == 1),
                false => Some(self.flags >> setting.shifts[1] & 1 == 1),
            };
        }
        (system, version, features)
    }
}

/// As `.amdgcn_target` and the metadata write it.
impl fmt::Display for Identity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let vendor = match self.system {
            System::Hsa | System::Pal => "amd",
            System::Mesa => "mesa",
            System::None => "unknown",
        };
        write!(out, "amdgcn-{vendor}-{}--{}{}", self.system.entry().1, self.target, self.features)
    }
}
