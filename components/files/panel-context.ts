import { createContext, useContext } from "react";
import type { Session } from "@/lib/client/chat/session.ts";
import type { Remote } from "@/lib/client/use-remote.ts";
import type { BranchFiles, FileRef } from "@/lib/protocol/files.ts";

export type ShownFile = {
  view: "file";
  /** Unknown at the start of a draft. */
  name?: string;
  /** This version, in place of the current one. */
  version?: FileRef;
  page?: number;
  /** The call whose text stands in for the file until it is written. */
  draft?: { runId: string; callId: string };
};

/** `byItself`: nobody asked for it. It then takes no focus, and a page in it waits to be run. */
export type Shown = ({ view: "list" } | ShownFile | { view: "review"; runId: string }) & { byItself?: boolean };

export type PanelState = {
  session: Session;
  branch: Remote<BranchFiles>;
  /** The transcript has changed, and `branch` is being read again. */
  isBehind: boolean;
  shown?: Shown;
  /** Without anything to show, the panel closes. */
  show(shown?: Shown): void;
};

export const PanelContext = createContext<PanelState | undefined>(undefined);

export function usePanel(): PanelState {
  const panel = useContext(PanelContext);
  if (!panel) throw new Error("This view belongs inside <WithFiles>.");
  return panel;
}
