import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import type { Answer } from "@/lib/protocol/receipt.ts";
import { CallInput } from "./call-values.tsx";
import type { CallView } from "./call-views/call-view.ts";
import { viewOf } from "./call-views/registry.tsx";

type Props = {
  tool: string;
  reason?: string;
  input: unknown;
  typed: Record<string, string>;
  disabled: boolean;
  onAnswer(answer: Answer): void;
};

function Explanation({ view, input }: { view: NonNullable<CallView["approval"]>; input: unknown }): ReactNode {
  const View = view.useModule()?.default;
  return View && <View input={input as Record<string, unknown>} />;
}

export function Approval({ tool, reason, input, typed, disabled, onAnswer }: Props): ReactNode {
  const view = viewOf(tool)?.approval;
  return (
    <div className="space-y-3 p-3">
      {reason && <p className="rounded-lg bg-warn-soft px-3 py-2">{reason}</p>}
      <CallInput input={input} whole />
      {view && <Explanation view={view} input={input} />}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onAnswer({ approved: false, reason: typed.reason?.trim() || undefined });
        }}
      >
        <fieldset disabled={disabled} className="flex flex-wrap items-center gap-2">
          <Button variant="primary" onClick={() => onAnswer({ approved: true })}>
            Approve
          </Button>
          {/* A reason concerns this moment, so one click must not answer for all later ones. */}
          {!reason && (
            <Button onClick={() => onAnswer({ approved: true, always: true })}>
              <span>
                Always allow<span className="max-sm:sr-only"> in this chat</span>
              </span>
            </Button>
          )}
          <div className="flex grow basis-60 gap-2 md:pl-4">
            <TextField
              label="Reason for denying"
              hideLabel
              placeholder="Why not? (optional)"
              name="reason"
              autoComplete="off"
              defaultValue={typed.reason}
              className="grow"
            />
            <Button type="submit">Deny</Button>
          </div>
        </fieldset>
      </form>
    </div>
  );
}
