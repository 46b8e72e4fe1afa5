/** The emulator's worker. */

import init, { Debugger } from "../../../web/pkg/emulator";
import { serve } from "../engine/serve";

serve((bytes) => init({ module_or_path: bytes }).then(() => new Debugger()));
