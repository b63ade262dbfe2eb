// What the making of a dump and the test of it agree on.
import type { RunStream } from "../../lib/agent/agent.ts";
import { openParts, routesOf } from "../../lib/compose.ts";
import { admission } from "../../lib/http/admission.ts";
import { handlerOf } from "../../lib/http/handler.ts";
import { CLIENT_ADDRESS_HEADER } from "../../lib/protocol/headers.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import type { Environment } from "../../lib/settings/variables.ts";

export const AWKWARD = "NUL \0, half a pair \ud83d, a whole one 😀, 中文";
export const NOTES = Buffer.from("Caf\xe9 au lait\r\n", "latin1");
export const PROVIDER_KEY = "not-a-real-key";

export const personNamed = (name: string) => ({ name, email: `${name}@example.test`, password: `${name}'s password` });

export type Opened = Awaited<ReturnType<typeof openWithAccounts>>;

export function openWithAccounts(env: Environment) {
  const observer = { onSettled() {}, onError: (doing: string, error: unknown) => console.error(doing, error) };
  return openParts({ settings: readSettings({ ...env, SAYWHEN_AUTH: "on" }), observer });
}

export async function signIn({ accounts }: Opened, name: string) {
  const headers = { [CLIENT_ADDRESS_HEADER]: "127.0.0.1" };
  const request = new Request("http://127.0.0.1/api/auth/sign-in/email", { method: "POST", headers });
  const cookies = (await accounts.handleAuth(request, personNamed(name))).headers.getSetCookie();
  return accounts.identify(new Headers({ cookie: cookies.map((line) => line.split(";")[0]).join("; ") }));
}

/** The API, as the owner of `apiKey`. Bytes are sent as they are, and any other body as JSON. */
export function apiOf(parts: Opened, apiKey: string) {
  const handler = handlerOf({
    routes: routesOf(parts),
    settings: parts.settings,
    admission: admission({
      identify: ({ headers }) => parts.accounts.admit(headers),
      secretIn: () => apiKey,
      signInAdvice: "The key is unknown.",
      requestsPerMinute: undefined,
    }),
    onError: console.error,
  });
  return async (method: string, path: string, given?: object) => {
    const body = given instanceof Uint8Array ? given : given && JSON.stringify(given);
    const headers = { authorization: `Bearer ${apiKey}`, "content-type": "application/json" };
    const response = await handler(new Request(`http://127.0.0.1${path}`, { method, headers, body }));
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  };
}

/** Reads to the end, or until the message holds `text`. */
export async function read(starting: RunStream | Promise<RunStream>, text?: string) {
  const stream = await starting;
  while (!(text && JSON.stringify(stream.message()).includes(text)) && (await stream.next()));
  return stream.message();
}

export const typed = (text: string) => ({ message: { parts: [{ type: "text" as const, text }] } });
