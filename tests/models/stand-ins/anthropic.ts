// Anthropic's Messages API, with a model that thinks.
import { isToolName, type StandIn } from "./stand-in.ts";

export type Block = Partial<
  Record<"type" | "id" | "tool_use_id" | "text" | "thinking" | "signature" | "name", string>
> & {
  cache_control?: object;
};
export type MessagesBody = {
  model: string;
  max_tokens: number;
  temperature?: number;
  thinking?: { type?: string; budget_tokens?: number };
  output_config?: object;
  cache_control?: object;
  tools?: Block[];
  system?: Block[];
  messages: { role: string; content: Block[] }[];
};

const signatureOf = (thinking = "") => `anthropic-secret-${thinking}`;

function thinkingFault({ model, max_tokens, temperature = 1, thinking = {} }: MessagesBody) {
  const isAdaptiveOnly = /-4-[78]|[a-z]-5/.test(model);
  const { type, budget_tokens = 0 } = thinking;
  if (type === "adaptive" && !isAdaptiveOnly && !model.includes("-4-6")) return "this model needs a budget";
  if (type === "enabled" && isAdaptiveOnly) return "this model takes no budget";
  if (type === "enabled" && !(budget_tokens >= 1024 && budget_tokens < max_tokens)) return "the budget does not fit";
  if (type === "disabled" && /-5-5|fable/.test(model) && !model.includes("haiku")) return "this model always thinks";
  const isFixed = isAdaptiveOnly || type === "enabled" || type === "adaptive";
  if (temperature > 1 || (isFixed && temperature < 1)) return "sampling cannot be set so";
}

export const anthropic: StandIn<MessagesBody> = {
  route: /^\/v1\/messages$/,
  model: "claude-sonnet-4-5",
  keyIn: (headers) => headers["anthropic-version"] && headers["x-api-key"],
  listing: { data: [{ id: "claude-sonnet-4-5", max_input_tokens: 200_000 }] },
  error: (message) => ({ type: "error", error: { type: "overloaded_error", message } }),

  fault(body) {
    const { messages, max_tokens, tools = [] } = body;
    if (!max_tokens) return "max_tokens is required";
    if (!tools.every(({ name = "" }) => isToolName(name))) return "a tool's name is invalid";
    if (messages.at(-1)?.role !== "user") return "the last message must be the user's";
    let open: unknown[] = [];
    for (const [n, { role, content }] of messages.entries()) {
      if (role !== (n % 2 ? "assistant" : "user")) return "the roles are out of turn";
      if (content.length === 0) return "a message is empty";
      if (content.at(-1)?.type === "thinking") return "a message ends in thought";
      const answered = content.filter(({ type }) => type === "tool_result").map((block) => block.tool_use_id);
      if (answered.join() !== open.join()) return "tool_use and tool_result do not match";
      open = content.filter(({ type }) => type === "tool_use").map(({ id }) => id);
      for (const block of content) {
        if (block.type === "text" && !block.text?.trim()) return "a text block is blank";
        if (block.type === "thinking" && block.signature !== signatureOf(block.thinking)) return "a thought is forged";
      }
    }
    return thinkingFault(body);
  },

  events({ reasoning, text, calls = [] }, _, serial) {
    const blocks: object[][] = [];
    if (reasoning) {
      const deltas = reasoning.map((thinking) => ({ type: "thinking_delta", thinking }));
      const signature = signatureOf(reasoning.join(""));
      blocks.push([{ type: "thinking", thinking: "" }, ...deltas, { type: "signature_delta", signature }]);
    }
    if (text) blocks.push([{ type: "text", text: "" }, ...text.map((piece) => ({ type: "text_delta", text: piece }))]);
    for (const [n, [name, input]] of calls.entries()) {
      const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
      blocks.push([{ type: "tool_use", id: `toolu_${serial}_${n}`, name, input: {} }, delta]);
    }
    const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
    return [
      { type: "message_start", message: { id: `msg_${serial}`, role: "assistant", usage: { input_tokens: 10 } } },
      { type: "ping" },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 5 } },
      { type: "message_stop" },
    ];
  },
};
