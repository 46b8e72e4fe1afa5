//! Bounds on the work and memory that one launch may ask for. docs/running.md lists them.

/// All buffers together, with the program. A page has little address space, and keeps copies for stepping back.
pub const MOST_MEMORY_BYTES: u64 = if usize::BITS < 64 { 256 << 20 } else { 1 << 30 };
/// Arguments, and as many settings of registers.
pub const MOST_VALUES: usize = 4096;
/// All arguments together, without their buffers.
pub const MOST_ARGUMENT_BYTES: u64 = 1 << 20;
pub const MOST_GROUP_ITEMS: u64 = 1024;
pub const MOST_GRID_ITEMS: u64 = 1 << 32;
/// For each lane.
pub const MOST_SCRATCH_BYTES: u64 = 256 << 10;
/// What a lane gets where nothing says how much it needs: in a snippet, and on top of its fixed size in a
/// kernel with a dynamic stack.
pub const STACK_BYTES: u64 = 16 << 10;
/// The waves of a group share these, unless a launch sets its own limit.
pub const DEFAULT_GROUP_STEPS: u64 = 32_000_000;
/// Later exports are only counted.
pub const MOST_EXPORTS: usize = 1024;
/// The copies that stepping back starts from. The first and the latest are kept whatever their size.
pub const MOST_HISTORY_BYTES: usize = 128 << 20;
pub const MOST_THREADS: usize = 256;
pub const MOST_VECTORS: usize = 100_000;
