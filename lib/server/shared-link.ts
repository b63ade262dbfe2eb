import { headers } from "next/headers";
import { cache } from "react";
import type { ErrorBody } from "../protocol/errors.ts";
import type { SharedChat } from "../protocol/sharing.ts";
import { currentServices } from "./services.ts";

export type LinkReply = { chat?: SharedChat; refusal?: ErrorBody["error"] };

/** For the shared page: what the API gives this visitor, so that one place decides who may read. */
export const readSharedLink = cache(async (id: string): Promise<LinkReply> => {
  const url = `http://localhost/api/shares/${encodeURIComponent(id)}`;
  const response = await currentServices().handler(new Request(url, { headers: new Headers(await headers()) }));
  const body = await response.json();
  return response.ok ? { chat: body } : { refusal: body.error };
});
