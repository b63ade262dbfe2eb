// A strict loopback server for an API other than Chat Completions.
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { isWellFormed } from "../../support/model-history.ts";
import { ModelRequest } from "../../support/model-request.ts";
import { listenOnLoopback, MODEL_KEY, Queue } from "../../support/model-server.ts";

/** Reasoning and text are lists of deltas. */
export type Reply = { reasoning?: string[]; text?: string[]; calls?: [tool: string, input: object][] };

export type StandIn = {
  route: RegExp;
  model: string;
  listing: object;
  keyIn(headers): unknown;
  /** An event that reports a passing fault. */
  error(message: string): object;
  /** Why the real server would refuse this request. The words match no dialect, so that nothing adapts to them. */
  fault(body): string | undefined;
  /** What the model wants back is marked `<api>-secret`. */
  events(reply: Reply, body, serial: number): object[];
};

export const isToolName = (name) => /^[\w-]{1,64}$/.test(name);

export async function startStandIn(api: string, standIn: StandIn) {
  let serial = 0;
  const eventsOf = (reply: Reply, request) => standIn.events(reply, request.body, ++serial);
  const send = (request, events) => {
    for (const event of events)
      request.raw(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  };
  const reply = (what: Reply) => (request) => {
    send(request, eventsOf(what, request));
    request.response.end();
  };
  const queue = new Queue(reply({ text: ["ok"] }));
  const faults = [];

  const { origin, close } = await listenOnLoopback(async (incoming, response) => {
    const body = incoming.method === "POST" ? await json(incoming).catch(() => undefined) : {};
    if (!body) return;
    const request = new ModelRequest(body, incoming.headers, response);
    const refuse = (status, message) => request.json(status, { error: { message } });
    if (standIn.keyIn(incoming.headers) !== MODEL_KEY) return refuse(401, "Invalid key");
    if (incoming.method === "GET") return request.json(200, standIn.listing);
    if (!standIn.route.test(incoming.url)) return refuse(404, "No such route");
    const fault = isWellFormed(body) ? standIn.fault(body) : "the text is not well-formed";
    if (fault) {
      faults.push(fault);
      return refuse(400, fault);
    }
    const isTask = body.model === "task" || incoming.url.includes("/task:");
    return isTask ? reply({ text: ["A title"] })(request) : queue.answer(request);
  });
  onTestFinished(close);

  const provider = { id: api, name: api, api, baseUrl: `${origin}/v1`, apiKey: MODEL_KEY, defaultModel: standIn.model };
  return { provider, queue, faults, reply, eventsOf, send };
}
