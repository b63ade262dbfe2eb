import type { StepResult } from "../../model.ts";
import type { Try } from "../../step.ts";
import { readParts } from "../read-parts.ts";
import { asEvent, type Connection, streamThrough } from "../sdk-model.ts";
import { Chunks } from "./chunks.ts";
import { chatPrompt } from "./prompt.ts";

const ALREADY_WRITTEN = { delta() {}, partEnd() {}, callStart() {} };

/**
 * One request in Chat Completions. The AI SDK's provider builds it, and reads the calls, the finish reason and the
 * usage from one tidy last chunk. The text does not wait for it.
 */
export async function sendChat(connection: Connection, attempt: Try): Promise<StepResult> {
  const { request, output } = attempt;
  const chunks = new Chunks(
    output,
    request.tools.map((tool) => tool.name),
  );
  const stream = await streamThrough(connection, attempt, { prompt: chatPrompt(request.prompt) }, async (read) => {
    await read((chunk) => chunks.push(chunk)).finally(() => chunks.flush());
    await output.caughtUp();
    return asEvent(chunks.last());
  });
  const result = await readParts(stream, ALREADY_WRITTEN, request.signal);

  const [first] = result.calls;
  if (first) output.begun = true;
  // They are needed only to carry reasoning across calls, and may arrive after its text has ended.
  const { reasoningDetails } = chunks;
  if (first && reasoningDetails.length > 0) first.extras = { chat: { ...first.extras?.chat, reasoningDetails } };
  return result;
}
