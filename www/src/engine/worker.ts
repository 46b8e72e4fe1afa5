/** The core's worker, which holds a copy of the text. */

import init, { Session } from "../../../web/pkg/gfxasm";
import { serve } from "./serve";

serve((bytes) => init({ module_or_path: bytes }).then(() => new Session()));
