import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import { SharedPage } from "@/components/sharing/shared-page.tsx";
import { signInPath } from "@/lib/client/api.ts";
import { currentUser } from "@/lib/server/current-user.ts";
import { readSharedLink } from "@/lib/server/shared-link.ts";

export default async function SharePage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  const [{ chat, refusal }, user] = await Promise.all([readSharedLink(id), currentUser()]);
  if (refusal?.code === "signed-out") redirect(signInPath(`/share/${id}`));
  if (refusal?.code === "not-found") notFound();
  return chat && <SharedPage id={id} chat={chat} isSignedIn={user !== undefined} />;
}
