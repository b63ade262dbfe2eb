// What is asked of the issuer beside Better Auth's own requests.
import { z } from "zod";
import { messageOf } from "../../protocol/errors.ts";
import { TurnedAway } from "./turned-away.ts";

export const ISSUER_PATIENCE_MS = 10_000;

const Discovery = z.object({
  issuer: z.string(),
  authorization_endpoint: z.url({ protocol: /^https?$/ }),
  token_endpoint: z.url(),
  jwks_uri: z.url(),
  userinfo_endpoint: z.url().optional(),
  scopes_supported: z.array(z.string()).default([]),
  token_endpoint_auth_methods_supported: z.array(z.string()).default(["client_secret_basic"]),
});
export type Discovery = z.infer<typeof Discovery>;

export const discoveryUrlOf = (issuer: string): string => `${issuer}/.well-known/openid-configuration`;

/** The JSON at `url`, or `undefined` if the issuer has none there. */
export async function askIssuer(url: string, headers: Record<string, string> = {}): Promise<unknown> {
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(ISSUER_PATIENCE_MS) }).catch(
    (error: Error) => {
      throw new TurnedAway("unreachable", `${url} is out of reach: ${messageOf(error.cause ?? error)}`);
    },
  );
  const json: unknown = await response.json().catch(() => undefined);
  if (response.status >= 500) throw new TurnedAway("unreachable", `${url} answered ${response.status}.`);
  return response.ok ? json : undefined;
}

/** Better Auth trusts whichever issuer the document names, and would not say why a document is of no use. */
export async function discover(issuer: string): Promise<Discovery> {
  const url = discoveryUrlOf(issuer);
  const { data } = Discovery.safeParse(await askIssuer(url));
  if (!data) throw new TurnedAway("issuer", `${url} does not describe an OpenID Connect issuer.`);
  if (data.issuer.replace(/\/$/, "") !== issuer)
    throw new TurnedAway("issuer", `SAYWHEN_OIDC_ISSUER is ${issuer}, but that issuer calls itself ${data.issuer}.`);
  return data;
}
