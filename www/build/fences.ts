/** The fenced blocks of lessons and exercises: a kind, and then options. */

import type { Token, Tokens } from "marked";

export function isFence(token: Token, kind: string): token is Tokens.Code {
  return token.type === "code" && token.lang?.split(" ")[0] === kind;
}

export function optionsOf({ lang = "" }: Tokens.Code, known: string[]): Record<string, string | undefined> {
  const options = lang
    .split(/ +/)
    .slice(1)
    .map((word) => word.split("="));
  const unknown = options.find(([key = "", value]) => !known.includes(key) || !value);
  if (unknown) throw new Error(`\`${unknown.join("=")}\` is not KEY=VALUE with a key of ${known.join(", ")}`);
  return Object.fromEntries(options);
}
