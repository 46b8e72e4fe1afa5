//! The settings that the first two bytes of an input stand for.

use gfxasm_core::{ByteOrder, InputKind, Options, Target, Wave};
use gfxasm_views::compare::Settings;

#[derive(Clone, Copy)]
pub struct Choices {
    processor: u8,
    flags: u8,
}

impl Choices {
    pub fn split(input: &[u8]) -> Option<(Choices, &[u8])> {
        input.split_first_chunk().map(|(&[processor, flags], rest)| (Choices { processor, flags }, rest))
    }

    /// An input that states the processor, if there is one of that name, and leaves all else open.
    pub fn seed(processor: &str, body: &[u8]) -> Vec<u8> {
        let place = Target::all().position(|target| target.name() == processor);
        [&[place.unwrap_or(0) as u8, u8::from(place.is_some())], body].concat()
    }

    pub fn target(self) -> Target {
        let target = nth_target(self.processor.into());
        self.options_without_target().wave.and_then(|wave| target.with_wave(wave)).unwrap_or(target)
    }

    pub fn options(self) -> Options {
        let mut options = self.options_without_target();
        options.target = self.pick(0, &[None, Some(self.target())]);
        options
    }

    pub fn settings(self) -> Settings {
        let mut settings = Settings::default();
        settings.source = self.options();
        settings.kind = self.pick(5, &[None, None, Some(InputKind::Assembly), Some(InputKind::Hex)]);
        settings.literal = self.pick(7, &[false, true]);
        // The low values leave the columns at one for each family.
        if usize::from(self.processor) >= Target::all().count() {
            settings.columns = [3, 11].map(|step| nth_target(step * usize::from(self.processor))).to_vec();
        }
        settings
    }

    fn options_without_target(self) -> Options {
        let mut options = Options::default();
        options.wave = self.pick(1, &[None, None, Some(Wave::W32), Some(Wave::W64)]);
        options.byte_order = self.pick(3, &[None, None, Some(ByteOrder::Little), Some(ByteOrder::Big)]);
        options
    }

    fn pick<T: Copy>(self, lowest_bit: u8, values: &[T]) -> T {
        values[usize::from(self.flags >> lowest_bit) % values.len()]
    }
}

fn nth_target(index: usize) -> Target {
    Target::all().cycle().nth(index).expect("there are processors")
}
