//! The inputs of a run as the page's fields hold them, and what is wrong with them.

use std::str::FromStr;

use gfxasm_codec::diagnostic::excerpt;
use gfxasm_emulator::{Executable, Launch, LaunchError, Parameter, Setting};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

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

/// A file for `@FILE`.
#[derive(Deserialize, Tsify)]
pub struct NamedFile {
    pub name: String,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub bytes: Vec<u8>,
}

/// What became of a launch.
#[derive(Serialize, Tsify)]
pub struct Launched {
    pub kernels: Vec<String>,
    /// Arguments of the sorts that the kernel's metadata asks for.
    pub suggested: Vec<String>,
    pub refusal: Option<Refusal>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Refusal {
    /// None, if it is the program that is to blame.
    #[tsify(type = "keyof Inputs | undefined")]
    field: Option<&'static str>,
    message: String,
}

impl Inputs {
    pub fn to_launch(&self) -> Result<Launch, Refusal> {
        let sizes = |field, text: &str| -> Result<Vec<u32>, Refusal> {
            text.split(',').filter(|_| !text.trim().is_empty()).map(|size| whole(field, size)).collect()
        };
        let mut launch = Launch::default();
        launch.kernel = given(&self.kernel).map(str::to_owned);
        (launch.grid, launch.group) = (sizes("grid", &self.grid)?, sizes("group", &self.group)?);
        (launch.arguments, launch.set) = (self.arguments.clone(), self.set.clone());
        launch.lds = given(&self.lds).map_or(Ok(0), |text| whole("lds", text))?;
        launch.max_steps = given(&self.max_steps).map(|text| whole("maxSteps", text)).transpose()?;
        Ok(launch)
    }

    pub fn suggested_arguments(&self, executable: &Executable) -> Vec<String> {
        let kernel = match executable.kernels() {
            [only] => Some(only),
            all => all.iter().find(|kernel| kernel.name == self.kernel),
        };
        let parameters = kernel.into_iter().flat_map(|kernel| kernel.parameters.iter().flatten());
        parameters.filter(|parameter| !parameter.is_hidden()).map(suggestion).collect()
    }
}

/// Of the settings that an exercise's case can have.
impl From<Launch> for Inputs {
    fn from(launch: Launch) -> Inputs {
        let [grid, group] = [&launch.grid, &launch.group]
            .map(|sizes| Vec::from_iter(sizes.iter().map(u32::to_string)).join(","));
        Inputs { grid, group, arguments: launch.arguments, set: launch.set, ..Inputs::default() }
    }
}

fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn whole<Number: FromStr>(field: &'static str, text: &str) -> Result<Number, Refusal> {
    let message = || match given(text) {
        Some(text) => format!("`{}` is not a whole number, or is too large", excerpt(text)),
        None => "a number is missing beside a comma".to_owned(),
    };
    text.trim().parse().map_err(|_| Refusal { field: Some(field), message: message() })
}

fn suggestion(parameter: &Parameter) -> String {
    let is_float = parameter.type_name.as_deref().is_some_and(|name| name.contains("float"));
    match (&*parameter.kind, parameter.size) {
        ("global_buffer", _) if is_float => "f32[4096]:0,1,...".to_owned(),
        ("global_buffer", _) => "u32[4096]:0,1,...".to_owned(),
        ("dynamic_shared_pointer", _) => "local:1024".to_owned(),
        (_, 1 | 2 | 4 | 8) => "64".to_owned(),
        (_, size) => format!("zeros:{size}"),
    }
}

impl From<LaunchError> for Refusal {
    fn from(error: LaunchError) -> Refusal {
        let field = match error.setting {
            Setting::Program => None,
            Setting::Kernel => Some("kernel"),
            Setting::Grid => Some("grid"),
            Setting::Group => Some("group"),
            Setting::Arguments | Setting::Argument(_) => Some("arguments"),
            Setting::Set(_) => Some("set"),
            Setting::Lds => Some("lds"),
        };
        Refusal { field, message: error.to_string() }
    }
}
