// What the strictest Chat Completions servers (Mistral, Gemma's template, OpenAI) demand of a request.

export type ChatMessage = {
  role: string;
  content?: string | null | { type: string; text?: string; image_url?: { url: string } }[];
  tool_calls?: { id: string; function: { name: string; arguments: string }; [extra: string]: unknown }[];
  tool_call_id?: string;
  [extra: string]: unknown;
};

export type ChatBody = {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string; description?: string; parameters?: Record<string, unknown> } }[];
  [extra: string]: unknown;
};

export function textOf({ content }: ChatMessage): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
}

const MAY_FOLLOW: Record<string, string[]> = {
  nothing: ["system", "user"],
  system: ["user"],
  user: ["assistant"],
  assistant: ["user", "tool"],
  tool: ["tool", "assistant"],
};

function isObjectText(text: string): boolean {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value);
  } catch {
    return false;
  }
}

export function isWellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  return typeof value !== "object" || value === null || Object.entries(value).flat().every(isWellFormed);
}

/** Why a strict server would refuse this request, if it would. */
export function historyFault({ messages, tools = [] }: Pick<ChatBody, "messages" | "tools">): string | undefined {
  const names = tools.map((tool) => tool.function.name);
  if (names.some((name) => !/^[a-zA-Z0-9_-]{1,64}$/.test(name))) return `a tool's name is not allowed: ${names}`;
  if (new Set(names).size < names.length) return `two tools share a name: ${names}`;
  if (!isWellFormed(messages)) return "the messages are not well-formed Unicode";

  const seen = new Set<string>();
  const unanswered = new Set<string>();
  let previous = "nothing";
  for (const [n, message] of messages.entries()) {
    const { role, content, tool_calls: calls = [] } = message;
    const fault = (what: string) => `message ${n} (${role}) ${what}`;
    if (!MAY_FOLLOW[previous]?.includes(role)) return fault(`may not follow ${previous}`);
    previous = role;

    const hasImage = Array.isArray(content) && content.some((part) => part.type === "image_url");
    if (hasImage && role !== "user") return fault("has an image");
    if (role === "tool") {
      if (!unanswered.delete(message.tool_call_id ?? "")) return fault("answers no open call");
      continue;
    }
    if (unanswered.size > 0) return fault("comes before every call has its result");
    if (!textOf(message).trim() && !hasImage && calls.length === 0) return fault("is blank");
    for (const { id, function: called } of calls) {
      if (!/^[a-zA-Z0-9]{9}$/.test(id)) return fault(`has a call id that is not nine letters and digits: ${id}`);
      if (seen.has(id)) return fault(`repeats the call id ${id}`);
      if (!/^[a-zA-Z0-9_-]{1,64}$/.test(called.name)) return fault(`calls a name that is not allowed: ${called.name}`);
      if (!isObjectText(called.arguments)) return fault("has arguments that are no JSON object");
      if (!isWellFormed(JSON.parse(called.arguments))) return fault("has arguments that are not well-formed Unicode");
      seen.add(id);
      unanswered.add(id);
    }
  }
  if (unanswered.size > 0) return "the last calls have no results";
  if (previous !== "user" && previous !== "tool") return `the last message is ${previous}, not user or tool`;
  return undefined;
}
