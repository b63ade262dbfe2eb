import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/layout.tsx";
import { FullStop } from "@/components/ui/marks.tsx";
import { sendDraft } from "@/lib/client/chat/runs.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import { useMe } from "@/lib/client/me.ts";
import { UnsentChats } from "./unsent-chats.tsx";

/** The demo model goes by one word of each. */
const STARTERS = [
  ["Give me a slow answer", "and stop it halfway"],
  ["Run a long tool call", "and interrupt it"],
  ["Do something that needs approval", "then allow or deny it"],
  ["Ask me a question", "and wait for me"],
  ["Show me some markdown", "with code and maths"],
] as const;

export function Welcome({ session }: { session: Session }): ReactNode {
  const demo = useMe().value?.demo;
  return (
    <div className="mx-auto my-auto w-full max-w-md py-4">
      <div className={demo ? undefined : "text-center"}>
        <h2 className="font-serif text-4xl tracking-tight md:text-5xl">
          Just say when
          <FullStop />
        </h2>
        <p className="mt-3 text-muted">Stop any answer at any moment. Nothing is lost.</p>
      </div>
      <UnsentChats except={session.id} />
      {demo && (
        <section aria-label="Demo" className="mt-7">
          <p className="text-muted text-sm/6">
            <Badge tone="warn">Demo</Badge> A scripted model answers until you{" "}
            <Link href="/settings" prefetch={false} className="link">
              connect a real one
            </Link>
            .
          </p>
          <ul className="mt-3 divide-y overflow-hidden rounded-xl border bg-raised text-sm">
            {STARTERS.map(([text, then]) => (
              <li key={text}>
                <button
                  type="button"
                  onClick={() => sendDraft(session, { text, files: [] })}
                  className="w-full px-3.5 py-2.5 text-left -outline-offset-2 hover:bg-wash"
                >
                  {text} <span className="text-muted max-sm:hidden">{then}</span>
                </button>
              </li>
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}
