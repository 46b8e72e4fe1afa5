import { StyleModule } from "style-mod";

/**
 * CodeMirror writes its rules into a <style> element, which the content security policy forbids.
 * A constructed sheet is allowed, and its layer lets our own rules win whatever their specificity.
 */
export function adoptEditorStyles(): void {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [sheet];
  StyleModule.mount = (_root, modules) => {
    const rules = [modules].flat().map((module) => module.getRules());
    sheet.replaceSync(`@layer codemirror { ${rules.join("\n")} }`);
  };
}
