//! Reads the program to run, and shows what a run has found on its lines.

use std::path::PathBuf;

use clap::Args;
use gfxasm_core::{
    Build, Code, Detection, Diagnostic, Executable, FaultKind, Kind, LaunchError, Location, Machine, Options,
    Severity, WarningKind,
};
use gfxasm_emulator::{Setting, prepare};
use gfxasm_import::{File, read_file};

use crate::binary::Binary;
use crate::choice::Choice;
use crate::failure::{Failure, Outcome};
use crate::input::TargetFlags;
use crate::{included, report};

/// Of each kind, more than anyone reads.
const MOST_WARNINGS: usize = 10;

#[derive(Args)]
pub struct Flags {
    /// Assembly, hex, a code object or raw code [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
    /// The kernel, where there are several
    #[arg(long, alias = "symbol", value_name = "NAME")]
    pub kernel: Option<String>,
    /// Which of the file's code objects, as `gfxasm info` counts them
    #[arg(long, value_name = "N")]
    object: Option<usize>,
    /// Look for included files here too, after the current folder and before that of FILE
    #[arg(short = 'I', value_name = "DIR")]
    folders: Vec<PathBuf>,
}

pub struct Program {
    name: String,
    /// Empty for a binary.
    pub source: String,
    pub detection: Detection,
    pub diagnostics: Vec<Diagnostic>,
}

impl Program {
    /// There is no executable if the text has errors, which have then been shown.
    pub fn read(flags: &Flags) -> Outcome<(Program, Option<Executable>)> {
        let (options, binary) = (flags.target.options()?, Binary::open(&flags.file)?);
        let name = binary.input.name.clone();
        let of_binary = |(detection, executable)| {
            report::guess(&detection);
            (
                Program { name: name.clone(), source: String::new(), detection, diagnostics: Vec::new() },
                Some(executable),
            )
        };
        if let Some(file) = binary.objects()? {
            return code_object(flags, &options, file, &binary).map(of_binary);
        }
        let source = match read_file(&binary.input.bytes).map_err(|error| binary.input.failure(error))? {
            File::Text(source) => source.into_owned(),
            File::Code(code) => return Ok(of_binary(raw(&code, &options))),
        };
        let files = |name: &str| included::read(name, &flags.folders, flags.file.as_deref());
        let mut build = Build::default();
        build.files = Some(&files);
        build.features = flags.target.features();
        let prepared = prepare(&source, None, &options, &build);
        report::guess(&prepared.detection);
        let executable =
            report::diagnostics(&name, &source, &prepared.diagnostics).ok().and(prepared.executable);
        Ok((
            Program { name, source, detection: prepared.detection, diagnostics: prepared.diagnostics },
            executable,
        ))
    }

    pub fn failure(&self, error: &LaunchError) -> Failure {
        match error.setting {
            Setting::Program => Failure::Data(format!("{}: {error}", self.name)),
            Setting::Set(_) => Failure::Usage(format!("--set {error}")),
            Setting::Kernel => Failure::Usage(format!("--kernel: {error}")),
            _ => Failure::Usage(error.to_string()),
        }
    }

    /// Shows the warnings and the fault, and fails if there is one.
    pub fn report(&self, machine: &Machine) -> Outcome {
        let warnings = machine.warnings();
        for (kind, severity) in
            [(WarningKind::Approximate, Severity::Note), (WarningKind::Unwritten, Severity::Warning)]
        {
            let mut all = warnings.iter().filter(|warning| warning.kind == kind);
            let shown = all.by_ref().take(MOST_WARNINGS);
            shown.for_each(|warning| self.show(severity, &warning.location, &warning.message, None));
            if let more @ 1.. = all.count() {
                report::say(
                    severity,
                    &format!("the same holds for {more} more; --format json lists every one"),
                );
            }
        }
        let Some(fault) = machine.fault() else { return Ok(()) };
        let help = (fault.kind == FaultKind::StepLimit).then_some("--max-steps raises the limit");
        self.show(Severity::Error, &fault.location, &format!("{}: {}", fault.who(), fault.message), help);
        Err(Failure::Reported)
    }

    fn show(&self, severity: Severity, location: &Location, message: &str, help: Option<&str>) {
        let Some(span) = location.span else {
            let instruction =
                if location.text.is_empty() { String::new() } else { format!(", `{}`", location.text) };
            let help = help.map(|help| format!("; {help}")).unwrap_or_default();
            return report::say(
                severity,
                &format!("{}, {location}{instruction}: {message}{help}", self.name),
            );
        };
        let mut diagnostic = Diagnostic::new(severity, Kind::Input, span, message);
        diagnostic.help = help.map(str::to_owned);
        _ = report::diagnostics(&self.name, &self.source, &[*diagnostic]);
    }
}

fn code_object(
    flags: &Flags,
    options: &Options,
    file: &[u8],
    binary: &Binary,
) -> Outcome<(Detection, Executable)> {
    let symbols = Vec::from_iter(flags.kernel.as_deref());
    let (target, features) = (options.target, flags.target.features());
    let object = Choice { target, features, number: flags.object, symbols: &symbols }.make(file, binary)?;
    if let Some(chosen) = target.filter(|&chosen| !object.description.is_for(chosen)) {
        let processor = &object.description.processor;
        return Err(binary
            .input
            .failure(format!("the code object is for {processor}, and cannot run on {chosen}")));
    }
    let executable =
        Executable::from_object_with(&object, options).map_err(|error| binary.input.failure(error))?;
    let code = object.code(None, &[]).map_err(|error| binary.input.failure(error))?;
    Ok((code.detect(options), executable))
}

fn raw(code: &Code, options: &Options) -> (Detection, Executable) {
    let detection = code.detect(options);
    let executable = Executable::from_code(code.bytes(), detection.target);
    (detection, executable)
}
