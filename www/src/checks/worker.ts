/** The checks' worker, which holds the text as it was when the keys last rested. */

import init, { Checker } from "../../../web/pkg/emulator";
import { serve } from "../engine/serve";

serve((bytes) => init({ module_or_path: bytes }).then(() => new Checker()));
