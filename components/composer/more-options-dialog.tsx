import type { ReactNode } from "react";
import { FormDialog } from "@/components/ui/form-dialog.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { saveOptions } from "@/lib/client/chat/transcript.ts";
import { OptionFields, optionsIn } from "./option-fields.tsx";
import { useOptions } from "./use-options.ts";

export default function MoreOptionsDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const options = useOptions(session);
  return (
    <FormDialog
      title="More options"
      description="For the next answers in this chat."
      action="Save"
      onSubmit={(fields) => saveOptions(session, optionsIn(fields))}
      onClose={onClose}
    >
      <OptionFields options={options} />
    </FormDialog>
  );
}
