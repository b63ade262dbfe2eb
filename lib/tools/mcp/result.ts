import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { messageOf } from "../../protocol/errors.ts";
import type { FileRef } from "../../protocol/files.ts";
import type { ToolContext, ToolResult } from "../tool.ts";
import { isObject } from "./is-object.ts";
import { fileNameIn, keepFile, nameForType } from "./returned-files.ts";

function parsedOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Most servers send their structured result as text too, some of them wrapped as `{ result: … }`. */
function repeatsContent({ content, structuredContent }: CallToolResult): boolean {
  const texts = content.flatMap((block) => (block.type === "text" ? block.text : []));
  const values = texts.map(parsedOrText);
  const members = isObject(structuredContent) ? Object.values(structuredContent) : [];
  const forms = members.length === 1 ? [structuredContent, ...members] : [structuredContent];
  const said = content.length > 0 ? [...texts, ...values, texts, values, content] : [];
  return forms.some((form) => said.some((other) => isDeepStrictEqual(form, other)));
}

/** Text for the model. Images, and files of any kind, become files of the chat. */
export async function toToolResult(result: CallToolResult, context: ToolContext): Promise<ToolResult> {
  const files: FileRef[] = [];

  async function store(name: string, content: string | Uint8Array): Promise<string> {
    try {
      const file = await keepFile(context, name, content);
      files.push(file);
      return `[Saved as ${file.name}]`;
    } catch (error) {
      // The call itself has worked, and must not look as if it had failed.
      return `[The file ${name} was left out: ${messageOf(error)}]`;
    }
  }

  async function asText(block: ContentBlock): Promise<string> {
    switch (block.type) {
      case "text":
        return block.text;
      case "image":
      case "audio":
        return store(nameForType(block.type, block.mimeType), Buffer.from(block.data, "base64"));
      case "resource_link":
        return `[${block.name}](${block.uri}) ${block.description ?? ""}`.trim();
      case "resource": {
        const { resource } = block;
        const name = fileNameIn(resource.uri);
        if ("blob" in resource) {
          return store(name ?? nameForType("file", resource.mimeType), Buffer.from(resource.blob, "base64"));
        }
        const text = `${resource.uri}:\n${resource.text}`;
        return name ? `${await store(name, resource.text)}\n${text}` : text;
      }
    }
  }

  const texts: string[] = [];
  for (const block of result.content) texts.push(await asText(block));
  if (result.structuredContent !== undefined && !repeatsContent(result)) {
    texts.push(JSON.stringify(result.structuredContent));
  }
  const output = texts.join("\n");
  if (result.isError) throw new Error(output || "The tool failed and gave no reason.");
  return { output: output || "The tool returned nothing.", ...(files.length > 0 && { files }) };
}
