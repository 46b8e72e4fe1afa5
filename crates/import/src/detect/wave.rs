//! Finds the wave size that a text is written for.

use std::ops::ControlFlow;

use gfxasm_asm::{Source, visit_instructions};
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Span};
use gfxasm_codec::encode::Mnemonic;
use gfxasm_codec::{Target, Wave};

use super::headers::kernel_waves;
use crate::detection::{Detection, Dialect, Options};
use crate::dialect::{LenientEncoder, other_wave};

/// The wave size that a text states.
#[derive(Clone, Copy, Default)]
pub(crate) struct StatedWave {
    first: Option<Wave>,
    /// Whether its kernels differ in size.
    pub is_mixed: bool,
}

impl StatedWave {
    /// `header` is what the start of the text says.
    pub fn of(text: &str, header: Option<Wave>, target: Target) -> StatedWave {
        if other_wave(target).is_none() {
            return StatedWave::default();
        }
        let mut waves = header.into_iter().chain(kernel_waves(text));
        let first = waves.next();
        StatedWave { first, is_mixed: waves.any(|wave| Some(wave) != first) }
    }

    /// Unless the caller has chosen a size, the first lane mask that suits only one decides, and then
    /// what the text states. Returns a warning if the two disagree.
    pub fn settle(
        self,
        source: &Source,
        detection: &mut Detection,
        options: &Options,
    ) -> Option<Box<Diagnostic>> {
        other_wave(detection.target).filter(|_| options.wave.is_none())?;
        detection.target = options.in_wave(detection.target, self.first);
        // CLRX prints the same masks for both sizes.
        let is_decided = self.first.is_some() && detection.dialect == Dialect::Clrx;
        let Some((target, span)) =
            (!is_decided).then(|| first_lane_mask(source, detection, options)).flatten()
        else {
            detection.reason.extend(self.first.map(|wave| format!(" The text states wave{}.", wave.lanes())));
            return None;
        };
        let lanes = target.wave().lanes();
        detection.target = target;
        detection.reason += &format!(" The lane masks are those of wave{lanes}.");
        let stated = self.first.filter(|&stated| stated != target.wave() && !self.is_mixed)?;
        Some(Diagnostic::warning(
            Kind::WaveSize,
            span,
            format!("this lane mask is for wave{lanes}, but the text states wave{}", stated.lanes()),
        ))
    }
}

/// The target in the size of the first instruction that suits only one, and that instruction.
fn first_lane_mask(source: &Source, detection: &Detection, options: &Options) -> Option<(Target, Span)> {
    let (targets, mut found) = ([detection.target, other_wave(detection.target)?], None);
    let mut encoders = targets.map(|target| LenientEncoder::new(target, detection.dialect, false));
    visit_instructions(source, detection.target, |visit| {
        let mut forms =
            Mnemonic::find(visit.statement.peek_word()).into_iter().flat_map(|mnemonic| mnemonic.forms);
        if !forms.any(|form| form.syntax().operands.iter().any(|operand| operand.is_lane_mask())) {
            return ControlFlow::Continue(());
        }
        let mut fits =
            encoders.each_mut().map(|encoder| encoder.as_written(&visit.statement, visit.symbols).is_ok());
        if fits == [false; 2] && !options.strict {
            fits = encoders.each_mut().map(|encoder| encoder.encode(&visit.statement, visit.symbols).is_ok());
        }
        if fits[0] == fits[1] {
            return ControlFlow::Continue(());
        }
        found = Some((targets[usize::from(fits[1])], visit.place));
        ControlFlow::Break(())
    });
    found
}
