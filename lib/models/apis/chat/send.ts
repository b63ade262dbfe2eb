import { mentions } from "../../dialects/adapt-prompt.ts";
import type { StepResult } from "../../model.ts";
import { urlOf } from "../../transport/address.ts";
import { readEvents } from "../../transport/read-events.ts";
import type { Destination, Try } from "../api.ts";
import { chatBody } from "./body.ts";
import { Chunks } from "./chunks.ts";
import { CLOSING_TAG } from "./closing-tag.ts";

/** One request in Chat Completions. Its servers differ too much for the AI SDK's parser, so it has its own. */
export async function sendChat(
  { http, endpoint, model, stallSeconds }: Destination,
  { request, signal, output, adaptBody }: Try,
): Promise<StepResult> {
  const offered = request.tools.map((tool) => tool.name);
  const chunks = new Chunks(output, offered, () => mentions(request.prompt, CLOSING_TAG));
  const outgoing = {
    url: urlOf(endpoint, "/chat/completions"),
    headers: { "content-type": "application/json", "user-agent": "saywhen", ...endpoint.headers },
    body: adaptBody(JSON.stringify(chatBody(model, request))),
    signal,
  };
  try {
    await readEvents(http, outgoing, { stallSeconds, onEvent: (chunk) => chunks.push(chunk) });
  } finally {
    chunks.flush();
  }
  const result = chunks.result();
  if (result.calls.length > 0) output.begun = true;
  return result;
}
