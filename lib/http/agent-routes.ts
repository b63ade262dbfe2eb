// Starting, watching, steering and stopping runs. `request.signal` becomes the run's signal, which the model's
// request and every tool are given.

import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { Agent } from "../agent/agent.ts";
import { CompactReply, RunDetailsReply, SteerReply } from "../protocol/chat-replies.ts";
import type { Transcript } from "../protocol/messages.ts";
import { CallPath, ChatPath, RunPath } from "../protocol/paths.ts";
import { MessageReply, ReceiptReply, TranscriptReply } from "../protocol/replies.ts";
import {
  AnswerBody,
  BranchBody,
  ChatBody,
  CompactBody,
  RunBody,
  SteerBody,
  StopBody,
  TranscriptQuery,
} from "../protocol/requests.ts";
import { clientOf, submit } from "./chat-request.ts";
import { withFilesMoved } from "./file-urls.ts";
import { noContent, type Route, route } from "./route.ts";
import { messageResponse, STREAM_REPLY, streamResponse } from "./run-response.ts";

function transcriptResponse(transcript: Transcript, basePath: string): Response {
  const messages = transcript.messages.map((message) => withFilesMoved(message, "/api", basePath));
  return Response.json({ ...transcript, messages });
}

/** "Always" in an answer is the option `alwaysAllow` by another name. */
function optionsInAnswer(body: unknown): string[] {
  const { answer, ...options } = body as z.infer<typeof AnswerBody>;
  return [...Object.keys(options), ...("always" in answer && answer.always ? ["alwaysAllow"] : [])];
}

/**
 * The response is begun while the model thinks, not before it is asked. Its request is made in this turn of the event
 * loop, and written in the next.
 */
async function letModelRequestLeave(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

export const agentRoutes = (agent: Agent): Route[] => [
  route(
    "POST /api/chat",
    {
      summary: "Start or continue a run, and stream it",
      mounted: true,
      body: ChatBody,
      replies: { 200: STREAM_REPLY },
    },
    async ({ request, basePath, credential, user, body }) => {
      const run = await submit(agent, user.id, body, clientOf(request.signal, credential), basePath);
      await letModelRequestLeave();
      return streamResponse(run, request);
    },
  ),
  route(
    "POST /api/run",
    {
      summary: "Run one message to its end; a dropped request cancels it",
      mounted: true,
      body: RunBody,
      replies: {
        200: {
          description:
            "The assistant message, once its run has ended or blocked. The header `x-chat-id` names the chat.",
          schema: MessageReply,
        },
      },
    },
    async ({ request, credential, user, body }) => {
      const { chatId = crypto.randomUUID(), text, onDisconnect = "stop", timeoutMs, ...prompt } = body;
      const run = await agent
        .chat(chatId, user.id)
        .prompt(
          { ...prompt, message: { parts: [{ type: "text", text }] } },
          { ...clientOf(request.signal, credential), onDisconnect, timeoutMs },
        );
      return messageResponse(run, request, chatId);
    },
  ),
  route(
    "POST /api/chat/{id}/stop",
    {
      summary: "Stop a run or a compaction",
      mounted: true,
      params: ChatPath,
      body: StopBody,
      // Someone who is over the rate limit must still be able to stop what they started.
      unmetered: true,
      replies: { 200: { description: "The receipt, once the run has settled.", schema: ReceiptReply } },
    },
    async ({ user, params, body }) => Response.json(await agent.chat(params.id, user.id).stop(body.runId)),
    // The model must not go on while a busy or frozen database is asked who this is.
    ({ credential, params, body }) => agent.stopOwn(credential, params.id, body.runId),
  ),
  route(
    "POST /api/chat/{id}/answer",
    {
      summary: "Answer a call that waits, and stream how the run goes on",
      mounted: true,
      params: ChatPath,
      body: AnswerBody,
      setsOptions: optionsInAnswer,
      replies: { 200: STREAM_REPLY },
    },
    async ({ request, credential, user, params, body: { callId, answer, alwaysAllow, ...options } }) => {
      const answers = new Map([[callId, alwaysAllow?.includes(callId) ? { ...answer, always: true } : answer]]);
      const run = await agent
        .chat(params.id, user.id)
        .answer(answers, { ...options, ...clientOf(request.signal, credential) });
      return streamResponse(run, request);
    },
  ),
  route(
    "POST /api/chat/{id}/steer",
    {
      summary: "Add a message to the running run",
      mounted: true,
      params: ChatPath,
      body: SteerBody,
      replies: { 202: { description: "The text is stored, and reaches the run's next step.", schema: SteerReply } },
    },
    async ({ user, params, body }) =>
      Response.json(await agent.chat(params.id, user.id).steer(body.text, body.runId), { status: 202 }),
  ),
  route(
    "POST /api/chat/{id}/compact",
    {
      summary: "Summarise older turns; stopped or dropped, it commits nothing",
      mounted: true,
      params: ChatPath,
      body: CompactBody,
      // Its `instructions` say what the summary is to keep, and are not the chat's.
      setsOptions: () => [],
      replies: { 200: { description: "Older turns are summarised.", schema: CompactReply } },
    },
    async ({ request, credential, user, params, body }) =>
      Response.json(
        await agent
          .chat(params.id, user.id)
          .compact({ ...body, ...clientOf(request.signal, credential), onDisconnect: "stop" }),
      ),
  ),
  route(
    "GET /api/chat/{id}/stream",
    {
      summary: "Watch the running run from its first chunk; leaving stops nothing",
      mounted: true,
      params: ChatPath,
      replies: { 200: STREAM_REPLY, 204: { description: "No run is running." } },
    },
    async ({ request, user, params }) => {
      const run = await agent.chat(params.id, user.id).watch();
      return run ? streamResponse(run, request) : noContent();
    },
  ),
  route(
    "GET /api/chat/{id}",
    {
      summary: "Read a chat",
      mounted: true,
      params: ChatPath,
      query: TranscriptQuery,
      replies: { 200: { description: "The selected branch, a running answer included.", schema: TranscriptReply } },
    },
    async ({ user, params, query, basePath }) =>
      transcriptResponse(await agent.chat(params.id, user.id).transcript(query), basePath),
  ),
  route(
    "POST /api/chat/{id}/branch",
    {
      summary: "Select the branch through a run",
      mounted: true,
      params: ChatPath,
      query: TranscriptQuery,
      body: BranchBody,
      replies: { 200: { description: "The branch that is now selected.", schema: TranscriptReply } },
    },
    async ({ user, params, query, body, basePath }) => {
      const chat = agent.chat(params.id, user.id);
      await chat.select(body.runId);
      return transcriptResponse(await chat.transcript(query), basePath);
    },
  ),
  route(
    "GET /api/chat/{id}/runs/{runId}",
    {
      summary: "Read a run's receipt and the timeline of its steps and calls",
      mounted: true,
      params: RunPath,
      replies: { 200: { description: "The run.", schema: RunDetailsReply } },
    },
    async ({ user, params }) => Response.json(await agent.chat(params.id, user.id).details(params.runId)),
  ),
  route(
    "GET /api/chat/{id}/runs/{runId}/calls/{callId}",
    {
      summary: "Read the transcript of the sub-agent in a call",
      mounted: true,
      params: CallPath,
      replies: {
        200: { description: "Its task, and its answer so far.", schema: z.object({ messages: z.array(MessageReply) }) },
      },
    },
    async ({ user, params }) =>
      Response.json({ messages: await agent.chat(params.id, user.id).subAgent(params.runId, params.callId) }),
  ),
];
