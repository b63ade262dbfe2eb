/**
 * Runs inside QuickJS, which has no console. It takes the host's `print`, installs `console`, and returns the
 * function that shows a value as text. Only strings cross to the host.
 */
export const SANDBOX_CONSOLE = `(print, limit) => {
  const list = (open, items, close) => open + items.join(", ") + close;
  function inspect(value, parents) {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return value + "n";
    if (typeof value === "function") return "[Function " + (value.name || "anonymous") + "]";
    if (typeof value !== "object" || value === null || value instanceof RegExp) return String(value);
    if (value instanceof Error) return parents.length ? String(value) : (value + "\\n" + value.stack).trim();
    if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
    if (value instanceof Promise) return "[Promise]";
    if (parents.includes(value)) return "[Circular]";
    if (parents.length > 20) return "[…]";
    const inner = (item) => inspect(item, [...parents, value]);
    if (value instanceof Map) return list("Map {", [...value].map((pair) => pair.map(inner).join(" => ")), "}");
    if (value instanceof Set) return list("Set {", [...value].map(inner), "}");
    if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      return list("[", Array.from(value.slice?.(0, limit) ?? [], inner), "]");
    }
    return list("{", Object.entries(value).map(([key, item]) => inner(key) + ": " + inner(item)), "}");
  }
  const show = (value) => (typeof value === "string" ? value : inspect(value, [])).slice(0, limit + 1);
  const log = (...values) => print(values.map(show).join(" ") + "\\n");
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, dir: log, table: log };
  return show;
}`;
