import { z } from "zod";
import { withDeadline } from "../../util/deadline.ts";
import { MATERIAL_RULE, material } from "../../util/material.ts";
import { excerpt } from "../../util/text.ts";
import { OverLimit, runInWorker } from "../../workers/pool.ts";
import { defineTool } from "../define-tool.ts";
import type { RunnableTool, ToolContext } from "../tool.ts";
import { offset, partOf } from "./parts.ts";

const LIMITS = { seconds: 30, megabytes: 5, redirects: 5 };
const PASSAGE_LENGTH = 500;

function parseUrl(given: string): URL {
  const text = given.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(text);
  const url = URL.parse(hasScheme ? text : `https://${text}`);
  if (!url) throw new Error(`"${given}" is not a web address.`);
  return url;
}

export function fetchUrl(allowedHosts: string[], { seconds, ...limits } = LIMITS, proxy?: string): RunnableTool {
  async function read(
    url: URL,
    everything: boolean | undefined,
    { userId, signal, cite }: ToolContext,
  ): Promise<string> {
    const { download } = await import("./download.ts");
    const deadline = { ms: seconds * 1000, message: `The page could not be read within ${seconds} s.` };
    const page = await withDeadline(signal, deadline, (limited) =>
      download(url, { allowedHosts, proxy, ...limits }, limited),
    );
    const reading = runInWorker<string>(
      "readable",
      { ...page, everything },
      { userId, signal, seconds, priority: "tool" },
    ).catch((error: unknown) => {
      throw error instanceof OverLimit ? new Error(`The page is too complex to read. ${error.message}`) : error;
    });
    if (page.status >= 400) {
      const said = excerpt(await reading.catch(() => ""), 2000);
      throw new Error(
        `${page.url} answered with HTTP ${page.status}.${said && `\n${material(said)}\n${MATERIAL_RULE}`}`,
      );
    }
    const notes = [
      page.url === url.href ? "" : `[Redirected to ${page.url}]\n`,
      page.cut ? `[Only the first ${limits.megabytes} MB were read.]\n` : "",
    ];
    const text = await reading;
    const title = /^# (.{1,200})$/m.exec(text.slice(0, PASSAGE_LENGTH))?.[1] ?? new URL(page.url).host;
    if (text) cite([{ url: page.url, title, passage: text.slice(0, PASSAGE_LENGTH).toWellFormed() }]);
    return notes.join("") + (text || "The page has no text. It may need JavaScript.");
  }

  const tool = defineTool({
    name: "fetch_url",
    description:
      "Fetch a public web page, text file, PDF or other document as readable text. A long one comes in parts.",
    input: z.object({
      url: z.string(),
      offset,
      everything: z.boolean().optional().describe("Also navigation, header, footer and hidden text"),
    }),
    readOnly: true,
    needsApproval: true,
    execute: async (input, context) =>
      partOf(await read(parseUrl(input.url), input.everything, context), input.offset, context.contextTokens),
  });
  return { ...tool, readsAddress: true };
}
