import { LRUCache } from "lru-cache";

/** Making a format takes far longer than using it. */
const formats = new LRUCache<string, Intl.DateTimeFormat>({
  max: 100,
  memoMethod: (zone) =>
    new Intl.DateTimeFormat("en-US", {
      timeZone: zone || undefined,
      year: "numeric",
      month: "2-digit",
      day: "2-digit",
    }),
});

/** Such as `2026-12-31`. Without a zone, in this machine's. Throws a `RangeError` for an unknown zone. */
export function dayIn(timeZone = "", at = Date.now()): string {
  const parts = formats.memo(timeZone).formatToParts(at);
  return ["year", "month", "day"].map((type) => parts.find((part) => part.type === type)?.value).join("-");
}
