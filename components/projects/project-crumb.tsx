import Link from "next/link";
import type { ReactNode } from "react";
import { projectPath } from "@/lib/client/navigation.ts";
import { useProjects } from "@/lib/client/projects/project-list.ts";

/** Before a chat's title: the way to its project. */
export function ProjectCrumb({ id }: { id: string }): ReactNode {
  const name = useProjects().value?.projects.find((project) => project.id === id)?.name;
  return (
    name && (
      <span className="flex min-w-0 max-w-[25%] shrink-0 gap-1 text-muted text-sm">
        <Link
          href={projectPath(id)}
          prefetch={false}
          dir="auto"
          aria-label={`Project: ${name}`}
          className="truncate hover:text-ink hover:underline"
        >
          {name}
        </Link>
        <span aria-hidden>/</span>
      </span>
    )
  );
}
