import { FolderPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { SIDEBAR_ROW } from "@/components/ui/sidebar-row.ts";
import { onDemand } from "@/lib/client/on-demand.ts";
import type { ProjectSummary } from "@/lib/protocol/projects.ts";

const NewProjectDialog = overlayOnDemand(() => import("./new-project-dialog.tsx"));
const rows = onDemand(() => import("./project-rows.tsx"));

type Props = { projects: ProjectSummary[] };

function Rows(props: Props): ReactNode {
  const ProjectRows = rows.useModule()?.default;
  return ProjectRows && <ProjectRows {...props} />;
}

export function SidebarProjects({ projects }: Props): ReactNode {
  const [creating, setCreating] = useState(false);
  return (
    <div className="flex flex-col gap-px pb-3">
      {projects.length > 0 && <Rows projects={projects} />}
      <button type="button" className={SIDEBAR_ROW} onClick={() => setCreating(true)}>
        <FolderPlus />
        New project
      </button>
      {creating && <NewProjectDialog onClose={() => setCreating(false)} />}
    </div>
  );
}
