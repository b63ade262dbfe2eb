// Other apps change their exports without notice. So a field that is missing, null or of another type counts as
// absent, and costs no chat.
import { z } from "zod";

export const maybe = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

export const maybeText = maybe(z.string());

export const listOf = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>[]> =>
  z
    .array(maybe(schema))
    .catch([])
    .transform((items) => items.filter((item) => item !== undefined));

/** Milliseconds since 1970, up to the year 9999. */
export const Moment = z.number().min(0).max(253_402_300_799_000).transform(Math.round);

/** Seconds, milliseconds or an ISO date. */
export const maybeTime = maybe(
  z
    .union([
      z
        .number()
        .positive()
        .transform((time) => (time < 1e11 ? time * 1000 : time)),
      z.string().transform(Date.parse),
    ])
    .pipe(Moment),
);

/** JSON inside a string. */
export function maybeJson<Schema extends z.ZodType>(schema: Schema, text: string): z.output<Schema> | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
