import type { ReactNode } from "react";
import { useMemories } from "@/components/memory/use-memories.ts";
import { Disclosure } from "@/components/settings/parts.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import type { RunInput } from "@/lib/protocol/messages.ts";

const WHOSE = { person: "Yours, for all chats", chat: "This chat's", project: "The project's" };

function Memories({ ids, at }: { ids: string[]; at: number }): ReactNode {
  return (
    <Loaded remote={useMemories()}>
      {({ memories }) => (
        <ul className="list-disc space-y-1 pl-4">
          {ids.map((id) => {
            const memory = memories.find((known) => known.id === id);
            const remark = memory
              ? (memory.editedAt ?? 0) > at && " (changed since)"
              : "A memory that has been deleted";
            return (
              <li key={id}>
                <bdi>{memory?.text}</bdi>
                <span className="text-muted">{remark}</span>
              </li>
            );
          })}
        </ul>
      )}
    </Loaded>
  );
}

function Row({ name, count, children }: { name: string; count: number; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-x-3 max-sm:flex-col">
      <dt className="w-22 shrink-0 text-muted">{name}</dt>
      <dd className="wrap-anywhere min-w-0 grow space-y-2">{count > 0 ? children : "None"}</dd>
    </div>
  );
}

/** What the model was given for a run that began `at` this time. */
export function Given({ given, at }: { given: RunInput; at: number }): ReactNode {
  const { instructions, memories, files, tools } = given;
  return (
    <section aria-label="What the model was given" className="space-y-2 border-t pt-4 text-sm">
      <h3 className="font-medium">What the model was given</h3>
      <dl className="space-y-2">
        <Row name="Instructions" count={instructions.length}>
          {instructions.map(({ of, text }) => (
            <Disclosure key={of} summary={WHOSE[of]}>
              <p dir="auto" className="whitespace-pre-wrap rounded-lg bg-wash p-2.5">
                {text}
              </p>
            </Disclosure>
          ))}
        </Row>
        <Row name="Memories" count={memories.length}>
          <Memories ids={memories} at={at} />
        </Row>
        <Row name="Files" count={files.length}>
          {files.map(({ name, inPart }) => (inPart ? `${name} (in part)` : name)).join(", ")}
        </Row>
        <Row name="Tools" count={tools.length}>
          <span className="font-mono text-[0.8125rem]">{tools.join(", ")}</span>
        </Row>
      </dl>
    </section>
  );
}
