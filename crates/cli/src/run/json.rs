//! A run as JSON.

use std::fmt::{self, Write};
use std::ops::ControlFlow;

use gfxasm_core::{Location, Machine};
use gfxasm_emulator::{RegisterValues, Setting};
use serde_json::{Value, json};

use super::program::Program;
use crate::json::{self, list};
use crate::output::Sink;

/// Of a larger buffer only so many bytes are given, since `--save` is there for the rest.
const MOST_BUFFER_BYTES: usize = 1 << 16;

/// For a text with errors.
pub fn refusal(out: &mut Sink, program: &Program) -> fmt::Result {
    json::document(out, &program.detection, &program.source, &program.diagnostics, |_| Ok(()))
}

/// With `is_traced` it runs the machine, which otherwise has run.
pub fn document(out: &mut Sink, program: &Program, machine: &mut Machine, is_traced: bool) -> fmt::Result {
    let mut detection = program.detection.clone();
    detection.target = machine.target();
    json::document(out, &detection, &program.source, &program.diagnostics, |out| {
        if is_traced {
            trace(out, machine)?;
        }
        results(out, machine)
    })
}

fn trace(out: &mut Sink, machine: &mut Machine) -> fmt::Result {
    list(out, "trace", |list| {
        let mut written = Ok(());
        _ = machine.trace(&mut |machine, step| {
            let registers = Vec::from_iter(machine.results(&step).iter().map(register));
            let more = json!({ "group": step.group, "wave": step.wave, "exec": mask(step.active), "registers": registers });
            written = list.item(&located(&step.location, more));
            written.map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        written
    })
}

fn results(out: &mut Sink, machine: &Machine) -> fmt::Result {
    let (grid, group) = machine.sizes();
    let fault = machine.fault().map(|fault| {
        let (group, wave, lane) = (fault.group, fault.wave, fault.lane);
        located(&fault.location, json!({ "kind": fault.kind, "message": fault.message, "group": group, "wave": wave, "lane": lane }))
    });
    let members = [
        ("kernel", json!(machine.kernel_name())),
        ("grid", json!(grid)),
        ("group", json!(group)),
        // After a fault it would depend on how far other threads had come.
        ("steps", json!(fault.is_none().then(|| machine.steps()))),
        ("fault", json!(fault)),
    ];
    for (name, value) in members {
        write!(out, ",\n\"{name}\":{value}")?;
    }
    let mut add =
        |name, items: Vec<Value>| list(out, name, |list| items.iter().try_for_each(|item| list.item(item)));
    let warnings = machine.warnings().into_iter();
    add(
        "warnings",
        warnings
            .map(|one| located(&one.location, json!({ "kind": one.kind, "message": one.message })))
            .collect(),
    )?;
    add("registers", machine.changed_registers().iter().map(register).collect())?;
    let exports = machine.exports().into_iter().map(|export| {
        let registers = Vec::from_iter(export.values.iter().map(|(name, values)| json!({ "name": name, "values": values })));
        let (group, wave, exec) = (export.group, export.wave, mask(export.active));
        located(&export.location, json!({ "target": export.target, "group": group, "wave": wave, "exec": exec, "registers": registers }))
    });
    add("exports", exports.collect())?;
    let buffers = machine.buffers().iter().enumerate().map(|(index, buffer)| {
        let argument = if let Setting::Argument(number) = buffer.setting { Some(number) } else { None };
        let hex = json::hex(&machine.read_buffer(index, 0, MOST_BUFFER_BYTES));
        json!({ "name": buffer.name, "argument": argument, "address": buffer.address, "size": buffer.size, "hex": hex })
    });
    add("buffers", buffers.collect())
}

fn register(register: &RegisterValues) -> Value {
    let RegisterValues { name, values, type_name, is_approximate, .. } = register;
    json!({ "name": name, "values": values, "type": type_name, "is_approximate": is_approximate })
}

fn located(location: &Location, mut object: Value) -> Value {
    object["line"] = json!(location.line.map(|line| line + 1));
    object["address"] = json!(location.address);
    object["instruction"] = json!(location.text);
    object
}

/// Many readers of JSON lose the low bits of a number of 64.
fn mask(bits: u64) -> String {
    format!("{bits:#x}")
}
