import { z } from "zod";

/** Chat and run ids stand in URLs and file names. */
export const Id = z.string().regex(/^(?!\.+$)[\w.:@~-]{1,128}$/, "expected 1 to 128 letters, digits or _ . : @ ~ -");

/** Milliseconds since 1970, up to the end of the year 9999. */
export const Moment = z.number().min(0).max(253_402_300_799_000);
