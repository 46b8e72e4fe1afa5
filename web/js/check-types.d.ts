// Generated from emulator/src/checks/api/types.rs by `UPDATE_EXPECT=1 cargo test -p gfxasm-web-emulator`.

export interface Report {
    /**
     * False if there is any error or warning.
     */
    ok: boolean;
    /**
     * The processor, as it was stated or detected.
     */
    target: string;
    wave: 32 | 64;
    /**
     * The assembler's and the checks', in the order of the text.
     */
    diagnostics: Finding[];
    /**
     * In the order of their addresses.
     */
    functions: FunctionFigures[];
}

export interface Finding {
    severity: "error" | "warning" | "note";
    /**
     * One of the checks', or one of the assembler's, such as `syntax`. Later releases add kinds.
     */
    kind: "wait" | "hazard" | "resource" | "unwritten" | "flow" | (string & {});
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
    fix?: FindingFix;
}

/**
 * Put `replacement` in place of `text.slice(start, end)`.
 */
export interface FindingFix {
    label: string;
    start: number;
    end: number;
    replacement: string;
}

/**
 * What a function or a loop is made of.
 */
export interface CodeFigures {
    /**
     * Counts from 1.
     */
    firstLine: number;
    lastLine: number;
    /**
     * In bytes.
     */
    size: number;
    instructions: number;
    /**
     * One more than the highest such register that it names.
     */
    sgprs: number;
    vgprs: number;
    agprs: number;
    /**
     * The instructions of each unit that has some, such as `vector_alu` or `lds`.
     */
    mix: Record<string, number>;
}

export interface FunctionFigures extends CodeFigures {
    /**
     * Empty for code with no label.
     */
    name: string;
    /**
     * Only a kernel has it.
     */
    declared?: Declared;
    /**
     * The waves that one SIMD can hold at once.
     */
    occupancy: number;
    /**
     * What the processor allows.
     */
    mostWaves: number;
    /**
     * What keeps it from holding more.
     */
    limits: ("vgprs" | "sgprs" | "lds" | "group-size")[];
    /**
     * Such as "4 fewer VGPRs would give 8 waves". May be empty.
     */
    advice: string;
    loops: LoopFigures[];
}

export interface LoopFigures extends CodeFigures {
    label: string;
    /**
     * 1 for a loop that lies in no other.
     */
    depth: number;
}

/**
 * What a kernel's descriptor asks for.
 */
export interface Declared {
    vgprs: number;
    sgprs: number;
    ldsBytes: number;
    scratchBytes: number;
}

/**
 * One function of either program, and what became of it.
 */
export interface FunctionDifference {
    /**
     * Missing if it is new.
     */
    before?: FunctionFigures;
    /**
     * Missing if it is gone.
     */
    after?: FunctionFigures;
    changes: Change[];
}

export interface Change {
    kind: "added" | "removed" | "changed";
    before?: Statement;
    after?: Statement;
}

export interface Statement {
    /**
     * Counts from 1.
     */
    line: number;
    /**
     * The instruction as it decodes.
     */
    text: string;
}
