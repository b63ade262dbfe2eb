import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { preferences } from "../../db/schema/accounts.ts";
import type { PreferencesBody } from "../../protocol/accounts.ts";
import type { ProviderAddress } from "../../protocol/providers.ts";
import { ExportedPreferences } from "../export/export-format.ts";
import { providerHere } from "../export/provider-marks.ts";
import { LEFT_OUT, type LeaveOut } from "./imported-chat.ts";

const isSet = (value: unknown): boolean => Boolean(value) || value === false;

/** Those of an export's preferences that the person has not set here. An import replaces nothing. */
export async function preferencesToAdopt(
  orm: Orm,
  userId: string,
  exported: unknown,
  connected: ProviderAddress[],
  leaveOut: LeaveOut,
): Promise<PreferencesBody> {
  const parsed = ExportedPreferences.safeParse(exported).data;
  if (!parsed) leaveOut(LEFT_OUT.unreadablePreferences);
  const { providerMark, ...offered } = parsed ?? {};
  const wanted: PreferencesBody = offered;
  if (wanted.defaultModel) {
    const { provider, isAbsent } = providerHere(wanted.defaultModel.provider, providerMark, connected);
    if (isAbsent) leaveOut(LEFT_OUT.defaultModel);
    wanted.defaultModel = isAbsent ? undefined : { ...wanted.defaultModel, provider };
  }
  const [own] = await orm.select().from(preferences).where(eq(preferences.userId, userId));
  const adopted = Object.entries(wanted).filter(([name, value]) => {
    const here = own?.[name as keyof PreferencesBody];
    if (isSet(value) && isSet(here) && !isDeepStrictEqual(here, value)) leaveOut(LEFT_OUT.preferences);
    return isSet(value) && !isSet(here);
  });
  return Object.fromEntries(adopted);
}
