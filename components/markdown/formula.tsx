import { memo, type ReactNode } from "react";
import { onDemand } from "@/lib/client/on-demand.ts";

const maths = onDemand(() => import("./typeset.ts"));

/** `source` is shown until the typesetter has loaded, and if the formula is not valid. */
type Props = { tex: string; source: string; display?: boolean };

export const Formula = memo(function Formula({ tex, source, display = false }: Props): ReactNode {
  const mathml = maths.useModule()?.typeset(tex, display);
  if (mathml === undefined) {
    return (
      <span dir="ltr" className={display ? "verbatim formula" : "verbatim"}>
        {source}
      </span>
    );
  }
  return (
    <span
      dir="ltr"
      className={display ? "formula" : undefined}
      tabIndex={display ? 0 : undefined}
      // Temml escapes all text of the formula.
      dangerouslySetInnerHTML={{ __html: mathml }}
    />
  );
});
