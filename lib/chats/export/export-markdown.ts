import { asText } from "../../log/call-result.ts";
import type { Run } from "../../log/run.ts";
import { sourcesIn } from "../../log/sources.ts";
import { allRuns } from "../../log/sub-agents.ts";
import { toAnswer, toMessages } from "../../log/transcript.ts";
import { citedAmong, referenceTo } from "../../protocol/citations.ts";
import type { ChatMessage } from "../../protocol/messages.ts";
import type { Receipt } from "../../protocol/receipt.ts";
import type { Source } from "../../protocol/sources.ts";
import { cleanText, excerpt } from "../../util/text.ts";
import { fenced, literal } from "../markdown-text.ts";
import { answerAsMarkdown, typedAsMarkdown } from "./contained-markdown.ts";

type Part = ChatMessage["parts"][number];

const LONGEST_RESULT = 4000;

const NOTES: Record<NonNullable<Receipt["reason"]> | "running" | "blocked", string> = {
  running: "This answer was still being written.",
  blocked: "This answer was waiting for you.",
  length: "This answer reached the model's length limit.",
  "step-limit": "This answer reached the step limit.",
  "cost-limit": "This answer reached its cost limit.",
  budget: "This answer stopped when the month's budget was spent.",
  user: "You stopped this answer.",
  disconnected: "This answer stopped when its page was closed.",
  timeout: "This answer ran out of time.",
  aborted: "A program cancelled this answer.",
  superseded: "A new message came while this answer was waiting.",
  shutdown: "This answer stopped when the server did.",
  shared: "This answer was shared before it was finished.",
  provider: "This answer failed.",
  lost: "This answer was cut off when the server was lost.",
};

const quoted = (text: string): string =>
  text
    .split(/\r\n?|\n/)
    .map((line) => `> ${line}`)
    .join("\n");

// Cleaned first: without a NUL between them, backticks could join to close the block.
const resultBlock = (text: string): string => fenced(cleanText(excerpt(text, LONGEST_RESULT)));

function callBlocks(call: Extract<Part, { type: "dynamic-tool" }>): string[] {
  const blocks = [`**Tool: ${literal(call.toolName)}**`, fenced(JSON.stringify(call.input, null, 2), "json")];
  if (call.state === "output-available") return [...blocks, resultBlock(asText(call.output))];
  if (call.state === "output-error") return [...blocks, resultBlock(call.errorText)];
  return call.state === "output-denied" ? [...blocks, "*You denied this call.*"] : blocks;
}

const typedBlocksOf = (part: Part): string[] =>
  part.type === "text" ? [typedAsMarkdown(cleanText(part.text))] : blocksOf(part);

function blocksOf(part: Part): string[] {
  switch (part.type) {
    case "text":
      return [answerAsMarkdown(cleanText(part.text))];
    case "reasoning":
      return [quoted(`**Reasoning**\n\n${answerAsMarkdown(cleanText(part.text).trim())}`)];
    case "file":
      return [`*Attached: ${literal(part.filename ?? "a file")}*`];
    case "steering-message":
      return [quoted(["**You added**", ...part.parts.flatMap(typedBlocksOf)].join("\n\n"))];
    case "dynamic-tool":
      return callBlocks(part);
    default:
      return [];
  }
}

function noteOn({ status, reason, error }: Receipt): string[] {
  const key = status === "running" || status === "blocked" ? status : reason;
  return key ? [`*${literal(`${NOTES[key]} ${error ?? ""}`.trim())}*`] : [];
}

function sourceBlocks(parts: Part[], known: Source[]): string[] {
  const cited = citedAmong(known, parts.map((part) => (part.type === "text" ? part.text : "")).join("\n"));
  const lines = cited.map((source) => `- ${literal(referenceTo(source))}`);
  return lines.length > 0 ? ["**Sources**", lines.join("\n")] : [];
}

/** In place of its call, whose result would only repeat its last words. */
function subAgentBlock(child: Run): string {
  const [task, { parts, metadata }] = toMessages(child);
  const answer = [...answerBlocks(child, parts), ...(metadata ? noteOn(metadata) : [])];
  return quoted(
    ["**Sub-agent's task**", ...task.parts.flatMap(typedBlocksOf), "**Its answer**", ...answer].join("\n\n"),
  );
}

function answerBlocks({ calls }: Run, parts: Part[]): string[] {
  return parts.flatMap((part) => {
    const child = part.type === "dynamic-tool" && calls.find(({ request }) => request.id === part.toolCallId)?.child;
    return child ? subAgentBlock(child) : blocksOf(part);
  });
}

/** The selected branch, for people to read. */
export function* exportMarkdown(title: string, branch: Run[]): Generator<string> {
  yield `# ${literal(title || "Untitled chat")}\n`;
  const known: Source[] = [];
  for (const run of branch) {
    known.push(...sourcesIn([run]));
    const [question, { parts, metadata }] = toMessages(run);
    const below = allRuns(run)
      .slice(1)
      .flatMap((child) => toAnswer(child).parts);
    const heading = metadata?.model ? `## Assistant (${literal(metadata.model)})` : "## Assistant";
    const answer = [
      heading,
      ...answerBlocks(run, parts),
      ...sourceBlocks([...parts, ...below], known),
      ...(metadata ? noteOn(metadata) : []),
    ];
    yield cleanText(`\n${["## You", ...question.parts.flatMap(typedBlocksOf), ...answer].join("\n\n")}\n`);
  }
}
