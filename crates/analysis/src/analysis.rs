//! Reads a text, checks it, and answers questions about its functions.

use foldhash::HashMap;
use gfxasm_asm::Program;
use gfxasm_codec::registers::RegisterRange;
use gfxasm_codec::{Diagnostic, Severity, Target};
use gfxasm_import::{Build, Detection, InputKind, Options, Pasted, read_pasted};
use gfxasm_isa::{Flow, KERNEL_DESCRIPTOR};
use serde::Serialize;

use crate::checks::{self, Checks, Shortfall};
use crate::code::{Graph, Listing, Slots, Step};
use crate::figures::Function;
use crate::kernel::Kernel;
use crate::live::{self, Live};

/// What the checks found in a program, and the figures of its functions.
pub struct Analysis {
    pub(crate) listing: Listing,
    detection: Detection,
    diagnostics: Vec<Diagnostic>,
    functions: Vec<Function>,
}

/// A branch within a function. Lines count from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Branch {
    pub from: usize,
    /// That of the instruction that it leads to.
    pub to: usize,
    pub is_conditional: bool,
}

/// A line that reads or writes some register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Mention {
    pub line: usize,
    pub reads: bool,
    pub writes: bool,
}

/// Looks for missing waits, hazards and registers that a kernel does not have, in a program, a listing or hex.
///
/// Whatever `options` leaves open is detected. Code is not blamed for what may have come before it.
pub fn check(source: &str, options: &Options) -> Analysis {
    check_with(source, None, options, &Build::default())
}

/// Like [`check`], for a text whose kind may be known, and which may need other files.
pub fn check_with(source: &str, kind: Option<InputKind>, options: &Options, build: &Build) -> Analysis {
    // Only an object needs descriptors, and a listing may have directives that no object can hold.
    let may_have_kernels = source.contains(KERNEL_DESCRIPTOR.prefix) || source.contains(".include");
    let assembly = match read_pasted(source, kind, options, build, may_have_kernels) {
        Pasted::Assembly(assembly) => assembly,
        Pasted::Hex(dump) => {
            let listing = Listing::of_hex(&dump, source);
            let (functions, found) = examine(&listing, source, &HashMap::default(), &|_| false);
            return Analysis::new(listing, dump.detection, functions, [dump.diagnostics, found]);
        }
    };
    let (program, detection) = (&assembly.program, assembly.detection().clone());
    let kernels = Kernel::all(program);
    let listing = Listing::of_program(program, &|name| kernels.contains_key(name));
    let is_written_out = |step: &Step| {
        let row = program.row(step.row as usize);
        !detection.dialect.is_listing() && !step.is_data && row.expansion.is_none() && row.span == step.span
    };
    let (functions, found) = examine(&listing, source, &kernels, &is_written_out);
    Analysis::new(listing, detection, functions, [assembly.diagnostics().to_vec(), found])
}

/// The rows of a program that follow another too closely for its target.
pub fn missing_wait_states(program: &Program) -> Vec<Shortfall> {
    checks::shortfalls(&Listing::of_program(program, &|_| false))
}

fn examine(
    listing: &Listing,
    source: &str,
    kernels: &HashMap<String, Kernel>,
    is_written_out: &dyn Fn(&Step) -> bool,
) -> (Vec<Function>, Vec<Diagnostic>) {
    let mut checks = Checks::new(listing, source, is_written_out);
    let functions = listing.routines.iter().map(|routine| {
        let (graph, kernel) = (Graph::new(listing, routine), kernels.get(&routine.name));
        checks.run(routine, &graph, kernel);
        Function::new(listing, routine, &graph, kernel)
    });
    (functions.collect(), checks.finish())
}

impl Analysis {
    fn new(
        listing: Listing,
        detection: Detection,
        functions: Vec<Function>,
        both: [Vec<Diagnostic>; 2],
    ) -> Analysis {
        let mut diagnostics = both.concat();
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        Analysis { listing, detection, diagnostics, functions }
    }

    /// What the code is for, as stated or detected.
    pub fn target(&self) -> Target {
        self.detection.target
    }

    /// How the source was read, and why.
    pub fn detection(&self) -> &Detection {
        &self.detection
    }

    /// The assembler's and the checks', in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether there is no error and no warning.
    pub fn is_clean(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity == Severity::Note)
    }

    /// In the order of their addresses.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// For each instruction of a function.
    #[doc(hidden)]
    pub fn live_registers(&self, function: usize) -> Vec<Live> {
        live::count(&self.listing, &Graph::new(&self.listing, &self.listing.routines[function]))
    }

    #[doc(hidden)]
    pub fn branches(&self, function: usize) -> Vec<Branch> {
        let (listing, steps) = (&self.listing, &self.listing.routines[function].steps);
        let branch = |step: usize| {
            let goal =
                listing.steps[step].goal.map(|goal| goal as usize).filter(|goal| steps.contains(goal))?;
            let [from, to] = [step, goal].map(|step| listing.steps[step].line as usize);
            Some(Branch { from, to, is_conditional: listing.facts(step).flow != Flow::Jump })
        };
        steps.clone().filter_map(branch).collect()
    }

    /// The instructions of a function that touch any of these registers, by name or not.
    #[doc(hidden)]
    pub fn mentions(&self, function: usize, registers: RegisterRange) -> Vec<Mention> {
        let (listing, slots) = (&self.listing, Slots::of(registers));
        let mention = |step: usize| {
            let uses = listing.uses(listing.facts(step)).iter().filter(|used| used.slots.overlaps(slots));
            let (reads, writes) =
                uses.fold((false, false), |both, used| (both.0 | used.reads, both.1 | used.writes));
            (reads || writes).then_some(Mention { line: listing.steps[step].line as usize, reads, writes })
        };
        listing.routines[function].steps.clone().filter_map(mention).collect()
    }
}
