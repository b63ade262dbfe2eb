// The log shows a chat's attachments, but not which files a script or a query opened: a project's, or a person's edit.
import type { Extension, Turn } from "../agent/extension.ts";
import type { Orm } from "../db/database.ts";
import { currentFile, type FileHistory, foldFiles, versionsOf } from "../log/files.ts";
import type { FileRef } from "../protocol/files.ts";
import type { RunnableTool } from "../tools/tool.ts";
import { markExposed } from "./exposure.ts";

const isModelsOwn = (history: FileHistory, file: FileRef | undefined): boolean =>
  !!file && versionsOf(history, file.name).some((version) => version.by === "model" && version.file?.id === file.id);

function watched(tool: RunnableTool, { chatId, earlier, run }: Turn, orm: Orm): RunnableTool {
  /** A file that is not in the branch's log is a project's, or older than the log's record of files. */
  async function notice(name: string, file?: FileRef): Promise<void> {
    const history = foldFiles([], run ? [...earlier, run] : earlier);
    if (!isModelsOwn(history, file ?? currentFile(history, name))) await markExposed(orm, chatId, "file");
  }
  const noticing =
    <Content>(open: (name: string) => Promise<Content | undefined>) =>
    async (name: string): Promise<Content | undefined> => {
      const content = await open(name);
      if (content) await notice(name);
      return content;
    };
  return {
    ...tool,
    async execute(input, context) {
      const { files } = context;
      const watchedFiles = { ...files, read: noticing(files.read), bytes: noticing(files.bytes) };
      const result = await tool.execute(input, { ...context, files: watchedFiles });
      // An image reaches the model as one of the result's files, without being read.
      for (const file of result.files ?? []) await notice(file.name, file);
      return result;
    },
  };
}

/** Marks the chat as exposed before a call's result can show the model a file that it did not write. */
export const watchFiles = (orm: Orm): Extension => ({
  beforeStep: (turn, offer) => ({
    ...offer,
    tools: offer.tools.map((tool) => ("execute" in tool ? watched(tool, turn, orm) : tool)),
  }),
});
