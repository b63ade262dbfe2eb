import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { messageOf } from "../../protocol/errors.ts";
import type { FileRef } from "../../protocol/files.ts";
import type { ToolContext, ToolResult } from "../tool.ts";

/** Text for the model, with images and other binary content stored as files of the chat. */
export async function toToolResult(result: CallToolResult, context: ToolContext): Promise<ToolResult> {
  const files: FileRef[] = [];

  async function store(base64: string, mediaType = "application/octet-stream"): Promise<string> {
    const [kind, extension = "bin"] = mediaType.toLowerCase().match(/[a-z0-9]+/g) ?? [];
    const name = `${kind === "image" ? "image" : "file"}-${context.callId.slice(-6)}-${files.length + 1}.${extension}`;
    try {
      const file = await context.files.write(name, Buffer.from(base64, "base64"));
      files.push(file);
      return `[Saved as ${file.name}]`;
    } catch (error) {
      // The call itself has worked, and must not look as if it had failed.
      return `[Content of type ${mediaType} was left out: ${messageOf(error)}]`;
    }
  }

  async function asText(block: ContentBlock): Promise<string> {
    switch (block.type) {
      case "text":
        return block.text;
      case "image":
        return store(block.data, block.mimeType);
      case "audio":
        return `[Audio of type ${block.mimeType} was left out.]`;
      case "resource_link":
        return `[${block.name}](${block.uri}) ${block.description ?? ""}`.trim();
      case "resource":
        if ("text" in block.resource) return `${block.resource.uri}:\n${block.resource.text}`;
        return store(block.resource.blob, block.resource.mimeType);
    }
  }

  const texts: string[] = [];
  for (const block of result.content) texts.push(await asText(block));
  if (result.structuredContent !== undefined && !result.content.some((block) => block.type === "text")) {
    texts.push(JSON.stringify(result.structuredContent));
  }
  const output = texts.join("\n");
  if (result.isError) throw new Error(output || "The tool failed and gave no reason.");
  return { output: output || "The tool returned nothing.", ...(files.length > 0 && { files }) };
}
