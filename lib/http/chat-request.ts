// What `useChat` sends, over HTTP or a WebSocket, as a command to the agent.
import type { z } from "zod";
import type { Agent, AttemptOptions, RunStream } from "../agent/agent.ts";
import type { Answer } from "../protocol/receipt.ts";
import { type ChatBody, LastMessage } from "../protocol/requests.ts";
import { check } from "./check.ts";
import { withFilesMoved } from "./file-urls.ts";

type AssistantPart = Extract<z.infer<typeof LastMessage>, { role: "assistant" }>["parts"][number];

function answerIn({ state, approval, output = null, errorText }: AssistantPart, always: boolean): Answer | undefined {
  if (state === "output-available") return { output };
  if (state === "output-error") return { declined: true, reason: errorText };
  if (state !== "approval-responded" || approval?.approved === undefined) return undefined;
  return { approved: approval.approved, reason: approval.reason, ...(always && approval.approved && { always }) };
}

/** Calls that ended long ago look the same as answers. The agent takes only those for which a hook is pending. */
function answersIn(parts: AssistantPart[], alwaysAllow: string[] = []): Map<string, Answer> {
  const always = new Set(alwaysAllow);
  const answers = new Map<string, Answer>();
  for (const part of parts) {
    if (part.toolCallId === undefined) continue;
    const answer = answerIn(part, always.has(part.toolCallId));
    if (answer) answers.set(part.toolCallId, answer);
  }
  return answers;
}

/** Starts or continues a run. `client` has the signal of its leaving. */
export function submit(
  agent: Agent,
  userId: string,
  body: ChatBody,
  client: AttemptOptions,
  basePath = "/api",
): Promise<RunStream> {
  const { onDisconnect, timeoutMs } = body;
  const chat = agent.chat(body.id, userId);
  const attempt: AttemptOptions = { ...client, onDisconnect, timeoutMs };
  const message = check(LastMessage, body.messages.at(-1), "The last message");
  if (message.role === "assistant") {
    return chat.answer(answersIn(message.parts, body.alwaysAllow), { ...body, ...attempt, runId: message.id });
  }
  const regenerate = body.trigger === "regenerate-message";
  const replaces = body.messageId ?? (regenerate ? message.id : undefined);
  return chat.prompt({ ...body, message: withFilesMoved(message, basePath, "/api"), replaces, regenerate }, attempt);
}

/** Ties a run to the client that asked for it. */
export const clientOf = (left: AbortSignal, credential: string | undefined): AttemptOptions => ({
  signal: left,
  abortMeans: "disconnected",
  credential,
});
