"use client";
import { type ReactNode, useEffect, useState } from "react";
import { MoveOnButton } from "@/components/chat/deleted-chat.tsx";
import { DropZone } from "@/components/composer/drop-zone.tsx";
import { TopBar } from "@/components/shell/top-bar.tsx";
import { TextArea } from "@/components/ui/fields.tsx";
import { InstructionsField } from "@/components/ui/instructions-field.tsx";
import { Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { newChatIn } from "@/lib/client/chat/sessions.ts";
import { droppedFiles } from "@/lib/client/projects/chosen-files.ts";
import { changeProject, projectUrl, useProject } from "@/lib/client/projects/project.ts";
import { dropUploads, uploads } from "@/lib/client/projects/uploads.ts";
import { useKeptText } from "@/lib/client/use-kept-text.ts";
import type { Project } from "@/lib/protocol/projects.ts";
import { FilteredChatRows } from "./chat-rows.tsx";
import { addChosen, FilesSection } from "./files-section.tsx";
import { ModelSection } from "./model-section.tsx";
import { ProjectComposer } from "./project-composer.tsx";
import { ProjectMenu } from "./project-menu.tsx";
import { ToolsSection } from "./tools-section.tsx";

const CHATS_AT_FIRST = 5;

const instructionsKey = (id: string): `${string}#${string}` => `${id}#project-instructions`;

export function ProjectScreen({ id }: { id: string }): ReactNode {
  const remote = useProject(id);
  const [session, setSession] = useState<Session>();
  useEffect(() => setSession(newChatIn(id)), [id]);
  const title = remote.value?.name ?? "Project";
  useEffect(() => {
    document.title = `${title} · Saywhen`;
  }, [title]);

  return (
    <>
      <TopBar title={title}>{remote.value && <ProjectMenu project={remote.value} label="Project menu" />}</TopBar>
      <div className="relative min-h-0 grow overflow-y-auto md:[scrollbar-gutter:stable]">
        <div className="mx-auto flex max-w-3xl flex-col gap-8 px-4 pt-2 pb-16 md:pt-4">
          <Loaded remote={remote}>
            {(project) =>
              session &&
              (project ? (
                <ProjectParts project={project} session={session} />
              ) : (
                <DeletedProject id={id} session={session} />
              ))
            }
          </Loaded>
        </div>
      </div>
      {remote.value && (
        <DropZone
          title="Drop to add to the project"
          hint="Files, or whole folders"
          onDrop={async (dropped) => addChosen(id, await droppedFiles(dropped))}
        />
      )}
    </>
  );
}

function ProjectParts({ project, session }: { project: Project; session: Session }): ReactNode {
  const { id } = project;
  return (
    <>
      <div className="flex flex-col gap-2">
        <h2 className="font-serif text-xl">New chat in this project</h2>
        <ProjectComposer project={project} session={session} />
      </div>
      <Section title="Chats">
        <div className="-mx-2.5 -mt-2">
          <FilteredChatRows
            label="This project's chats"
            filter={{ projectId: id }}
            atFirst={CHATS_AT_FIRST}
            empty="None yet. Start one above, or move one here from its menu."
          />
        </div>
      </Section>
      <Section title="Instructions" description="The model follows these in every chat of this project.">
        <InstructionsField
          label="Instructions for this project"
          hideLabel
          placeholder="For example: Answer from the files, and say when they do not tell."
          stored={project.instructions ?? ""}
          keptAs={instructionsKey(id)}
          path={projectUrl(id)}
          onSave={(instructions) => changeProject(id, { instructions })}
        />
      </Section>
      <ModelSection project={project} />
      <ToolsSection project={project} />
      <FilesSection projectId={id} />
    </>
  );
}

function DeletedProject({ id, session }: { id: string; session: Session }): ReactNode {
  const [unsaved] = useKeptText(instructionsKey(id));
  useEffect(() => dropUploads(uploads.get().filter(({ projectId }) => projectId === id)), [id]);
  return (
    <div role="status">
      <EmptyState title="This project was deleted, or never existed" action={<MoveOnButton session={session} />}>
        The chats of a deleted project are kept among your other chats.
      </EmptyState>
      {unsaved && <TextArea label="Instructions that you had not saved" dir="auto" readOnly value={unsaved} />}
    </div>
  );
}
