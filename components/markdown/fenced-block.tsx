import type { ComponentType, ReactNode } from "react";
import { CodeBlock } from "./code-block.tsx";
import { Formula } from "./formula.tsx";

/**
 * Languages that are drawn rather than listed. A drawing gets the code once its fence has closed, loads what it needs
 * with `onDemand`, and shows the code until then, or if it is not valid.
 */
const DRAWINGS = new Map<string, ComponentType<{ code: string }>>([
  ["math", ({ code }) => <Formula tex={code} source={code} display />],
]);

/** `info` is what follows the opening fence, such as "ts title=a.ts". */
export function FencedBlock({ code, info = "", closed }: { code: string; info?: string; closed: boolean }): ReactNode {
  const language = /^[\w+#-]*/.exec(info)?.[0].toLowerCase() ?? "";
  const Drawing = closed && DRAWINGS.get(language);
  return Drawing ? <Drawing code={code} /> : <CodeBlock code={code} language={language} />;
}
