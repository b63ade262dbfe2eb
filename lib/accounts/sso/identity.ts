// Who the issuer says that someone is, and whether the settings let them in.
import { z } from "zod";
import { GOOGLE } from "../../settings/auth-settings.ts";
import type { SsoSettings } from "../../settings/settings.ts";
import { cleanText } from "../../util/text.ts";
import { TurnedAway } from "./turned-away.ts";

const optionalText = z
  .string()
  .overwrite((text) => cleanText(text).trim())
  .min(1)
  .optional()
  .catch(undefined);

export const Claims = z.looseObject({ sub: z.string().min(1), email: optionalText, name: optionalText });
export type Claims = z.infer<typeof Claims>;

export type Identity = {
  /** Names this person for good, also if their address changes. Two issuers may give out the same `sub`. */
  subject: string;
  email: string;
  verified: boolean;
  name?: string;
  /** Absent: no group names the administrators. */
  admin?: boolean;
};

export const usesGroups = ({ groups, adminGroups }: SsoSettings): boolean => groups.length + adminGroups.length > 0;

/** Entra ID has no `email_verified`, but says in `xms_edov` that the domain's owner stands behind the address. */
const verificationIn = (claims: Claims): unknown => claims.email_verified ?? claims.xms_edov;

/** Some issuers keep these claims out of the ID token, for their UserInfo endpoint. */
export const isComplete = (claims: Claims, sso: SsoSettings): boolean =>
  Boolean(claims.email) && verificationIn(claims) !== undefined && (!usesGroups(sso) || sso.groupsClaim in claims);

function isVerified(claims: Claims, { issuer }: SsoSettings): boolean {
  // A private Google account can keep a company's address after its owner has left. Only `hd` says that it is managed.
  if (issuer === GOOGLE && !claims.hd && !claims.email?.endsWith("@gmail.com")) return false;
  return ["true", "1"].includes(String(verificationIn(claims)));
}

export function identityOf(token: Claims, userInfo: Claims | undefined, sso: SsoSettings): Identity {
  const sources = userInfo ? [token, userInfo] : [token];
  // The address and the word that it is verified must come from the same source.
  const addressed = sources.filter(({ email = "" }) => /^[^@\s]+@[^@\s]+$/.test(email) && email.length <= 254);
  const source = addressed.find((claims) => verificationIn(claims) !== undefined) ?? addressed[0];
  // Only ASCII: the Kelvin sign, for one, would become a "k", and so someone else's address.
  const email = source?.email?.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  if (!source || !email) throw new TurnedAway("no-address");
  const verified = isVerified(source, sso);
  if (sso.domains.length > 0) {
    if (!sso.domains.some((domain) => email.endsWith(`@${domain}`))) throw new TurnedAway("domain");
    if (!verified) throw new TurnedAway("unverified");
  }

  const groups = sources.flatMap((claims) => claims[sso.groupsClaim]);
  const isIn = (wanted: string[]): boolean => wanted.some((group) => groups.includes(group));
  const admin = sso.adminGroups.length > 0 ? isIn(sso.adminGroups) : undefined;
  if (sso.groups.length > 0 && !isIn(sso.groups) && !admin) throw new TurnedAway("group");
  const name = (token.name ?? userInfo?.name)?.slice(0, 100);
  return { subject: `${sso.issuer} ${token.sub}`, email, verified, name, admin };
}
