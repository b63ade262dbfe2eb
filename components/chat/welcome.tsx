import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/layout.tsx";
import { FullStop } from "@/components/ui/marks.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { useMe } from "@/lib/client/me.ts";
import { Starters } from "./starters.tsx";
import { UnsentChats } from "./unsent-chats.tsx";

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
          <Starters session={session} />
        </section>
      )}
    </div>
  );
}
