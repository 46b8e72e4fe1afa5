//! Chooses among the code objects in a file.

use gfxasm_core::{CodeObject, Features, InputError, Severity, Target, code_objects};

use crate::binary::Binary;
use crate::failure::Outcome;
use crate::report;

/// More would make a long message.
const MOST_NAMED: usize = 12;

pub struct Choice<'a> {
    pub target: Option<Target>,
    pub features: Features,
    /// As `gfxasm info` counts them.
    pub number: Option<usize>,
    pub symbols: &'a [&'a str],
}

impl Choice<'_> {
    /// Whether code for that target id is what was asked for.
    pub fn suits(&self, object: &CodeObject) -> bool {
        let description = &object.description;
        self.target.is_none_or(|wanted| {
            description.is_for(wanted) && self.features.joined(description.features).is_some()
        })
    }

    /// The first object that fits. A file's only object, and one chosen by number, may be decoded for any target.
    pub fn make<'f>(&self, file: &'f [u8], binary: &Binary) -> Outcome<CodeObject<'f>> {
        let fail = |error: InputError| binary.input.failure(error);
        let (mut chosen, mut first, mut ids) = (None, None, Vec::new());
        let (mut count, mut suitable, mut fitting) = (0, 0, 0);
        for object in code_objects(file) {
            let object = object.map_err(fail)?;
            count += 1;
            if !ids.contains(&object.target_id()) && ids.len() < MOST_NAMED {
                ids.push(object.target_id());
            }
            let is_suitable = self.number.map_or_else(|| self.suits(&object), |number| number == count);
            suitable += usize::from(is_suitable);
            let is_fit = is_suitable
                && object.has_functions(self.symbols).map_err(|error| fail(error.in_object(count)))?;
            fitting += usize::from(is_fit);
            let place = if is_fit { &mut chosen } else { &mut first };
            place.get_or_insert((count, object));
            binary.release();
        }
        let problem = match (chosen, first, self.number, self.target) {
            (Some((number, object)), ..) => {
                if fitting > 1 {
                    let message = format!(
                        "this is code object {number}, for {}, and the first of {fitting} that fit. `gfxasm info` lists them; choose with --target, --symbol or --object.",
                        object.target_id()
                    );
                    report::say(Severity::Note, &message);
                }
                return Ok(object);
            }
            (None, Some((_, only)), None, _) if count == 1 => return Ok(only),
            (.., Some(number), _) if suitable == 0 => {
                format!("there is no code object {number}: they count from 1 to {count}")
            }
            (.., Some(target)) if suitable == 0 => {
                format!("there is no code object for {target}{}, only for {}", self.features, ids.join(", "))
            }
            _ => format!(
                "no code object that fits has `{}`",
                self.symbols.join("` and `").replace(char::is_control, "?")
            ),
        };
        Err(binary.input.failure(problem))
    }
}
