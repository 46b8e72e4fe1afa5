// Generated from emulator/src/api.rs by `UPDATE_EXPECT=1 cargo test -p gfxasm-web-emulator`.

/**
 * The settings of one run, in the words of `gfxasm run`.
 */
export interface Launch {
    /**
     * Needed only where there are several.
     */
    kernel?: string | undefined;
    /**
     * Work-items, in up to three dimensions. The default is one group.
     */
    grid?: number[] | undefined;
    /**
     * Work-items in each group. The default is what the kernel requires, or else one wave.
     */
    group?: number[] | undefined;
    /**
     * Such as `zeros:1024`, `f32[64]:0,1,...`, `@FILE` or `u32:7`.
     */
    arguments?: string[] | undefined;
    /**
     * Registers to set before each wave starts, such as `v1=f32:0.5`.
     */
    set?: string[] | undefined;
    /**
     * Bytes of LDS beyond those that the kernel declares.
     */
    lds?: number | undefined;
    /**
     * The instructions that each wave may run.
     */
    maxSteps?: number | undefined;
}

/**
 * Why a call has returned. After `budget` the same call goes on, and after `fault`, `fault()` says more.
 */
export type Pause = "stepped" | "breakpoint" | "budget" | "ended" | "fault";

/**
 * Where an instruction is.
 */
export interface Location {
    /**
     * As a disassembler shows it.
     */
    address: number;
    /**
     * Counts from 1. Only a program that was given as text has lines.
     */
    line?: number;
    /**
     * The instruction as it decodes.
     */
    text: string;
}

/**
 * Why a run cannot go on.
 */
export interface Fault {
    /**
     * Such as `memory`, `unsupported`, `illegal`, `step-limit` or `barrier`.
     */
    kind: string;
    message: string;
    location: Location;
    /**
     * The group's place in the grid.
     */
    group: [number, number, number];
    /**
     * The wave's number in its group.
     */
    wave: number;
    /**
     * The first lane that is to blame, unless it is the wave as a whole.
     */
    lane?: number;
}

/**
 * What a run has met that does not stop it.
 */
export interface Warning {
    /**
     * Such as `unwritten` or `approximate`.
     */
    kind: string;
    message: string;
    location: Location;
}
