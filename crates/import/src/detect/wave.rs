//! Finds the wave size that a text's lane masks are written for.

use std::ops::ControlFlow;

use gfxasm_asm::{Source, visit_instructions};
use gfxasm_codec::encode::Mnemonic;

use crate::detection::{Detection, Options};
use crate::dialect::{LenientEncoder, other_wave};

/// The first instruction that suits only one size decides, unless the caller has stated one.
pub(crate) fn settle_wave(source: &Source, detection: &mut Detection, options: &Options) {
    let (own, mut found) = (detection.target, None);
    let Some(other) = other_wave(own).filter(|_| options.wave.is_none()) else { return };
    let mut encoders = [own, other].map(|target| LenientEncoder::new(target, detection.dialect, false));
    visit_instructions(source, own, |visit| {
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
        found = Some(if fits[0] { own } else { other });
        ControlFlow::Break(())
    });
    if let Some(target) = found {
        detection.target = target;
        detection.reason += &format!(" The lane masks are those of wave{}.", target.wave().lanes());
    }
}
