// Anthropic's prompt cache, as its guide has it: an entry is written at a breakpoint, for the exact prefix up to there.
import { createHash } from "node:crypto";
import { anthropic, type MessagesBody } from "./anthropic.ts";
import type { StandIn } from "./stand-in.ts";

const FEWEST_TOKENS = 1024;
const LOOK_BACK = 20;

/** Each block, with the hash and the size of all up to its end. A change of thinking spoils only the messages. */
function prefixesOf({
  model,
  tools = [],
  system = [],
  messages,
  thinking,
  output_config,
  cache_control,
}: MessagesBody) {
  const blocks = [
    ...[...tools, ...system].map((block) => [block, model] as const),
    ...messages.flatMap(({ role, content }) =>
      content.map((block) => [block, [role, thinking, output_config]] as const),
    ),
  ];
  const hash = createHash("sha256");
  let tokens = 0;
  return blocks.map(([{ cache_control: mark, ...block }, context], n) => {
    tokens += Math.ceil(JSON.stringify(block).length / 4);
    const key = hash
      .update(JSON.stringify([block, context]))
      .copy()
      .digest("hex");
    return { key, tokens, isBreakpoint: Boolean(mark || (cache_control && n === blocks.length - 1)) };
  });
}

/** `counts` has one row for each request. Entries never expire, as in a chat without a pause of five minutes. */
export function cachingAnthropic() {
  const entries = new Set<string>();
  const counts: { input: number; read: number; written: number }[] = [];

  function count(body: MessagesBody) {
    const prefixes = prefixesOf(body);
    const isInReach = (n: number) => prefixes.slice(n, n + LOOK_BACK).some(({ isBreakpoint }) => isBreakpoint);
    const read = prefixes.findLast(({ key }, n) => entries.has(key) && isInReach(n))?.tokens ?? 0;
    const stored = prefixes.filter(({ isBreakpoint, tokens }) => isBreakpoint && tokens >= FEWEST_TOKENS);
    for (const { key } of stored) entries.add(key);
    return { input: prefixes.at(-1)?.tokens ?? 0, read, written: Math.max(0, (stored.at(-1)?.tokens ?? 0) - read) };
  }

  const standIn: StandIn<MessagesBody> = {
    ...anthropic,
    fault: (body) =>
      prefixesOf(body).filter(({ isBreakpoint }) => isBreakpoint).length > 4
        ? "there are more than 4 breakpoints"
        : anthropic.fault(body),
    events(reply, body, serial) {
      const { input, read, written } = count(body);
      counts.push({ input, read, written });
      const [start, ...rest] = anthropic.events(reply, body, serial);
      const usage = {
        input_tokens: input - read - written,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written,
      };
      return [{ ...start, message: { ...(start?.message as object), usage } }, ...rest];
    },
  };
  return { standIn, counts };
}
