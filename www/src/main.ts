import { examplesMenu } from "./actions/examples";
import { exportMenu } from "./actions/export";
import { fileOpener } from "./actions/files";
import { shareButton } from "./actions/share";
import { viewMenu } from "./actions/view";
import { adoptEditorStyles } from "./editor/styles";
import { Embed, embedMenu, isEmbedded } from "./embed";
import { secondModule } from "./engine/second";
import { checkStorage, sayAssemblerIsUnavailable } from "./limits";
import { keepRelease } from "./offline/register";
import { Playground } from "./playground";
import { Router } from "./router/router";
import { addShortcuts } from "./router/shortcuts";
import { loadPreferences, prefer, preferences } from "./state/preferences";
import { Workspace } from "./state/workspace";
import { byId } from "./ui/dom";
import { attempt } from "./ui/notices";
import { splitter } from "./ui/splitter";

byId("unstarted").remove();
adoptEditorStyles();

const playground: Playground = new Playground({
  edited: () => home.edited(),
  configured: () => (home instanceof Workspace ? home.configured() : home.edited()),
  replacing: () => home instanceof Workspace && home.replacing(),
  unavailable: sayAssemblerIsUnavailable,
  editAsAssembly: (column) =>
    void attempt("The column could not be opened", async () => {
      home.create(await playground.engine.call("asAssembly", column));
    }),
});
const home = isEmbedded ? new Embed(playground) : openWorkspace();

// A frame must not take the focus from the page around it.
new Router(playground, home).follow(!isEmbedded);

/** The site in a tab of its own, with all that uses the browser's storage. */
function openWorkspace(): Workspace {
  const workspace = new Workspace(playground);
  loadPreferences();
  checkStorage();
  addSplitters();
  addShortcuts();
  byId("actions").append(
    examplesMenu(playground, workspace),
    fileOpener(playground, workspace),
    exportMenu(playground),
    viewMenu(),
    embedMenu(playground),
    shareButton(workspace),
  );
  // Once both modules have arrived, or failed to, so that neither is downloaded twice at the same time.
  if (import.meta.env.PROD)
    playground.engine.call("inputLimit").then(secondModule).then(keepRelease, keepRelease);
  return workspace;
}

function addSplitters(): void {
  byId("sheet").append(
    splitter({
      label: "Width of the source",
      orientation: "vertical",
      container: byId("playground"),
      size: preferences.source,
      resize: (source) => prefer({ source }),
    }),
  );
  byId("inspector").before(
    splitter({
      label: "Height of the inspector",
      orientation: "horizontal",
      container: byId("playground"),
      size: preferences.inspector,
      resize: (inspector) => prefer({ inspector }),
    }),
  );
}
