// Asks the person at the terminal what a blocked run is waiting for.
import { openSync } from "node:fs";
import { createInterface } from "node:readline";
import { ReadStream } from "node:tty";
import type { JSONSchema7, JSONValue } from "@ai-sdk/provider";
import type { Question, ReceiptCall } from "../protocol/receipt.ts";
import { spellOut } from "../protocol/unseen-characters.ts";
import { note } from "./display.ts";

/** Resolves to the line that was typed. At the end of the input that is the empty line, which declines. */
export type Ask = (prompt: string) => Promise<string>;

function keyboard(): NodeJS.ReadableStream | undefined {
  if (!process.stderr.isTTY) return undefined;
  if (process.stdin.isTTY) return process.stdin;
  try {
    return new ReadStream(openSync("/dev/tty", "r"));
  } catch {
    return undefined;
  }
}

/** `undefined`: there is nobody to ask. */
export function openTerminal(): Ask | undefined {
  const input = keyboard();
  if (!input) return undefined;
  // The terminal edits the line itself, so Ctrl-C stays a signal.
  const lines = createInterface({ input, terminal: false })[Symbol.asyncIterator]();
  return async (prompt) => {
    note(prompt, " ");
    return String((await lines.next()).value ?? "").trim();
  };
}

async function choose(ask: Ask, message: string, options: string[] = []): Promise<string> {
  const typed = await ask([message, ...options.map((option, index) => `  ${index + 1}. ${option}`), ">"].join("\n"));
  return options.includes(typed) ? typed : (options[Number(typed) - 1] ?? typed);
}

function fieldValue(typed: string, { type }: JSONSchema7): JSONValue {
  if (type === "boolean") return /^(y|yes|true)$/i.test(typed);
  if (type === "array") return typed.split(/\s*,\s*/);
  return (type === "number" || type === "integer") && Number.isFinite(Number(typed)) ? Number(typed) : typed;
}

async function answerTo({ message, options, schema }: Question, ask: Ask): Promise<JSONValue | undefined> {
  if (schema?.type !== "object") return (await choose(ask, message, options)) || undefined;
  if (!/^y/i.test(await ask(`${message}\nAnswer? [y/N]`))) return undefined;
  const form: Record<string, JSONValue> = {};
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    if (typeof field === "boolean") continue;
    const label = `${field.title ?? name}${field.type === "boolean" ? " [y/n]" : ""}${field.default === undefined ? "" : ` (Enter: ${field.default})`}`;
    const typed = await choose(ask, label, field.enum?.map(String));
    if (typed) form[name] = fieldValue(typed, field);
  }
  return form;
}

/** The parts of an assistant message that answer each pending hook, marked as the AI SDK's client marks them. */
export async function answerHooks(calls: ReceiptCall[], inputs: Map<string, unknown>, ask: Ask): Promise<object[]> {
  const parts: object[] = [];
  for (const { id, tool, hook, asking } of calls) {
    const part = { type: "dynamic-tool", toolCallId: id };
    if (hook?.kind === "approval") {
      const call = spellOut(
        asking
          ? `a sub-agent's ${asking.tool} ${JSON.stringify(asking.input)}`
          : `${tool} ${JSON.stringify(inputs.get(id))}`,
      );
      const why = hook.reason ? `${spellOut(hook.reason)}\n` : "";
      const typed = await ask(`${why}Allow ${call}? [y/N, or say why not]`);
      const approval = {
        id,
        approved: /^y(es)?$/i.test(typed),
        reason: /^(y|yes|n|no|)$/i.test(typed) ? undefined : typed,
      };
      parts.push({ ...part, state: "approval-responded", approval });
    } else if (hook) {
      const output = await answerTo(hook, ask);
      parts.push({ ...part, state: output === undefined ? "output-error" : "output-available", output });
    }
  }
  return parts;
}
