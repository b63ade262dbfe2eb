import { memo, type ReactNode } from "react";
import type { MathToken } from "@/lib/client/markdown/lexer.ts";
import { onDemand } from "@/lib/client/on-demand.ts";

const maths = onDemand(() => import("./typeset.ts"));

export const Formula = memo(function Formula({ tex, raw, display }: MathToken): ReactNode {
  const mathml = maths.useModule()?.typeset(tex, display);
  if (mathml === undefined) return <span className="verbatim">{raw}</span>;
  return (
    <span
      className={display ? "formula" : undefined}
      tabIndex={display ? 0 : undefined}
      // Temml escapes all text of the formula.
      dangerouslySetInnerHTML={{ __html: mathml }}
    />
  );
});
