import type { ReactNode } from "react";
import { plural } from "@/lib/client/format.ts";
import type { Receipt, Withheld } from "@/lib/protocol/receipt.ts";

/** More names than this are folded away. */
const FEW = 3;

const OPTION_NAMES: Partial<Record<Withheld, string>> = {
  effort: "effort",
  temperature: "temperature",
  maxOutputTokens: "token limit",
};

/** Such as "effort and token limit". */
export const listWithheld = (withheld: Withheld[]): string =>
  new Intl.ListFormat("en").format(withheld.map((what) => OPTION_NAMES[what] ?? what));

function WithheldTools({ names }: { names: string[] }): ReactNode {
  const lead = "The model answered without";
  if (names.length <= FEW) return <p>{`${lead} ${names.join(", ")}, which its server refused.`}</p>;
  return (
    <details>
      <summary className="cursor-pointer">{`${lead} ${plural(names.length, "tool")} that its server refused.`}</summary>
      <p className="mt-1">{names.join(", ")}</p>
      <p className="mt-1">If there are too many, switch off those that you do not need, under Settings → Tools.</p>
    </details>
  );
}

/** What the model went without. A warning about its server holds for the whole chat, so only the last answer has it. */
export function ModelNotes({ receipt, last }: { receipt: Receipt; last: boolean }): ReactNode {
  const { withheld, withheldTools, warnings = [] } = receipt;
  const options = withheld?.filter((what) => what in OPTION_NAMES) ?? [];
  return (
    <div className="wrap-anywhere flex flex-col gap-1 text-muted text-sm empty:hidden">
      {withheld?.includes("images") && <p>The model's server refused an image, so the model answered without it.</p>}
      {options.length > 0 && (
        <p>{`The model answered without the chosen ${listWithheld(options)}, which it does not take.`}</p>
      )}
      {withheldTools && <WithheldTools names={withheldTools} />}
      {last && warnings.map((warning) => <p key={warning}>{warning}</p>)}
    </div>
  );
}
