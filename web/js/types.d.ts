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
