// One chat on a running server, over HTTP.
import { EventSourceParserStream } from "eventsource-parser/stream";
import { type ErrorBody, messageOf } from "../protocol/errors.ts";
import type { FileRef } from "../protocol/files.ts";
import type { ChatChunk, ChatMessage, Transcript } from "../protocol/messages.ts";
import type { Receipt } from "../protocol/receipt.ts";
import type { ChatBody } from "../protocol/requests.ts";
import type { Source } from "../protocol/sources.ts";

export type RemoteChat = {
  upload(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<FileRef>;
  send(body: Omit<ChatBody, "id">): AsyncGenerator<ChatChunk>;
  stop(runId: string): Promise<Receipt>;
  lastMessage(): Promise<ChatMessage | undefined>;
  sources(): Promise<Source[]>;
};

export function remoteChat(server: string, id: string, key?: string): RemoteChat {
  async function request(path: string, body?: object): Promise<Response> {
    const isFile = body instanceof Blob;
    const response = await fetch(`${server}/api${path}`, {
      method: body ? "POST" : "GET",
      headers: {
        "content-type": isFile ? "application/octet-stream" : "application/json",
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: isFile ? body : body && JSON.stringify(body),
    }).catch((error: Error) => {
      throw new Error(
        `Nothing answers at ${server} (${messageOf(error.cause ?? error)}). Start \`saywhen\`, or give --url.`,
      );
    });
    if (response.ok) return response;
    if (response.status === 401) throw new Error("This server needs a valid API key: give --key, or SAYWHEN_API_KEY.");
    const refusal: Partial<ErrorBody> | undefined = await response.json().catch(() => undefined);
    throw new Error(refusal?.error?.message ?? `${server} replied ${response.status}. Is it a Saywhen server?`);
  }

  const path = `/chat/${encodeURIComponent(id)}`;
  return {
    upload: async (name, bytes) => (await request(`/files?${new URLSearchParams({ name })}`, new Blob([bytes]))).json(),
    async *send(body) {
      const response = await request("/chat", { ...body, id });
      const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      try {
        for await (const { data } of events ?? []) {
          if (data === "[DONE]") return;
          yield JSON.parse(data);
        }
      } catch {
        // A broken stream and one that merely stops short get the same words.
      }
      throw new Error(`The connection to ${server} ended before the answer did.`);
    },
    stop: async (runId) => (await request(`${path}/stop`, { runId })).json(),
    sources: async () => (await (await request(`${path}/sources`)).json()).sources,
    async lastMessage() {
      const { messages }: Transcript = await (await request(`${path}?limit=2`)).json();
      return messages.at(-1);
    },
  };
}
