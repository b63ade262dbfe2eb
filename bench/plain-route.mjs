// The peer: `streamText` behind node:http, with no database and no framework.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createOpenAI } from "@ai-sdk/openai";
import { convertToModelMessages, streamText } from "ai";

const { OPENAI_BASE_URL: baseURL, OPENAI_MODEL: name = "" } = process.env;
const provider = createOpenAI({ baseURL, apiKey: "unused" });

const server = createServer(async (incoming, outgoing) => {
  const client = new AbortController();
  outgoing.once("close", () => client.abort());
  const { messages } = JSON.parse(await text(incoming));
  const result = streamText({
    model: provider.chat(name),
    messages: await convertToModelMessages(messages),
    abortSignal: client.signal,
  });
  result.pipeUIMessageStreamToResponse(outgoing);
});
server.listen({ host: "127.0.0.1", port: 0, backlog: 2048 }, () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  process.send?.(port);
});
