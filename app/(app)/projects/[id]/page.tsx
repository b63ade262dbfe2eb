import type { ReactNode } from "react";
import { ProjectScreen } from "@/components/projects/project-screen.tsx";

export default async function ProjectPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <ProjectScreen key={id} id={id} />;
}
