import { type ReactNode, useMemo } from "react";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { BranchFiles } from "@/lib/protocol/files.ts";
import { FilesContext, type PageFiles } from "./files-context.ts";
import { PanelContext, type PanelState } from "./panel-context.ts";
import { useAnswer } from "./use-answer.ts";
import { useBranchFiles } from "./use-branch-files.ts";
import { useShown } from "./use-shown.ts";

const Panel = overlayOnDemand(() => import("./panel.tsx"));

const NO_FILES: BranchFiles = { files: [], undone: [] };

/** Gives a chat's views its files, and the panel beside them. A token renders this again, but none of them. */
export function WithFiles({ session, children }: { session: Session; children: ReactNode }): ReactNode {
  const answer = useAnswer(useStore(session.state, ({ turns }) => turns.at(-1)));
  const isEmpty = useStore(session.state, ({ loaded, turns }) => loaded && turns.length === 0);
  const { branch, isBehind } = useBranchFiles(session, answer);
  const { shown, show } = useShown(session.id, answer);
  const value = isEmpty ? NO_FILES : branch.value;

  // `reload` is made anew each time, and always does the same.
  const panel = useMemo<PanelState>(
    () => ({ session, branch: { ...branch, value }, isBehind, shown, show }),
    [session, value, branch.error, isBehind, shown, show],
  );
  const files = useMemo<PageFiles>(
    () => ({
      files: value?.files,
      openFile(file, options) {
        if (typeof file === "string") return show({ view: "file", name: file, ...options });
        // The current version is shown by its name, and so follows later changes.
        const version = value?.files.some(({ id }) => id === file.id) ? undefined : file;
        show({ view: "file", name: file.name, version, ...options });
      },
    }),
    [value?.files, show],
  );

  return (
    <PanelContext value={panel}>
      <FilesContext value={files}>
        <div className="flex min-h-0 grow">
          <div className="relative flex min-w-0 grow basis-0 flex-col">{children}</div>
          {shown && <Panel onClose={() => show()} />}
        </div>
      </FilesContext>
    </PanelContext>
  );
}
