import type { Metadata } from "next";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button.tsx";
import { Wordmark } from "@/components/ui/marks.tsx";
import { readSharedLink } from "@/lib/server/shared-link.ts";

// The chat's title is left out, because messengers fetch it for their previews, and browsers keep it in their history.
export const metadata: Metadata = {
  title: "Shared chat",
  robots: { index: false, follow: false },
  referrer: "no-referrer",
};

type Props = { params: Promise<{ id: string }>; children: ReactNode };

/** Says why a link is closed. The page sets the status, and a not-found file is not told which link it stands for. */
export default async function SharedLayout({ params, children }: Props): Promise<ReactNode> {
  const { refusal } = await readSharedLink((await params).id);
  if (!refusal || refusal.code === "signed-out") return children;
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col items-center justify-center gap-3 px-4 pb-[12dvh] text-center">
      <Wordmark className="mb-3 text-4xl" />
      <h1 className="font-serif text-xl">This chat cannot be shown</h1>
      <p className="text-balance text-muted text-sm">{refusal.message}</p>
      <a href="/" className={buttonClass()}>
        Go to your chats
      </a>
      {children}
    </main>
  );
}
