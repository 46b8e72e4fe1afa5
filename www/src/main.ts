import { examplesMenu } from "./actions/examples";
import { exportMenu } from "./actions/export";
import { fileOpener } from "./actions/files";
import { shareButton } from "./actions/share";
import { viewMenu } from "./actions/view";
import { adoptEditorStyles } from "./editor/styles";
import { Playground } from "./playground";
import { Router } from "./router/router";
import { loadPreferences, prefer, preferences } from "./state/preferences";
import { Workspace } from "./state/workspace";
import { byId } from "./ui/dom";
import { attempt } from "./ui/notices";
import { splitter } from "./ui/splitter";

loadPreferences();
adoptEditorStyles();

const playground: Playground = new Playground({
  edited: () => workspace.edited(),
  editAsAssembly: (column) =>
    void attempt("The column could not be opened", async () => {
      workspace.create(await playground.engine.call("asAssembly", column));
      playground.focus();
    }),
});
const router = new Router(playground.engine, {
  followUrl: () => void workspace.followUrl(),
  focus: () => playground.focus(),
});
const workspace = new Workspace(playground);

byId("actions").append(
  examplesMenu(workspace),
  fileOpener(playground, workspace),
  exportMenu(playground),
  viewMenu(),
  shareButton(workspace),
);
byId("listing").append(
  splitter({
    label: "Width of the source",
    orientation: "vertical",
    container: byId("listing"),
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

// A dropped file opens in the playground, whichever page it lands on.
addEventListener(
  "drop",
  ({ dataTransfer }) => {
    if (dataTransfer?.files.length && byId("playground").inert) location.hash = "/";
  },
  { capture: true },
);

router.follow(false);
