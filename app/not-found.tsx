import Link from "next/link";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/states.tsx";

export default function NotFound(): ReactNode {
  const home = (
    <Link href="/" prefetch={false} className={buttonClass()}>
      Go to your chats
    </Link>
  );
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState title="There is no such page" action={home} />
    </main>
  );
}
