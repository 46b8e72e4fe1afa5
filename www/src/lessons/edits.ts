import { replaceQuery } from "../router/page";
import type { Block, Snippet } from "./lesson";

/** For all lessons, so that a look at another page loses nothing. */
const edited = new Map<Block, string>();

/** The reader's texts for one lesson's snippets. Its URL holds them, for a reload and for a frame's way out. */
export class Edits {
  private readonly snippets: Block[];

  constructor(blocks: Block[], query: URLSearchParams) {
    this.snippets = blocks.filter((block) => typeof block !== "string" && !("ask" in block));
    for (const [index, snippet] of this.snippets.entries()) {
      const text = query.get(parameter(index));
      if (text !== null) edited.set(snippet, text);
    }
    this.publish();
  }

  of(snippet: Snippet): string | undefined {
    return edited.get(snippet);
  }

  set(snippet: Snippet, text: string | undefined): void {
    if (text === undefined) edited.delete(snippet);
    else edited.set(snippet, text);
    this.publish();
  }

  private publish(): void {
    const query = new URLSearchParams();
    for (const [index, snippet] of this.snippets.entries()) {
      const text = edited.get(snippet);
      if (text !== undefined) query.set(parameter(index), text);
    }
    replaceQuery(query);
  }
}

function parameter(index: number): string {
  return `snippet${index + 1}`;
}
