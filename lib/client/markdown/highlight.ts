import { common, createLowlight } from "lowlight";
import { type Highlight, plain } from "./code-pieces.ts";

const lowlight = createLowlight(common);
lowlight.registerAlias({ json: ["json5", "jsonl"], xml: ["vue", "svelte"], ini: ["env", "conf"] });

export function highlighterFor(language: string): Highlight {
  return lowlight.registered(language) ? (source) => lowlight.highlight(language, source) : plain;
}
