//! What to run, how widely and on which inputs, in the words of the command line.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The settings of one run. They are those of `gfxasm run`, and take the same words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Launch {
    /// Needed only where there are several.
    pub kernel: Option<String>,
    /// Work-items, in up to three dimensions. Empty for one group.
    pub grid: Vec<u32>,
    /// Work-items in each group. Empty for the size that the kernel requires, or else for one wave.
    pub group: Vec<u32>,
    /// Such as `zeros:1024`, `f32[64]:0,1,...` or `u32:7`.
    pub arguments: Vec<String>,
    /// Registers to set before each wave starts, such as `v1=f32:0.5`.
    pub set: Vec<String>,
    /// Bytes of LDS beyond those that the kernel declares.
    pub lds: u32,
    /// The instructions that each wave may run. By default the waves of a group share 32 million.
    pub max_steps: Option<u64>,
}

/// Why a launch cannot start, or an edit cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LaunchError {
    /// What is to blame.
    #[doc(hidden)]
    pub setting: Setting,
    /// For people to read. It does not name the setting, as `Display` does.
    #[doc(hidden)]
    pub message: String,
}

/// A part of a [`Launch`]. Arguments and settings of registers count from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "name", content = "index", rename_all = "lowercase")]
pub enum Setting {
    /// None: it is the program itself.
    Program,
    Kernel,
    Grid,
    Group,
    /// Their number.
    Arguments,
    Argument(usize),
    Set(usize),
    Lds,
}

impl Setting {
    pub(crate) fn error(self, message: impl Into<String>) -> LaunchError {
        LaunchError { setting: self, message: message.into() }
    }
}

impl fmt::Display for LaunchError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Setting::Argument(index) = self.setting {
            write!(out, "argument {index}: ")?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for LaunchError {}

/// Text from a user or a file, fit for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", gfxasm_codec::diagnostic::excerpt(text).replace(char::is_control, "?"))
}
