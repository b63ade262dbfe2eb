// What the making of a dump and the test of it agree on.
import type { RunStream } from "../../lib/agent/agent.ts";
import { openParts } from "../../lib/compose.ts";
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

/** Reads to the end, or until the message holds `text`. */
export async function read(starting: RunStream | Promise<RunStream>, text?: string) {
  const stream = await starting;
  while (!(text && JSON.stringify(stream.message()).includes(text)) && (await stream.next()));
  return stream.message();
}

export const typed = (text: string) => ({ message: { parts: [{ type: "text" as const, text }] } });
