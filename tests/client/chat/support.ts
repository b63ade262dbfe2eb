// The page's chat code without a browser: the real routes, agent and database, behind a network that a test can break.
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from "vitest";
import type { Session } from "../../../lib/client/chat/session.ts";
import { openParts, routesOf } from "../../../lib/compose.ts";
import { admission } from "../../../lib/http/admission.ts";
import { type Handler, handlerOf } from "../../../lib/http/handler.ts";
import { LOCAL_USER } from "../../../lib/protocol/providers.ts";
import { readSettings } from "../../../lib/settings/read-settings.ts";
import { newDataDir } from "../../support/database.ts";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";

/** What becomes of a request. `deliver` hands it to the server. */
type Network = (request: Request, deliver: () => Promise<Response>) => Promise<Response>;

export const online: Network = (_, deliver) => deliver();
export const offline: Network = () => Promise.reject(new TypeError("fetch failed"));
export const stalled: Network = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

/** Applies `network` only to requests whose address ends with `end`. */
export const only =
  (end: string, network: Network): Network =>
  (request, deliver) =>
    (request.url.endsWith(end) ? network : online)(request, deliver);

export function useServer() {
  let handler: Handler;
  let close: () => Promise<void>;
  const streams = new Set<() => void>();
  const server = {
    model: undefined as unknown as ModelServer,
    network: online,
    /** Breaks the open streams too. */
    goOffline() {
      server.network = offline;
      for (const cut of streams) cut();
    },
    /** As another device, which the network's faults do not touch. */
    async request(method: string, path: string, body?: object) {
      const response = await handler(new Request(`http://localhost${path}`, { method, body: JSON.stringify(body) }));
      return JSON.parse((await response.text()) || "null");
    },
  };

  async function deliver(request: Request) {
    const connection = new AbortController();
    request.signal.addEventListener("abort", () => connection.abort(request.signal.reason));
    const response = await handler(new Request(request, { signal: connection.signal }));
    request.signal.throwIfAborted();
    if (response.headers.get("content-type") !== "text/event-stream") return response;
    // This also holds the request, whose signal goes deaf once it is collected.
    streams.add(() => request.signal.aborted || connection.abort(new TypeError("network error")));
    return new Response(response.body!.pipeThrough(new TransformStream(), connection), response);
  }

  beforeAll(async () => {
    server.model = await startModelServer();
    const own = { SAYWHEN_DATA_DIR: await newDataDir(), SAYWHEN_MCP_CONFIG: "/nonexistent/mcp.json" };
    const settings = readSettings({ ...server.model.env, ...own });
    const parts = await openParts({ settings, observer: { onSettled() {}, onError() {} } });
    const everyone = admission({
      identify: async () => ({ id: LOCAL_USER, name: "", admin: true }),
      secretIn: () => undefined,
      signInAdvice: "",
      requestsPerMinute: undefined,
    });
    handler = handlerOf({ routes: routesOf(parts), settings, admission: everyone, onError: console.error });
    close = parts.close;
  });
  beforeEach(() => {
    server.network = online;
    vi.stubGlobal("localStorage", newStorage());
    vi.stubGlobal("fetch", (url: string, init: RequestInit) => {
      const request = new Request(new URL(url, "http://localhost"), init);
      return server.network(request, () => deliver(request));
    });
  });
  afterEach(() => {
    for (const end of openTabs.splice(0)) end();
  });
  afterAll(() => Promise.all([close(), server.model.close()]));
  return server;
}

function newStorage(): Storage {
  const storage = Object.create({
    getItem: (key: string) => storage[key] ?? null,
    setItem: (key: string, value: string) => Object.assign(storage, { [key]: value }),
    removeItem: (key: string) => void delete storage[key],
  });
  return storage;
}

const RealChannel = BroadcastChannel;
const openTabs: (() => void)[] = [];

/** A tab is a fresh copy of the page's modules, showing one chat: without `chatId`, the new one. */
export async function openTab(chatId?: string, ownStorage = newStorage()) {
  const events = new EventTarget();
  const channels: BroadcastChannel[] = [];
  class Channel extends RealChannel {
    constructor(name: string) {
      super(name);
      // Tabs here do not share a browser's six connections.
      if (name === "saywhen:streams") this.postMessage = () => {};
      channels.push(this);
    }
  }
  const globals = {
    window: {},
    document: new EventTarget(),
    createImageBitmap: () => Promise.reject(new Error("Not a picture")),
    sessionStorage: ownStorage,
    BroadcastChannel: Channel,
    addEventListener: events.addEventListener.bind(events),
    removeEventListener: events.removeEventListener.bind(events),
  };
  const focus = () => Object.entries(globals).map(([name, value]) => vi.stubGlobal(name, value));
  focus();
  vi.resetModules();
  const page = {
    ...(await import("../../../lib/client/drafts.ts")),
    ...(await import("../../../lib/client/chat/sessions.ts")),
    ...(await import("../../../lib/client/chat/submit.ts")),
    ...(await import("../../../lib/client/chat/runs.ts")),
    ...(await import("../../../lib/client/chat/stop.ts")),
    ...(await import("../../../lib/client/chat/attach.ts")),
    ...(await import("../../../lib/client/chat/transcript.ts")),
  };
  const session: Session = chatId ? page.sessionFor(chatId) : page.newChatSession();
  const hide = page.show(session);
  function crash() {
    hide();
    for (const channel of channels) channel.close();
  }
  openTabs.push(crash);

  const tab = {
    page,
    session,
    crash,
    state: () => session.state.get(),
    box: () => session.draft.get().text,
    type: (text: string) => session.draft.set({ ...session.draft.get(), text }),
    send(text: string, options?: { later: boolean }) {
      tab.type(text);
      return page.submit(session, options);
    },
    messages: () => tab.state().turns.flatMap((turn) => turn.chat.messages),
    receipt: () => tab.messages().at(-1)?.metadata,
    sees: (text: string) => expect.poll(() => JSON.stringify(tab.messages())).toContain(text),
    fire: (event: string) => events.dispatchEvent(new Event(event)),
    close() {
      focus();
      tab.fire("pagehide");
      crash();
    },
    reload() {
      tab.close();
      return openTab(chatId, ownStorage);
    },
  };
  await expect.poll(() => tab.state().loaded || Boolean(tab.state().outOfTouch)).toBe(true);
  return tab;
}
