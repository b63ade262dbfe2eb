import type { ReactNode } from "react";
import { EveryCharacter } from "@/components/chat/call-values.tsx";
import type { Hook } from "@/lib/protocol/receipt.ts";

/** The sentence above an approval or a question that stands apart from its call's card. `who` made the call. */
export function WhoAsks({ who, tool, hook }: { who: string; tool: string; hook: Hook }): ReactNode {
  const name = (
    <span className="font-mono text-[0.8125rem]">
      <EveryCharacter text={tool} />
    </span>
  );
  if (hook.kind === "approval")
    return (
      <>
        {who} wants to run {name}
      </>
    );
  return tool === "ask_user" ? (
    `${who} has a question`
  ) : (
    <>
      {who} is running {name}, which has a question
    </>
  );
}
