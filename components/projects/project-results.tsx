// The projects in the search dialog, which make starting a chat in one quick by keyboard.
import { Command } from "cmdk";
import type { ReactNode } from "react";
import { GROUP_HEADING, ROW } from "@/components/search/search-results.tsx";
import type { ProjectSummary } from "@/lib/protocol/projects.ts";
import { useOpenProject } from "./use-open-project.ts";

const MOST_SHOWN = 5;

const folded = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export function projectsNamed(query: string, projects: ProjectSummary[]): ProjectSummary[] {
  const words = folded(query).split(/\s+/);
  return projects.filter(({ name }) => words.every((word) => folded(name).includes(word))).slice(0, MOST_SHOWN);
}

export const projectKey = (project?: ProjectSummary): string => `#project ${project?.id}`;

export function ProjectResults({ projects, onOpen }: { projects: ProjectSummary[]; onOpen(): void }): ReactNode {
  const openProject = useOpenProject();
  function open(id: string): void {
    onOpen();
    openProject(id);
  }
  return (
    projects.length > 0 && (
      <Command.Group heading={<div className={GROUP_HEADING}>Projects</div>}>
        {projects.map((project) => (
          <Command.Item
            key={project.id}
            value={projectKey(project)}
            onSelect={() => open(project.id)}
            className={`${ROW} truncate`}
          >
            New chat in <bdi className="font-medium">{project.name}</bdi>
          </Command.Item>
        ))}
      </Command.Group>
    )
  );
}
