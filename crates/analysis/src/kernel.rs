//! What a kernel's descriptor and metadata declare.

use foldhash::HashMap;
use gfxasm_asm::{DeclaredKernel, Program};
use gfxasm_codec::Target;
use gfxasm_codec::registers::{self, RegisterRange};
use gfxasm_isa::KernelRole::{self, *};
use gfxasm_isa::{Group, ITEM_IDS, KERNEL_DESCRIPTOR, Quantity, SYSTEM_SGPRS, State};
use gfxasm_object::descriptor::{self, SUFFIX};
use gfxasm_object::metadata::{KERNELS, Node};
use serde::Serialize;

use crate::code::{RegisterSet, Slots};

/// What a kernel's descriptor asks of the hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Declared {
    /// Vector registers. Where accumulation registers share their file, they are counted in.
    pub vgprs: u64,
    /// Scalar registers, with those that are reserved for `vcc` and the like.
    pub sgprs: u64,
    /// For each group, before any that a launch adds.
    pub lds_bytes: u64,
    /// For each lane.
    pub scratch_bytes: u64,
}

pub(crate) struct Kernel {
    target: Target,
    pub declared: Declared,
    /// The scalar registers that code may name, where a descriptor limits them.
    named_sgprs: Option<u64>,
    /// Where accumulation registers start in the vector file, if they share it.
    first_accumulator: Option<u64>,
    pub reserves_vcc: bool,
    pub uses_both_units: bool,
    /// The registers that hold something when a wave starts.
    pub filled: RegisterSet,
    /// The most work-items in a group, and whether every group has that many.
    pub group_size: Option<(u64, bool)>,
    /// An argument stands for LDS that the launch adds.
    pub gets_more_lds: bool,
    pub is_compiled: bool,
}

impl Kernel {
    /// By name.
    pub fn all(program: &Program) -> HashMap<String, Kernel> {
        let blocks = program.declared_kernels();
        let mut kernels = HashMap::from_iter(
            blocks.iter().map(|block| (block.name.to_owned(), Kernel::new(block, program))),
        );
        // What is wrong with metadata is reported when an object is made of it.
        for root in program.metadata().filter_map(|text| Node::from_yaml(text).ok()) {
            for node in root.get(KERNELS).into_iter().flat_map(Node::items) {
                let name =
                    node.get(".symbol").and_then(Node::text).and_then(|symbol| symbol.strip_suffix(SUFFIX));
                name.and_then(|name| kernels.get_mut(name))
                    .into_iter()
                    .for_each(|kernel| kernel.describe(node));
            }
        }
        kernels
    }

    /// For each file of registers: how many the code may name, and the field that says so.
    pub fn allowances(&self) -> Vec<(Group, u64, KernelRole)> {
        let all = self.declared.vgprs;
        let mut allowances = match self.first_accumulator {
            Some(first) if first < all => {
                vec![(Group::Vgpr, first, Accumulators), (Group::Agpr, all - first, Vgprs)]
            }
            Some(_) => vec![(Group::Vgpr, all, Vgprs), (Group::Agpr, 0, Vgprs)],
            None => vec![(Group::Vgpr, all, Vgprs), (Group::Agpr, all, Vgprs)],
        };
        allowances.extend(self.named_sgprs.map(|count| (Group::Sgpr, count, Sgprs)));
        allowances
    }

    fn new(block: &DeclaredKernel, program: &Program) -> Kernel {
        let (identity, target) = (program.identity(), program.target());
        let value = |role| descriptor::value(&block.stated, identity, role);
        let counts_sgprs =
            KERNEL_DESCRIPTOR.by_role(Sgprs, target.processor).is_some_and(|field| field.width > 0);
        let sgprs = descriptor::all_sgprs(&block.stated, identity);
        let mut kernel = Kernel {
            target,
            declared: Declared {
                vgprs: value(Vgprs),
                sgprs,
                lds_bytes: value(Lds),
                scratch_bytes: value(Scratch),
            },
            named_sgprs: counts_sgprs.then(|| value(Sgprs)),
            first_accumulator: Some(value(Accumulators)).filter(|&first| first > 0),
            // Room for any reserved register is room for vcc, which is the lowest.
            reserves_vcc: !counts_sgprs || sgprs >= value(Sgprs) + Quantity::ReservedVcc.on(target.processor),
            uses_both_units: value(BothUnits) != 0,
            filled: RegisterSet::ALL,
            group_size: None,
            gets_more_lds: false,
            is_compiled: program.definition(&format!("{}.num_vgpr", block.name)).is_some(),
        };
        kernel.fill(&value);
        kernel
    }

    fn fill(&mut self, value: &dyn Fn(KernelRole) -> u64) {
        let (target, processor) = (self.target, self.target.processor);
        let system =
            SYSTEM_SGPRS.on(processor).filter(|field| field.role.is_some_and(|role| value(role) != 0));
        let ids =
            ITEM_IDS.on(processor).take(value(ItemIds) as usize + 1).last().map_or(0, |id| id.low / 32 + 1);
        let counts = [
            (Group::Sgpr, value(UserSgprs) + system.count() as u64),
            (Group::Vgpr, ids.into()),
            (Group::Agpr, 0),
        ];
        for (group, count) in counts {
            self.filled.remove(Slots::file(group, target));
            self.filled.insert(Slots::file(group, target).first(count));
        }
        for register in
            [State::Vcc, State::M0, State::Scc].map(|state| registers::named(state.name(), target))
        {
            let range =
                register.map(|one| RegisterRange { code: one.code, dwords: one.dwords, group: one.group });
            range.into_iter().for_each(|range| self.filled.remove(Slots::of(range)));
        }
    }

    fn describe(&mut self, node: &Node) {
        let sides = node.get(".reqd_workgroup_size").map(|size| size.items().iter().filter_map(Node::number));
        let required = sides.map(|sides| (sides.fold(1, u64::saturating_mul), true));
        let most = node.get(".max_flat_workgroup_size").and_then(Node::number).map(|most| (most, false));
        self.group_size = required.into_iter().chain(most).find(|size| size.0 > 0);
        let mut kinds = node
            .get(".args")
            .into_iter()
            .flat_map(Node::items)
            .filter_map(|one| one.get(".value_kind")?.text());
        self.gets_more_lds =
            kinds.any(|kind| kind == "dynamic_shared_pointer" || kind == "hidden_dynamic_lds_size");
    }
}
