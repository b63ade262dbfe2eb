// A strict loopback server for an API other than Chat Completions.
import type { IncomingHttpHeaders } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { type ChatBody, isWellFormed } from "../../support/model-history.ts";
import { ModelRequest } from "../../support/model-request.ts";
import { listenOnLoopback, MODEL_KEY, Queue, type Step } from "../../support/model-server.ts";

/** Reasoning and text are lists of deltas. */
export type Reply = { reasoning?: string[]; text?: string[]; calls?: [tool: string, input: object][] };

type Event = { type?: string; [field: string]: unknown };

export type StandIn<Body = unknown> = {
  route: RegExp;
  model: string;
  listing: object;
  keyIn(headers: IncomingHttpHeaders): unknown;
  /** An event that reports a passing fault. */
  error(message: string): object;
  /** Why the real server would refuse this request. Only a refusal that Saywhen cannot foresee has the server's own words. */
  fault(body: Body): string | undefined;
  /** What the model wants back is marked `<api>-secret`. */
  events(reply: Reply, body: Body, serial: number): Event[];
};

export const isToolName = (name: string) => /^[\w-]{1,64}$/.test(name);

export async function listenAs(api: string, standIn: StandIn) {
  let serial = 0;
  const eventsOf = (reply: Reply, request: ModelRequest) => standIn.events(reply, request.body, ++serial);
  const send = (request: ModelRequest, events: Event[]) => {
    for (const event of events)
      request.raw(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  };
  const reply =
    (what: Reply): Step =>
    (request) => {
      send(request, eventsOf(what, request));
      request.response.end();
    };
  const queue = new Queue(reply({ text: ["ok"] }));
  const faults: string[] = [];

  const { origin, close } = await listenOnLoopback(async (incoming, response) => {
    const { url = "" } = incoming;
    const body = (incoming.method === "POST" ? await json(incoming).catch(() => undefined) : {}) as ChatBody;
    if (!body) return;
    const request = new ModelRequest(body, incoming.headers, response);
    const refuse = (status: number, message: string) => request.json(status, { error: { message } });
    if (standIn.keyIn(incoming.headers) !== MODEL_KEY) return refuse(401, "Invalid key");
    if (incoming.method === "GET") return request.json(200, standIn.listing);
    if (!standIn.route.test(url)) return refuse(404, "No such route");
    const fault = isWellFormed(body) ? standIn.fault(body) : "the text is not well-formed";
    if (fault) {
      faults.push(fault);
      return refuse(400, fault);
    }
    const isTask = body.model === "task" || url.includes("/task:");
    return isTask ? reply({ text: ["A title"] })(request) : queue.answer(request);
  });

  const provider = { id: api, name: api, api, baseUrl: `${origin}/v1`, apiKey: MODEL_KEY, defaultModel: standIn.model };
  return { provider, queue, faults, reply, eventsOf, send, close };
}

/** For one test. */
export async function startStandIn(api: string, standIn: StandIn) {
  const server = await listenAs(api, standIn);
  onTestFinished(server.close);
  return server;
}
