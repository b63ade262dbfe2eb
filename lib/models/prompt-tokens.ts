import type { LanguageModelV4Prompt } from "@ai-sdk/provider";
import { estimateTokens, IMAGE_TOKENS } from "../util/tokens.ts";
import type { StepRequest } from "./model.ts";

type Part = Exclude<LanguageModelV4Prompt[number]["content"], string>[number];

function tokensOfPart(part: Part): number {
  if (part.type === "text" || part.type === "reasoning") return estimateTokens(part.text);
  if (part.type === "file") return IMAGE_TOKENS;
  const withoutImages = (key: string, value: { type?: string } | null): unknown =>
    key === "data" && value?.type === "data" ? "    ".repeat(IMAGE_TOKENS) : value;
  return estimateTokens(JSON.stringify(part, withoutImages));
}

export function tokensIn(prompt: LanguageModelV4Prompt): number {
  let tokens = 0;
  for (const { content } of prompt) {
    if (typeof content === "string") tokens += estimateTokens(content);
    else for (const part of content) tokens += tokensOfPart(part);
  }
  return tokens;
}

export const tokensInRequest = ({ prompt, tools }: Pick<StepRequest, "prompt" | "tools">): number =>
  tokensIn(prompt) + estimateTokens(JSON.stringify(tools));
