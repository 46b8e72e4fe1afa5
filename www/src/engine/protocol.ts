export type Method<Served> = Exclude<keyof Served, "free"> & string;
export type Arguments<Call> = Call extends (...args: infer All) => unknown ? All : never;
export type Result<Call> = Call extends (...args: never[]) => infer Value ? Value : never;

export interface Request {
  id: number;
  method: string;
  args: unknown[];
}

export type Reply =
  | { type: "result"; id: number; value: unknown }
  | { type: "refused"; id: number; message: string }
  | { type: "unavailable"; message: string }
  | { type: "locked" }
  | { type: "crashed" };
