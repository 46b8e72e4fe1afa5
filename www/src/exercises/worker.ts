/** The worker that makes exercises and grades answers. */

import init, { Examiner } from "../../../web/pkg/emulator";
import { serve } from "../engine/serve";

serve((bytes) => init({ module_or_path: bytes }).then(() => new Examiner()));
