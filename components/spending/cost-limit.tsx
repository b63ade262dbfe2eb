import { type ReactNode, useState } from "react";
import { RowHead } from "@/components/settings/parts.tsx";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/form-dialog.tsx";
import { savePreferences } from "@/lib/client/me.ts";
import { inDollars } from "@/lib/client/spending/money.ts";
import { dollarsIn, MaxCostField } from "./dollar-field.tsx";

/** The person's own `maxCost`. */
export function CostLimit({ stored }: { stored?: number }): ReactNode {
  const [editing, setEditing] = useState(false);
  return (
    <div>
      <RowHead
        title="Cost limit for one answer"
        detail={stored === undefined ? "No limit" : `An answer pauses when it has cost ${inDollars(stored)}`}
      >
        <Button size="sm" aria-label="Change the cost limit" onClick={() => setEditing(true)}>
          Change
        </Button>
      </RowHead>
      {editing && (
        <FormDialog
          title="Cost limit"
          description="It holds in all your chats. A chat can have its own, under Effort, More options."
          action="Save"
          onSubmit={({ maxCost }) => savePreferences({ maxCost: dollarsIn(maxCost) ?? null })}
          onClose={() => setEditing(false)}
        >
          <MaxCostField placeholder="No limit" defaultValue={stored} />
        </FormDialog>
      )}
    </div>
  );
}
