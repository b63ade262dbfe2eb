// Accounts, and requests in their name at times when nothing is broken.
import type { App } from "../tests/support/app.ts";

export type Person = { id: string; headers: Record<string, string> };

export async function signUp(app: App, name: string): Promise<Person> {
  const account = { name, email: `${name}@example.test`, password: "a long enough phrase" };
  const reply = await app.request("POST", "/api/auth/sign-up/email", account, { headers: { origin: app.url } });
  if (reply.status !== 200) throw new Error(`${name} could not sign up: ${reply.text}`);
  const cookies = reply.headers.getSetCookie().map((line) => line.split(";")[0]);
  return { id: reply.json.user.id, headers: { cookie: cookies.join("; ") } };
}

/** JSON, or else text. `undefined` if there is no such thing. */
export async function read<T>(app: App, { headers }: Person, path: string): Promise<T | undefined> {
  const { status, text, json } = await app.request("GET", path, undefined, { headers });
  if (status === 404) return undefined;
  if (status !== 200) throw new Error(`GET ${path} got ${status}: ${text}`);
  return json || text;
}
