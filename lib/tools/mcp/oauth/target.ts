import type { HttpTarget, ServerConfig } from "../config-entry.ts";
import type { OAuthOptions } from "./options.ts";

export type OAuthTarget = HttpTarget & { oauth: OAuthOptions };

/** The server's target, if it is one that may ask for OAuth. */
export function oauthTargetOf({ target }: ServerConfig): OAuthTarget | undefined {
  return target.kind !== "stdio" && target.oauth ? { ...target, oauth: target.oauth } : undefined;
}
