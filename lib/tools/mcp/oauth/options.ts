// What a server's entry says about OAuth.
import { z } from "zod";
import { isObject } from "../is-object.ts";

export type OAuthOptions = {
  /** The entry says that it takes OAuth. Otherwise that is found out when the server first asks for it. */
  required: boolean;
  clientId?: string;
  clientSecret?: string;
  clientMetadataUrl?: string;
  scope?: string;
};

const text = z.union([z.string(), z.number()], "expected text").transform(String).nullish();
const Given = z.object({
  enabled: z.boolean().nullish(),
  clientId: text,
  clientSecret: text,
  clientMetadataUrl: text,
  scopes: z.union([z.string(), z.array(z.string())], "expected a list of scopes").nullish(),
});

/** Cursor writes a registered client as `auth`, with names of its own. */
function inOurWords({ oauth, auth }: { oauth?: unknown; auth?: unknown }): unknown {
  if (typeof oauth === "boolean") return { enabled: oauth };
  if (oauth || !isObject(auth) || !auth.CLIENT_ID) return oauth;
  return { clientId: auth.CLIENT_ID, clientSecret: auth.CLIENT_SECRET, scopes: auth.scopes };
}

/** `undefined` if the entry rules OAuth out. Throws an error that names the fault. */
export function oauthOptionsOf(
  entry: { oauth?: unknown; auth?: unknown },
  fill: (value: string) => string,
): OAuthOptions | undefined {
  const given = inOurWords(entry);
  if (!given) return { required: false };
  const { data, error } = Given.safeParse(given);
  if (error) {
    const faults = error.issues.map(({ path, message }) => `"${["oauth", ...path].join(".")}": ${message}`);
    throw new Error(`${faults.join("; ").replaceAll("Invalid input: ", "")}.`);
  }
  if (data.enabled === false) return undefined;
  if (data.clientSecret && !data.clientId) throw new Error('its "oauth" has a "clientSecret" but no "clientId".');
  const filled = (value?: string | null): string | undefined => fill(value ?? "").trim() || undefined;
  return {
    required: true,
    clientId: filled(data.clientId),
    clientSecret: filled(data.clientSecret),
    clientMetadataUrl: filled(data.clientMetadataUrl),
    scope: filled([data.scopes ?? []].flat().join(" ")),
  };
}
