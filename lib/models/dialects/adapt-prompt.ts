// Changes to a request before a provider sees it. Each keeps the history valid for the strictest servers.
import type {
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4Prompt,
  LanguageModelV4TextPart,
  LanguageModelV4ToolResultOutput,
  LanguageModelV4ToolResultPart,
} from "@ai-sdk/provider";
import type { Outgoing } from "./dialect.ts";

type Content = LanguageModelV4TextPart | LanguageModelV4FilePart;
type ToolMessage = Extract<LanguageModelV4Message, { role: "tool" }>;

const text = (words: string): LanguageModelV4TextPart => ({ type: "text", text: words });
export const resultsIn = (message: ToolMessage): LanguageModelV4ToolResultPart[] =>
  message.content.filter((part) => part.type === "tool-result");

function contentOf(output: LanguageModelV4ToolResultOutput): Content[] {
  if (output.type === "content") return output.value.filter((part) => part.type !== "custom");
  if (output.type === "execution-denied") return [text(output.reason ?? "The call was denied.")];
  return [text(typeof output.value === "string" ? output.value : JSON.stringify(output.value))];
}

export const textOfResult = (output: LanguageModelV4ToolResultOutput): string =>
  contentOf(output)
    .flatMap((part) => (part.type === "text" ? part.text : []))
    .join("\n");

/** Whether these words are in what the model was told, as against what it wrote. */
export function mentions(prompt: LanguageModelV4Prompt, words: string): boolean {
  return prompt.some((message) => {
    if (message.role === "system") return message.content.includes(words);
    if (message.role === "tool") return resultsIn(message).some(({ output }) => textOfResult(output).includes(words));
    return message.role === "user" && message.content.some((part) => part.type === "text" && part.text.includes(words));
  });
}

/** Replaces the files of one message. */
function mapFiles(
  message: LanguageModelV4Message,
  change: (file: LanguageModelV4FilePart) => Content,
): LanguageModelV4Message {
  const changed = <Part extends { type: string }>(part: Part | LanguageModelV4FilePart) =>
    part.type === "file" ? change(part as LanguageModelV4FilePart) : (part as Part);
  if (message.role === "user") return { ...message, content: message.content.map(changed) };
  if (message.role !== "tool") return message;
  const content = message.content.map((part) =>
    part.type === "tool-result" && part.output.type === "content"
      ? { ...part, output: { ...part.output, value: part.output.value.map(changed) } }
      : part,
  );
  return { ...message, content };
}

export function hasFiles(message: LanguageModelV4Message): boolean {
  const isFile = (part: { type: string }) => part.type === "file";
  if (message.role === "user") return message.content.some(isFile);
  if (message.role !== "tool") return false;
  return resultsIn(message).some(({ output }) => output.type === "content" && output.value.some(isFile));
}

const imageNote = ({ filename }: LanguageModelV4FilePart): LanguageModelV4TextPart =>
  text(`[An image${filename ? `, ${filename},` : ""} was here, but the model's server did not accept it.]`);

export function withoutImages(request: Outgoing): Outgoing {
  return { ...request, prompt: request.prompt.map((message) => mapFiles(message, imageNote)) };
}

export function withoutOlderImages(request: Outgoing): Outgoing {
  const newest = request.prompt.findLastIndex(hasFiles);
  return {
    ...request,
    prompt: request.prompt.map((message, n) => (n < newest ? mapFiles(message, imageNote) : message)),
  };
}

/** For APIs whose tool results are text. The images follow in a user message, which may not come straight after. */
export function withTextResults(prompt: LanguageModelV4Prompt): LanguageModelV4Prompt {
  const images: LanguageModelV4FilePart[] = [];
  const inWords = (part: Content) => {
    if (part.type === "text") return part.text;
    images.push(part);
    return "[An image, which follows.]";
  };
  return prompt.flatMap((message, n): LanguageModelV4Prompt => {
    if (message.role !== "tool") return [message];
    const content = resultsIn(message).map((result) => {
      if (result.output.type !== "content") return result;
      return { ...result, output: { type: "text" as const, value: contentOf(result.output).map(inWords).join("\n") } };
    });
    if (images.length === 0 || prompt[n + 1]?.role === "tool") return [{ ...message, content }];
    return [
      { ...message, content },
      { role: "assistant", content: [text("I will look at the images.")] },
      { role: "user", content: [text("These are the images from the tool results above."), ...images.splice(0)] },
    ];
  });
}

/** Earlier calls and their results stay, as text: a server that takes no tools may take no tool messages either. */
export function withoutTools(request: Outgoing): Outgoing {
  const prompt: LanguageModelV4Prompt = [];
  for (const message of request.prompt) {
    if (message.role === "assistant") {
      const content = message.content.map((part) =>
        part.type === "tool-call" ? text(`\n[Called ${part.toolName} with ${JSON.stringify(part.input)}]`) : part,
      );
      prompt.push({ ...message, content });
    } else if (message.role === "tool") {
      const content = resultsIn(message).flatMap(({ toolName, output }) => [
        text(`[Result of ${toolName}]`),
        ...contentOf(output),
      ]);
      const last = prompt.at(-1);
      if (last?.role === "user") prompt[prompt.length - 1] = { ...last, content: [...last.content, ...content] };
      else prompt.push({ role: "user", content });
    } else if (message.role === "user") {
      // The outline of a long attachment brings along what fits of the file itself.
      const content = message.content.map((part) => {
        const instead = part.providerOptions?.saywhen?.withoutTools;
        return typeof instead === "string" ? text(instead) : part;
      });
      prompt.push({ ...message, content });
    } else prompt.push(message);
  }
  return { ...request, prompt, tools: [] };
}

export function withoutSystem(request: Outgoing): Outgoing {
  const [system, first, ...rest] = request.prompt;
  if (system?.role !== "system" || first?.role !== "user") return request;
  return { ...request, prompt: [{ ...first, content: [text(system.content), ...first.content] }, ...rest] };
}

export function withoutExtras(request: Outgoing): Outgoing {
  const prompt = request.prompt.map((message) => {
    if (message.role !== "assistant") return message;
    const parts = message.content.filter((part) => part.type !== "reasoning");
    return {
      ...message,
      content: parts.map((part) => (part.providerOptions ? { ...part, providerOptions: undefined } : part)),
    };
  });
  return { ...request, prompt };
}

/**
 * Drops what OpenAI, Anthropic and Google refuse in an assistant message: reasoning that nothing follows, and blank
 * text, unless it carries a signature.
 */
export function withoutLooseEnds(prompt: LanguageModelV4Prompt): LanguageModelV4Prompt {
  return prompt.map((message) => {
    if (message.role !== "assistant") return message;
    const parts = message.content.filter(
      (part) => part.type !== "text" || part.text.trim() !== "" || part.providerOptions?.google,
    );
    const content = parts.slice(0, parts.findLastIndex((part) => part.type !== "reasoning") + 1);
    return { ...message, content: content.length > 0 ? content : [text("…")] };
  });
}
