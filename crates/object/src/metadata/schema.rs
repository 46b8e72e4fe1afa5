//! The keys that metadata must have, and the values that known keys may have. Others are free.

use gfxasm_codec::diagnostic::{closest, excerpt};

use super::node::{Fault, Node, Value};
use super::scalar;

enum Shape {
    Integer,
    Boolean,
    Text,
    /// The choices, with a comma after each but the last.
    Word(&'static str),
    Integers(usize),
    List(&'static Shape),
    Map(&'static Keys),
}

struct Keys {
    /// What such a map is, for messages.
    name: &'static str,
    required: &'static [(&'static str, Shape)],
    optional: &'static [(&'static str, Shape)],
}

use Shape::*;

const ROOT: Keys = Keys {
    name: "the metadata",
    required: &[("amdhsa.kernels", List(&Map(&KERNEL))), ("amdhsa.version", Integers(2))],
    optional: &[("amdhsa.printf", List(&Text))],
};

const KERNEL: Keys = Keys {
    name: "this kernel",
    required: &[
        (".name", Text),
        (".symbol", Text),
        (".group_segment_fixed_size", Integer),
        (".kernarg_segment_align", Integer),
        (".kernarg_segment_size", Integer),
        (".max_flat_workgroup_size", Integer),
        (".private_segment_fixed_size", Integer),
        (".sgpr_count", Integer),
        (".vgpr_count", Integer),
        (".wavefront_size", Integer),
    ],
    optional: &[
        (".args", List(&Map(&ARGUMENT))),
        (".cluster_dims", Integers(3)),
        (".device_enqueue_symbol", Text),
        (".language", Word("Assembler, HCC, HIP, OpenCL C, OpenCL C++, OpenMP")),
        (".language_version", Integers(2)),
        (".reqd_workgroup_size", Integers(3)),
        (".sgpr_spill_count", Integer),
        (".uniform_work_group_size", Integer),
        (".uses_dynamic_stack", Boolean),
        (".vec_type_hint", Text),
        (".vgpr_spill_count", Integer),
        (".workgroup_processor_mode", Integer),
        (".workgroup_size_hint", Integers(3)),
    ],
};

const ACCESS: Shape = Word("read_only, read_write, write_only");
const VALUE_KIND: Shape = Word(
    "by_value, dynamic_shared_pointer, global_buffer, image, pipe, queue, sampler, hidden_block_count_x, \
     hidden_block_count_y, hidden_block_count_z, hidden_completion_action, hidden_default_queue, \
     hidden_dynamic_lds_size, hidden_global_offset_x, hidden_global_offset_y, hidden_global_offset_z, \
     hidden_grid_dims, hidden_group_size_x, hidden_group_size_y, hidden_group_size_z, hidden_heap_v1, \
     hidden_hostcall_buffer, hidden_multigrid_sync_arg, hidden_none, hidden_printf_buffer, hidden_private_base, \
     hidden_queue_ptr, hidden_remainder_x, hidden_remainder_y, hidden_remainder_z, hidden_shared_base",
);

const ARGUMENT: Keys = Keys {
    name: "this argument",
    required: &[(".offset", Integer), (".size", Integer), (".value_kind", VALUE_KIND)],
    optional: &[
        (".access", ACCESS),
        (".actual_access", ACCESS),
        (".address_space", Word("constant, generic, global, local, private, region")),
        (".is_const", Boolean),
        (".is_pipe", Boolean),
        (".is_restrict", Boolean),
        (".is_volatile", Boolean),
        (".name", Text),
        (".pointee_align", Integer),
        (".type_name", Text),
    ],
};

pub(super) fn check(root: &mut Node) -> Result<(), Fault> {
    fit(root, &Map(&ROOT), ROOT.name)
}

/// Text that stands where a number or a truth value belongs is read as one.
fn fit(node: &mut Node, shape: &Shape, key: &str) -> Result<(), Fault> {
    if let (Integer | Boolean, Value::Text(text)) = (shape, &node.value) {
        node.value = scalar::untagged(text.clone());
    }
    let needs = match (shape, &mut node.value) {
        (Integer, Value::Signed(_) | Value::Unsigned(_))
        | (Boolean, Value::Boolean(_))
        | (Text, Value::Text(_)) => return Ok(()),
        (Word(words), Value::Text(text)) if words.split(", ").any(|word| word == text) => return Ok(()),
        (Word(words), Value::Text(text)) => match closest(text, words.split(", ")) {
            Some(similar) => format!("another word than `{}`; did you mean `{similar}`?", excerpt(text)),
            None => format!("one of {words}"),
        },
        (Integers(count), Value::List(items)) if items.len() == *count => {
            return items.iter_mut().try_for_each(|item| fit(item, &Integer, key));
        }
        (List(shape), Value::List(items)) => {
            return items.iter_mut().try_for_each(|item| fit(item, shape, key));
        }
        (Map(keys), Value::Map(_)) => return fit_keys(node, keys),
        (Integer, _) => "a whole number".to_owned(),
        (Boolean, _) => "true or false".to_owned(),
        (Text, _) => "text; write `!str` in front of text that reads as another type".to_owned(),
        (Word(words), _) => format!("one of {words}"),
        (Integers(count), _) => format!("a list of {count} numbers"),
        (List(_), _) => "a list".to_owned(),
        (Map(_), _) => "keys with values".to_owned(),
    };
    let quote = if key.contains(' ') { "" } else { "`" };
    node.fault(format!("{quote}{key}{quote} needs {needs}"))
}

fn fit_keys(node: &mut Node, keys: &Keys) -> Result<(), Fault> {
    if let Some((key, _)) = keys.required.iter().find(|(key, _)| node.get(key).is_none()) {
        return node.fault(format!("{} has no `{key}`", keys.name));
    }
    let mut all = keys.required.iter().chain(keys.optional);
    all.try_for_each(|(key, shape)| node.get_mut(key).map_or(Ok(()), |value| fit(value, shape, key)))
}
