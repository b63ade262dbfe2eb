// A scripted Chat Completions server on loopback, which refuses any history that a strict server would.
//
//   const server = await startModelServer();
//   const script = server.script(call(["ask_user", { question: "Tea?" }]), hang("Pouring"));
//   … send a message that contains `script.tag` …
//   const second = await script.arrived(1);
//   … Stop …
//   await second.closed;
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Provider } from "../../lib/protocol/providers.ts";
import { historyFault } from "./model-history.ts";
import { ModelRequest } from "./model-request.ts";
import { reservePort } from "./ports.ts";

export { type ChatBody, type ChatMessage, historyFault, textOf } from "./model-history.ts";
export type { ModelRequest };

export const MAIN_MODEL = "main";
/** Requests for this model go to a script's `task`. */
export const TASK_MODEL = "task";
export const MODEL_KEY = "sk-test-0123456789abcdef";

/** Answers one request. */
export type Step = (request: ModelRequest) => unknown;

/** A whole answer, with one delta for each piece. */
export function say(...pieces: string[]): Step {
  return (request) => {
    for (const piece of pieces) request.text(piece);
    request.finish();
  };
}

/** Sends the pieces and leaves the stream open. The test may go on with `request.text()` and `request.finish()`. */
export function hang(...pieces: string[]): Step {
  return (request) => {
    for (const piece of pieces) request.text(piece);
  };
}

/** Sends nothing, not even headers. */
export const silence: Step = () => {};

/** "1 2 3 ", up to `last` or until the client hangs up. */
export function count(last = Number.POSITIVE_INFINITY, gapMs = 10): Step {
  return async (request) => {
    for (let n = 1; n <= last && request.isOpen; n++) {
      request.text(`${n} `);
      await sleep(gapMs);
    }
    if (request.isOpen) request.finish();
  };
}

export function call(...calls: [tool: string, input: object][]): Step {
  return (request) => {
    calls.forEach(([name, input], index) => {
      request.delta({ tool_calls: [{ index, id: `call_${index}`, type: "function", function: { name } }] });
      request.delta({ tool_calls: [{ index, function: { arguments: JSON.stringify(input) } }] });
    });
    request.finish("tool_calls");
  };
}

export function refuse(status: number, message: string, headers?: Record<string, string>): Step {
  return (request) => request.json(status, { error: { message } }, headers);
}

/** Ends the response after the pieces, with neither a finish reason nor `[DONE]`. */
export function breakOff(...pieces: string[]): Step {
  return (request) => {
    hang(...pieces)(request);
    request.response.end();
  };
}

export const overflow: Step = refuse(400, "This model's maximum context length is 8192 tokens.");

/** Steps that answer requests in order. After the last, `otherwise` answers. */
export class Queue {
  readonly requests: ModelRequest[] = [];
  otherwise: Step;
  readonly #steps: Step[] = [];
  #waiters: (() => void)[] = [];

  constructor(otherwise: Step) {
    this.otherwise = otherwise;
  }

  add(...steps: Step[]): this {
    this.#steps.push(...steps);
    return this;
  }

  /** The request with this index, once it has come and its step has begun. */
  async arrived(index = 0): Promise<ModelRequest> {
    while (!this.requests[index]) await new Promise<void>((wake) => this.#waiters.push(wake));
    return this.requests[index];
  }

  async answer(request: ModelRequest): Promise<void> {
    this.requests.push(request);
    for (const wake of this.#waiters.splice(0)) wake();
    await (this.#steps.shift() ?? this.otherwise)(request);
  }
}

export class Script extends Queue {
  /** The earliest tag in a request's body picks its script. */
  readonly tag = `tag${randomBytes(5).toString("hex")}`;
  /** Titles and summaries. The usual answer has the tag, so that a compacted chat keeps its script. */
  readonly task = new Queue(say(`About ${this.tag}`));
  /** Why requests of this script were refused. */
  readonly faults: string[] = [];
}

export async function listenOnLoopback(listener: RequestListener) {
  const server = createServer(listener);
  const port = await reservePort();
  await once(server.listen({ host: "127.0.0.1", port, backlog: 2048 }), "listening");
  return {
    server,
    origin: `http://127.0.0.1:${port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

/** `models` is what it lists. With `key`, it refuses requests that lack it. */
export async function startModelServer(options: { models?: object[]; key?: string } = {}) {
  const { models = [{ id: MAIN_MODEL }, { id: TASK_MODEL }], key } = options;
  const scripts = new Map<string, Script>();
  const untagged = new Script(say("ok"));
  const faults: string[] = [];

  const { origin, close } = await listenOnLoopback(async (incoming, response) => {
    const raw = await readText(incoming).catch(() => undefined);
    if (raw === undefined) return;
    const request = new ModelRequest(JSON.parse(raw || "{}"), incoming.headers, response);
    if (key && incoming.headers.authorization !== `Bearer ${key}`) return refuse(401, "Invalid API key")(request);
    if (incoming.url === "/v1/models") return request.json(200, { object: "list", data: models });
    if (incoming.url !== "/v1/chat/completions") return refuse(404, `Nothing is at ${incoming.url}`)(request);

    if (!request.body.messages) return refuse(400, "There are no messages")(request);

    const script = scripts.get(/tag[0-9a-f]{10}/.exec(raw)?.[0] ?? "") ?? untagged;
    const fault = historyFault(request.body);
    if (!fault) return (request.body.model === TASK_MODEL ? script.task : script).answer(request);
    faults.push(fault);
    script.faults.push(fault);
    return refuse(400, `Invalid history: ${fault}`)(request);
  });

  const url = `${origin}/v1`;
  const apiKey = key ?? MODEL_KEY;
  return {
    url,
    /** For `readSettings`, or the environment of an app. */
    env: { OPENAI_BASE_URL: url, OPENAI_API_KEY: apiKey, OPENAI_MODEL: MAIN_MODEL, SAYWHEN_TASK_MODEL: TASK_MODEL },
    provider: { id: "scripted", name: "Scripted", baseUrl: url, apiKey, defaultModel: MAIN_MODEL } satisfies Provider,
    /** Answers the requests that have no known tag. */
    untagged,
    /** Why requests were refused, over all scripts. */
    faults,
    script(...steps: Step[]): Script {
      const script = new Script(say("ok")).add(...steps);
      scripts.set(script.tag, script);
      return script;
    },
    /** Lets go of a script's records, for runs that are long enough for them to matter. */
    forget: (script: Script) => scripts.delete(script.tag),
    close,
  };
}
