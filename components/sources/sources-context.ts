import { createContext } from "react";
import type { FileRef } from "@/lib/protocol/files.ts";
import type { Source } from "@/lib/protocol/sources.ts";

/** With `file`, it opens in the file panel. */
export type ShownSource = Source & { file?: FileRef; isDeleted?: boolean };

/** What the text below may cite. A mark that names any other number stays text. */
export const SourcesContext = createContext<ShownSource[]>([]);
