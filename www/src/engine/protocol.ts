import type { Session } from "../core";

export type { Session };

export type Method = Exclude<keyof Session, "free" | symbol>;

export interface Request {
  id: number;
  method: Method;
  args: unknown[];
}

export type Reply =
  | { type: "result"; id: number; value: unknown }
  | { type: "refused"; id: number; message: string }
  | { type: "unavailable"; message: string }
  | { type: "locked" }
  | { type: "crashed" };
