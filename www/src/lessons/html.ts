/** Only for a lesson's own prose, which was made when the site was built. Never for the user's text. */
export function html(markup: string): Node {
  const template = document.createElement("template");
  template.innerHTML = markup;
  // A wide table scrolls sideways, which the keyboard must be able to do too.
  for (const table of template.content.querySelectorAll("table")) table.tabIndex = 0;
  return template.content;
}
