import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import type { Answer } from "@/lib/protocol/receipt.ts";
import { CallInput } from "./call-values.tsx";

type Props = { input: unknown; typed: Record<string, string>; disabled: boolean; onAnswer(answer: Answer): void };

export function Approval({ input, typed, disabled, onAnswer }: Props): ReactNode {
  return (
    <div className="space-y-3 p-3">
      <CallInput input={input} whole />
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
          <Button onClick={() => onAnswer({ approved: true, always: true })}>
            <span>
              Always allow<span className="max-sm:sr-only"> in this chat</span>
            </span>
          </Button>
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
