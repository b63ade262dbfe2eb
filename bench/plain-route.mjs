// The peer: `streamText` behind node:http, with no database and no framework.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogle } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { convertToModelMessages, streamText } from "ai";

const {
  OPENAI_BASE_URL: baseURL,
  OPENAI_API_KEY: apiKey,
  OPENAI_MODEL: name = "",
  SAYWHEN_OPENAI_API: api,
} = process.env;

function modelOf() {
  if (api === "anthropic") return createAnthropic({ baseURL, apiKey }).messages(name);
  if (api === "google") return createGoogle({ baseURL, apiKey }).chat(name);
  return createOpenAI({ baseURL, apiKey })[api === "responses" ? "responses" : "chat"](name);
}
const model = modelOf();

const server = createServer(async (incoming, outgoing) => {
  const client = new AbortController();
  outgoing.once("close", () => client.abort());
  const { messages } = JSON.parse(await text(incoming));
  const result = streamText({
    model,
    providerOptions: { openai: { store: false } },
    messages: await convertToModelMessages(messages),
    abortSignal: client.signal,
  });
  result.pipeUIMessageStreamToResponse(outgoing);
});
server.listen({ host: "127.0.0.1", port: 0, backlog: 2048 }, () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  process.send?.(port);
});
