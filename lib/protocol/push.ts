import { z } from "zod";

export const LONGEST_ENDPOINT = 2000;

const showsText = z.boolean().describe("Whether its notifications hold the chat's title and some of its text.");
const base64Url = z.string().regex(/^[\w-]{1,100}={0,2}$/, "must be in base64url");

/** A browser's `PushSubscription` as JSON, and what the person chose. */
export const NewDevice = z.object({
  endpoint: z.string().max(LONGEST_ENDPOINT),
  keys: z.object({ p256dh: base64Url, auth: base64Url }),
  name: z.string().trim().min(1).max(100).default("A browser"),
  showsText: showsText.default(false),
});
export type NewDevice = z.infer<typeof NewDevice>;

export const DeviceChanges = z.object({ showsText });

export const Device = z.object({
  id: z.string(),
  name: z.string(),
  endpoint: z.string(),
  showsText,
  createdAt: z.number(),
});
export type Device = z.infer<typeof Device>;

export const PushOverview = z.object({
  publicKey: z.string().describe("The `applicationServerKey` to subscribe with."),
  devices: z.array(Device).describe("The oldest comes first."),
});
export type PushOverview = z.infer<typeof PushOverview>;

/** What `public/service-worker.js` is sent. A notification replaces an earlier one with its `tag`. */
export type PushMessage = { title: string; body: string; path: string; tag: string };
