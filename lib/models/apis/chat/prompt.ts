import type { JSONObject, LanguageModelV4Message, LanguageModelV4Prompt } from "@ai-sdk/provider";
import { withTextResults } from "../../dialects/adapt-prompt.ts";

type Message<Role> = Extract<LanguageModelV4Message, { role: Role }>;

/** Every server takes a string; not all take a list of parts. */
function withOneText(message: Message<"user">): Message<"user"> {
  if (message.content.length < 2 || !message.content.every((part) => part.type === "text")) return message;
  const text = message.content
    .map((part) => part.text)
    .reduce((all, next) => (all.endsWith("\n") || next.startsWith("\n") ? all + next : `${all}\n\n${next}`));
  return { ...message, content: [{ type: "text", text }] };
}

/** Reasoning goes back in the field that it came in. What came in tags stays out, as the models' own templates have it. */
function withReasoningAsItCame(message: Message<"assistant">): Message<"assistant"> {
  if (!message.content.some((part) => part.providerOptions?.chat)) return message;
  const fields: JSONObject = {};
  const content = message.content.filter((part) => {
    const { spelling, reasoningDetails } = part.providerOptions?.chat ?? {};
    if (reasoningDetails) fields.reasoning_details = reasoningDetails;
    if (part.type === "reasoning" && spelling === "reasoning")
      fields.reasoning = `${fields.reasoning ?? ""}${part.text}`;
    return spelling === undefined;
  });
  return { ...message, content, providerOptions: { openaiCompatible: fields } };
}

export function chatPrompt(prompt: LanguageModelV4Prompt): LanguageModelV4Prompt {
  return withTextResults(prompt).map((message) => {
    if (message.role === "user") return withOneText(message);
    return message.role === "assistant" ? withReasoningAsItCame(message) : message;
  });
}
