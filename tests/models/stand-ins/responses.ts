// OpenAI's Responses API, as its reference has it for `store: false`.
import { isToolName, type StandIn } from "./stand-in.ts";

type ResponsesBody = {
  model: string;
  input: Partial<Record<"type" | "id" | "role" | "call_id" | "encrypted_content", string>>[];
  store?: boolean;
  tools?: { name: string }[];
  include?: string[];
  reasoning?: { effort?: string; summary?: string };
  temperature?: number;
  prompt_cache_key?: string;
};
type Middle = [type: string, more: object];

const sealed = (id = "") => `responses-secret-${id}`;

function reasoningFault({ model, reasoning, temperature }: ResponsesBody) {
  const unsupported = (field: string) => `Unsupported parameter: '${field}' is not supported with this model.`;
  if (model.startsWith("gpt-4")) return reasoning && unsupported(`reasoning.${Object.keys(reasoning)[0]}`);
  const [least, usual] = model === "gpt-5" ? ["minimal", "medium"] : ["none", "none"];
  const effort = reasoning?.effort ?? usual;
  if (![least, "low", "medium", "high"].includes(effort)) return unsupported("reasoning.effort");
  if (temperature !== undefined && effort !== "none") return unsupported("temperature");
}

export const responses: StandIn<ResponsesBody> = {
  route: /^\/v1\/responses$/,
  model: "gpt-5",
  keyIn: (headers) => headers.authorization?.replace("Bearer ", ""),
  listing: { data: [{ id: "gpt-5" }] },
  error: (message) => ({ type: "error", code: "server_error", message, sequence_number: 9 }),

  fault(body) {
    const { input, store, tools = [], prompt_cache_key = "" } = body;
    if (prompt_cache_key.length > 64) return "the key for the cache is too long";
    if (store !== false) return "store must be false";
    if (!tools.every(({ name }) => isToolName(name))) return "a tool's name is invalid";
    const open = new Set();
    for (const [n, item] of input.entries()) {
      const next = input[n + 1];
      if (item.type === "item_reference") return "items are not persisted when store is false";
      if (item.type === "reasoning") {
        if (item.encrypted_content !== sealed(item.id)) return `item ${item.id} was not found`;
        if (next?.role !== "assistant" && next?.type !== "function_call") return "reasoning lacks its following item";
      } else if (item.id && input[n - 1]?.type !== "reasoning") return `item ${item.id} lacks its reasoning`;
      if (item.type === "function_call") open.add(item.call_id);
      if (item.type === "function_call_output" && !open.delete(item.call_id)) return "an output has no call";
      if (item.role === "user" && open.size > 0) return "a call has no output";
    }
    return open.size > 0 ? "a call has no output" : reasoningFault(body);
  },

  events({ reasoning, text, calls = [] }, { include = [], reasoning: asked }, serial) {
    const events: Record<string, unknown>[] = [
      { type: "response.created", response: { id: `resp_${serial}`, created_at: 0, model: "gpt-5" } },
    ];
    let output_index = 0;
    const add = (item: { id: string; [field: string]: unknown }, middle: Middle[], whole: object) => {
      const place = { item_id: item.id, output_index };
      events.push({ type: "response.output_item.added", output_index, item });
      events.push(...middle.map(([type, more]) => ({ type: `response.${type}`, ...place, ...more })));
      events.push({ type: "response.output_item.done", output_index: output_index++, item: { ...item, ...whole } });
    };
    if (reasoning) {
      const id = `rs_${serial}`;
      const summary: Middle[] = [
        ["reasoning_summary_part.added", { summary_index: 0 }],
        ...reasoning.map((delta): Middle => ["reasoning_summary_text.delta", { summary_index: 0, delta }]),
        ["reasoning_summary_part.done", { summary_index: 0 }],
      ];
      const encrypted_content = include.includes("reasoning.encrypted_content") ? sealed(id) : null;
      add({ type: "reasoning", id, summary: [] }, asked?.summary ? summary : [], { encrypted_content });
    }
    if (text) {
      const deltas = text.map((delta): Middle => ["output_text.delta", { content_index: 0, delta }]);
      add({ type: "message", id: `msg_${serial}`, role: "assistant" }, deltas, {});
    }
    for (const [n, [name, input]] of calls.entries()) {
      const delta = JSON.stringify(input);
      const item = { type: "function_call", id: `fc_${serial}_${n}`, call_id: `call_${n}`, name, arguments: "" };
      add(item, [["function_call_arguments.delta", { delta }]], { arguments: delta, status: "completed" });
    }
    return [...events, { type: "response.completed", response: { usage: { input_tokens: 10, output_tokens: 5 } } }];
  },
};
