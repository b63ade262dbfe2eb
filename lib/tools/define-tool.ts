import type { JSONObject, JSONSchema7, JSONValue } from "@ai-sdk/provider";
import { z } from "zod";
import type { FileRef } from "../protocol/files.ts";
import { checkerOf, offeredSchema } from "./json-schema.ts";
import { isValidName } from "./names.ts";
import type { CallIdentity, RunnableTool, Tool, ToolContext } from "./tool.ts";

export type ToolDefinition<Input = JSONObject> = {
  name: string;
  description: string;
  /** A zod object, or the JSON Schema of an object. */
  input: z.ZodType<Input> | JSONSchema7;
  /** It changes nothing, so it may run beside its neighbours. */
  readOnly?: boolean;
  /** It changes nothing but the chat's files, so Undo does not name it among the calls that it cannot take back. */
  contained?: boolean;
  needsApproval?: boolean | ((input: Input, call: CallIdentity) => boolean | PromiseLike<boolean>);
  /** Returns text, or anything that JSON can hold. Files that it writes are shown on the call's card. */
  execute(input: Input, context: ToolContext): unknown;
};

type InputRules<Input> = Pick<Tool, "inputSchema" | "check"> & { parse(input: JSONObject): Input };

export function inputRules<Input>(input: z.ZodType<Input> | JSONSchema7): InputRules<Input> {
  if (!("safeParse" in input)) {
    return { inputSchema: offeredSchema(input), check: checkerOf(input), parse: (given) => given as Input };
  }
  const schema = z.toJSONSchema(input, { target: "draft-7", io: "input", unrepresentable: "any" });
  return {
    inputSchema: offeredSchema(schema as JSONSchema7),
    check(given) {
      const { error } = input.safeParse(given);
      return error && z.prettifyError(error);
    },
    parse: (given) => input.parse(given),
  };
}

/** What is stored is JSON, so the live result has to be what JSON makes of it. */
function asJson(value: unknown): JSONValue {
  return typeof value === "string" ? value : JSON.parse(JSON.stringify(value) ?? "null");
}

export function defineTool<Input = JSONObject>(definition: ToolDefinition<Input>): RunnableTool {
  const { name, description, readOnly = false, contained, needsApproval = false } = definition;
  if (!isValidName(name)) {
    throw new TypeError(`"${name}" cannot name a tool. Use up to 64 letters, digits, "_" and "-", a letter first.`);
  }
  const { parse, ...rules } = inputRules(definition.input);
  return {
    name,
    description,
    readOnly,
    contained,
    needsApproval:
      typeof needsApproval === "function" ? (input, call) => needsApproval(parse(input), call) : needsApproval,
    ...rules,
    async execute(input, context) {
      const files: FileRef[] = [];
      const output = await definition.execute(parse(input), {
        ...context,
        files: {
          ...context.files,
          async writeAll(writes) {
            const written = await context.files.writeAll(writes);
            files.push(...written);
            return written;
          },
          async write(fileName, content, options) {
            const file = await context.files.write(fileName, content, options);
            files.push(file);
            return file;
          },
        },
      });
      return { output: asJson(output), ...(files.length > 0 && { files }) };
    },
  };
}
