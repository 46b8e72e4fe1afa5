import { type ChangeDesc, ChangeSet, StateEffect, StateField, type Text } from "@codemirror/state";

/** What a worker has said of a text, with the edits that have been made since. */
export interface Dated<Value> {
  value: Value;
  doc: Text;
  changes: ChangeDesc;
}

/** A place for such a value in the editor's state. A key costs the same however large the value is. */
export function dated<Value>() {
  const set = StateEffect.define<Value | undefined>();
  const field = StateField.define<Dated<Value> | undefined>({
    create: () => undefined,
    update(old, { effects, changes, docChanged, newDoc: doc }) {
      const effect = effects.find((one) => one.is(set));
      if (effect)
        return effect.value && { value: effect.value, doc, changes: ChangeSet.empty(doc.length).desc };
      return old && docChanged ? { ...old, changes: old.changes.composeDesc(changes) } : old;
    },
  });
  return { set, field };
}
