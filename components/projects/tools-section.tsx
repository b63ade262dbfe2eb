import { type ReactNode, useState } from "react";
import { ToolSwitches } from "@/components/composer/tool-switches.tsx";
import { someAreOff } from "@/components/composer/use-options.ts";
import { Button } from "@/components/ui/button.tsx";
import { Dialog } from "@/components/ui/dialog.tsx";
import { Section } from "@/components/ui/layout.tsx";
import { api } from "@/lib/client/api.ts";
import { changeProject, projectUrl } from "@/lib/client/projects/project.ts";
import type { Project } from "@/lib/protocol/projects.ts";

export function ToolsSection({ project: { id, options } }: { project: Project }): ReactNode {
  const [changing, setChanging] = useState(false);
  const close = (): void => setChanging(false);
  return (
    <Section
      title="Tools"
      description={`New chats begin with ${someAreOff(options) ? "some tools switched off" : "all tools on"}.`}
      action={
        <Button aria-label="Change the tools" onClick={() => setChanging(true)}>
          Change
        </Button>
      }
    >
      {changing && (
        <Dialog
          title="Tools in this project"
          description="For new chats in this project. Each chat can change them for itself."
          onClose={close}
        >
          <ToolSwitches
            toolsUrl="/api/tools"
            stored={options}
            latest={async () => (await api<Project>(projectUrl(id))).options}
            save={(changes) => changeProject(id, changes)}
            onLeave={close}
          />
        </Dialog>
      )}
    </Section>
  );
}
