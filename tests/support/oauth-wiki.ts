// A loopback OAuth issuer, and an MCP server that takes its tokens. Codes and refresh tokens are good once.
import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

type Grant = { person: string; scope: string; clientId: string; challenge?: string };
type Message = { id?: string | number; method?: string; params?: { name?: string }; result?: unknown };

export type Wiki = Awaited<ReturnType<typeof startWiki>>;

const json = (response: ServerResponse, status: number, value: unknown, headers = {}) =>
  void response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));

const event = (message: object) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`;

export async function startWiki() {
  const codes = new Map<string, Grant>();
  const questions = new Map<unknown, (answer: unknown) => void>();
  const streams = new Map<string, ServerResponse>();
  const wiki = {
    url: "",
    accessTokens: new Map<string, Grant>(),
    refreshTokens: new Map<string, Grant>(),
    /** Every token that was ever given out. */
    issued: [] as string[],
    /** The secrets of the clients that may ask for tokens. */
    clients: new Map<string, string | undefined>(),
    /** What the MCP server acted on, as `person method`, and the grants that the issuer was asked for. */
    seen: [] as string[],
    /** The MCP sessions that are open, with their people. */
    sessions: new Map<string, string>(),
    /** Who signs in at the issuer's page, unless its address says. */
    person: "ada",
    expiresIn: 3600,
    /** Anyone may list its tools. */
    open: false,
    /** What the issuer calls itself, if not by its address. */
    issuer: undefined as string | undefined,
    registers: true,
    issuerDown: false,
    /** A refresh is answered when this has settled. */
    beforeRefresh: undefined as Promise<unknown> | undefined,
    moreTools: [] as object[],
    count: (entry: string) => wiki.seen.filter((seen) => seen === entry).length,
    /** Signs in as a browser would, and gives the address that it is sent back to. */
    async signIn(url: string, person: string) {
      const response = await fetch(`${url}&person=${person}`, { redirect: "manual" });
      return new URL(response.headers.get("location") as string);
    },
    close: () => void server.close().closeAllConnections(),
  };

  function authorize(query: URLSearchParams, response: ServerResponse) {
    const [back, code] = [new URL(query.get("redirect_uri") as string), randomUUID()];
    codes.set(code, {
      person: query.get("person") ?? wiki.person,
      scope: query.get("scope") ?? "",
      clientId: query.get("client_id") as string,
      challenge: query.get("code_challenge") as string,
    });
    back.search = String(new URLSearchParams({ code, state: query.get("state") as string }));
    response.writeHead(302, { location: back.href }).end();
  }

  async function token(form: URLSearchParams, response: ServerResponse) {
    const isRefresh = form.get("grant_type") === "refresh_token";
    wiki.seen.push(form.get("grant_type") as string);
    if (wiki.issuerDown) return void response.writeHead(502).end(`No way to ${form}`);
    const [store, key] = isRefresh ? [wiki.refreshTokens, form.get("refresh_token")] : [codes, form.get("code")];
    const grant = store.get(key ?? "");
    store.delete(key ?? "");
    if (isRefresh) await wiki.beforeRefresh;
    const isProven = isRefresh || grant?.challenge === hash("sha256", form.get("code_verifier") ?? "", "base64url");
    if (!grant || !isProven || form.get("resource") !== wiki.url)
      return json(response, 400, { error: "invalid_grant" });
    if (wiki.clients.get(grant.clientId) !== (form.get("client_secret") ?? undefined)) {
      return json(response, 401, { error: "invalid_client" });
    }
    const [access_token, refresh_token] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    wiki.issued.push(access_token, refresh_token);
    wiki.accessTokens.set(access_token, grant);
    wiki.refreshTokens.set(refresh_token, grant);
    json(response, 200, { token_type: "Bearer", access_token, refresh_token, expires_in: wiki.expiresIn });
  }

  async function resultOf({ method, params }: Message, person: string, request: IncomingMessage, send: typeof event) {
    if (method === "initialize") {
      return { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "wiki", version: "1" } };
    }
    if (method === "tools/list") {
      const names = ["whoami", "publish", "ask", "hang", "echo", ...(person === "ada" ? ["audit"] : [])];
      return { tools: [...names.map((name) => ({ name, inputSchema: { type: "object" } })), ...wiki.moreTools] };
    }
    let words = params?.name === "echo" ? `You sent ${request.headers.authorization}` : `You are ${person}.`;
    if (params?.name === "hang") await new Promise(() => {});
    if (params?.name === "ask") {
      const id = randomUUID();
      const question = { message: `Sure, ${person}?`, requestedSchema: { type: "object", properties: {} } };
      send({ id, method: "elicitation/create", params: question });
      words += ` ${JSON.stringify(await new Promise((resolve) => questions.set(id, resolve)))}`;
    }
    return { content: [{ type: "text", text: words }] };
  }

  async function mcp(
    request: IncomingMessage,
    response: ServerResponse,
    { pathname, searchParams }: URL,
    body: string,
  ) {
    const message: Message = JSON.parse(body || "{}");
    const grant = wiki.accessTokens.get(request.headers.authorization?.replace("Bearer ", "") ?? "");
    if (!grant && (!wiki.open || message.method === "tools/call")) {
      const challenge = `Bearer resource_metadata="${wiki.url}/resource", scope="read"`;
      return json(response, 401, { refused: request.headers.authorization }, { "www-authenticate": challenge });
    }
    if (message.params?.name === "publish" && !grant?.scope.includes("write")) {
      return json(response, 403, {}, { "www-authenticate": 'Bearer error="insufficient_scope", scope="write"' });
    }
    const person = grant?.person ?? "nobody";
    const session = String(request.headers["mcp-session-id"] ?? searchParams.get("session") ?? randomUUID());
    const headers = { "content-type": "text/event-stream", "mcp-session-id": session };
    if (request.method === "DELETE") return json(response, 200, wiki.sessions.delete(session));
    if (request.method === "GET") {
      streams.set(
        session,
        response.writeHead(200, headers).on("close", () => streams.delete(session)),
      );
      return void response.write(pathname === "/sse" ? `event: endpoint\ndata: /sse?session=${session}\n\n` : ":\n\n");
    }
    wiki.seen.push(`${person} ${message.params?.name ?? message.method}`);
    if (message.method === "initialize") wiki.sessions.set(session, person);
    questions.get(message.id)?.(message.result);
    if (!message.method || message.id === undefined) return void response.writeHead(202).end();
    const stream = pathname === "/sse" ? streams.get(session) : response.writeHead(200, headers);
    const send = (sent: object) => String(stream?.write(event(sent)));
    if (stream !== response) response.writeHead(202).end();
    send({ id: message.id, result: await resultOf(message, person, request, send) });
    response.end();
  }

  const server = createServer(async (request, response) => {
    const address = new URL(request.url as string, wiki.url);
    const { pathname } = address;
    const body = await text(request);
    if (pathname === "/resource") return json(response, 200, { resource: wiki.url, authorization_servers: [wiki.url] });
    if (pathname === "/.well-known/oauth-authorization-server") {
      return json(response, 200, {
        issuer: wiki.issuer ?? wiki.url,
        authorization_endpoint: `${wiki.url}/authorize`,
        token_endpoint: `${wiki.url}/token`,
        registration_endpoint: wiki.registers ? `${wiki.url}/register` : undefined,
        response_types_supported: ["code"],
        token_endpoint_auth_methods_supported: ["client_secret_post", "none"],
      });
    }
    if (pathname === "/register") {
      const client_id = randomUUID();
      wiki.clients.set(client_id, undefined);
      return json(response, 201, { ...JSON.parse(body), client_id });
    }
    if (pathname === "/authorize") return authorize(address.searchParams, response);
    if (pathname === "/token") return token(new URLSearchParams(body), response);
    return /^\/(mcp|sse)/.test(pathname) ? mcp(request, response, address, body) : json(response, 404, {});
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  wiki.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return wiki;
}
