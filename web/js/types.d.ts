// Generated from src/api/types.rs by `UPDATE_EXPECT=1 cargo test -p gfxasm-web`.

/**
 * Whatever is left out is detected.
 */
export interface Options {
    /**
     * A processor (`gfx906`), a code name (`Fiji`) or a target id (`gfx90a:xnack-`).
     */
    target?: string | undefined;
    wave?: 32 | 64 | undefined;
    /**
     * How `assemble` reads its source. The default is `auto`.
     */
    input?: Input | undefined;
    /**
     * Whether to fill in `rows`, which takes an object for each instruction.
     */
    rows?: boolean | undefined;
}

/**
 * `auto` also reads tools' listings and their spellings. `asm` reads LLVM's assembly and nothing else.
 */
export type Input = "auto" | "asm";

export interface Result {
    /**
     * False if any diagnostic is an error. The code then lacks whatever failed.
     */
    ok: boolean;
    code: Uint8Array;
    /**
     * The processor, as it was stated or detected.
     */
    target: string;
    wave: 32 | 64;
    /**
     * In the order of the text.
     */
    diagnostics: Diagnostic[];
}

export interface Assembly extends Result {
    relocations: Relocation[];
    /**
     * The file, if the option `object` asked for one and there are no errors.
     */
    object?: Uint8Array;
    /**
     * Empty unless the option `rows` is set.
     */
    rows: AssembledRow[];
}

export interface Disassembly extends Result {
    /**
     * Assembles back to the same bytes, with no options.
     */
    text: string;
    /**
     * Empty unless the option `rows` is set.
     */
    rows: DecodedRow[];
}

export interface Diagnostic {
    severity: Severity;
    message: string;
    help?: string;
    /**
     * Counts from 1.
     */
    line: number;
    /**
     * `text.slice(start, end)` is the place.
     */
    start: number;
    end: number;
}

export type Severity = "error" | "warning" | "note";

/**
 * A field of the code that depends on the address of a symbol, and is not filled in.
 */
export interface Relocation {
    /**
     * In bytes, from the start of its section.
     */
    offset: number;
    /**
     * The ELF name, such as `R_AMDGPU_REL32_LO`.
     */
    kind: string;
    symbol: string;
    addend: number;
}

/**
 * An instruction or some data. Together the rows cover the code, in order.
 */
export interface Row {
    /**
     * In bytes, from the start of `code`.
     */
    offset: number;
    size: number;
    isInstruction: boolean;
}

export interface AssembledRow extends Row {
    /**
     * The statement, with any macro expanded.
     */
    text: string;
    /**
     * Counts from 1.
     */
    line: number;
}

export interface DecodedRow extends Row {
    /**
     * The instruction. For data it is the nearest reading, if there is one.
     */
    text: string;
    /**
     * Why the bytes are data, or what else there is to know. May be empty.
     */
    remark: string;
}

export interface Target {
    name: string;
    /**
     * Such as `GFX7`, `CDNA2` or `GFX10.3`.
     */
    series: string;
    codeNames: string[];
    waves: (32 | 64)[];
}

/**
 * `obj` is a relocatable object, and `hsaco` the shared object that a runtime loads.
 */
export type ObjectFormat = "obj" | "hsaco";

/**
 * One ELF file for one processor.
 */
export interface CodeObject {
    /**
     * The processor and its features, such as `gfx90a:xnack-`.
     */
    targetId: string;
    /**
     * Only those for HSA have one.
     */
    version?: number;
    kernels: Kernel[];
    /**
     * For `toSource` and `disassemble`.
     */
    bytes: Uint8Array;
}

export interface Kernel {
    /**
     * The symbol of its code.
     */
    name: string;
    /**
     * The name as C++ has it, if it is a mangled one.
     */
    demangledName?: string;
    /**
     * Without those that a runtime adds by itself.
     */
    arguments: Argument[];
    /**
     * With those of the runtime.
     */
    argumentBytes: number;
    /**
     * Where accumulation registers share their file, they are counted in.
     */
    vgprs: number;
    agprs: number;
    /**
     * Zero if the object does not say.
     */
    sgprs: number;
    /**
     * For each group.
     */
    ldsBytes: number;
    /**
     * For each lane.
     */
    scratchBytes: number;
    wave: number;
}

export interface Argument {
    name?: string;
    typeName?: string;
    /**
     * The metadata's word, such as `by_value` or `global_buffer`.
     */
    kind: string;
    /**
     * In bytes, like `size`.
     */
    offset: number;
    size: number;
}

/**
 * What an instruction's words say.
 */
export interface DecodedInstruction {
    /**
     * As LLVM prints it.
     */
    text: string;
    /**
     * Without a suffix such as `_e32`.
     */
    mnemonic: string;
    /**
     * The reference's name for what it does, which is the same on all processors.
     */
    operation: string;
    /**
     * Such as `VOP3` or `SMEM`.
     */
    format: string;
    /**
     * In bytes.
     */
    size: number;
    /**
     * Those in the text. The mnemonic of a pair's second half counts as one.
     */
    operands: DecodedOperand[];
    /**
     * Those in the text, each as it is printed, such as `offset:16`.
     */
    modifiers: string[];
    /**
     * Those of its format.
     */
    fields: FieldValue[];
    /**
     * What it does besides using its operands.
     */
    effects: Effect[];
    /**
     * Where a branch goes, in bytes from its own start.
     */
    branchTarget?: number;
}

/**
 * One operand of a [`DecodedInstruction`].
 */
export interface DecodedOperand {
    /**
     * As it is printed, such as `-v1`.
     */
    text: string;
    /**
     * What the instruction does with it.
     */
    role: Role;
    /**
     * Empty for a constant. An image address may have several.
     */
    registers: Registers[];
}

/**
 * What an instruction does with an operand.
 */
export type Role = "read" | "written" | "both";

/**
 * Registers in a row.
 */
export interface Registers {
    /**
     * `v`, `s`, `a` or `ttmp`, or the name of a register such as `vcc`.
     */
    file: string;
    /**
     * Zero for a register with a name.
     */
    first: number;
    /**
     * In dwords.
     */
    count: number;
}

/**
 * A field of an instruction's format.
 */
export interface FieldValue {
    /**
     * As the reference has it.
     */
    name: string;
    /**
     * Its bits, as a number.
     */
    value: number;
}

/**
 * Something that an instruction does besides using its operands.
 */
export interface Effect {
    /**
     * `reads` or `writes` a register, `loads` or `stores` memory, `counts` on a wait counter, or `branches`.
     */
    action: string;
    /**
     * The register, memory or counter. Empty for `branches`.
     */
    object: string;
}
