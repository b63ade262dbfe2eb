// The tools that have a card of their own, by name. Any other call shows its tool's name, its input and its result.
import {
  Brain,
  Code,
  FilePen,
  FilePlus,
  Files,
  FileText,
  Globe,
  MessageCircleQuestion,
  Search,
  Table,
  Terminal,
  Users,
} from "lucide-react";
import { onDemand } from "@/lib/client/on-demand.ts";
import { gistOf } from "../call-values.tsx";
import { type CallView, textIn } from "./call-view.ts";

function queryTitle(_: unknown, done: boolean, output?: unknown): string {
  const rows = (output as { rowCount?: unknown } | null | undefined)?.rowCount;
  if (typeof rows !== "number") return done ? "Ran a query" : "Run a query";
  return `Ran a query, ${rows.toLocaleString("en")} ${rows === 1 ? "row" : "rows"}`;
}

const FILE_WRITE = {
  writesOneFile: true,
  body: onDemand(() => import("./file-write.tsx")),
  growing: onDemand(() => import("./growing-file.tsx")),
  unstarted: onDemand(() => import("./unwritten-file.tsx")),
} satisfies Partial<CallView>;

const SEARCH = { icon: <Search />, detail: gistOf, body: onDemand(() => import("./search-results.tsx")) };

const MEMORY_CHANGE = { icon: <Brain />, result: onDemand(() => import("@/components/memory/memory-change.tsx")) };

const VIEWS: Record<string, CallView> = {
  ask_user: { icon: <MessageCircleQuestion />, title: () => "A question for you" },
  delegate: { icon: <Users />, title: () => "Sub-agent", standsAlone: true, detail: ({ task }) => textIn(task) },
  run_javascript: { icon: <Code />, title: (_, done) => (done ? "Ran JavaScript" : "Run JavaScript"), detail: gistOf },
  run_sql: { icon: <Table />, title: queryTitle, detail: gistOf, result: onDemand(() => import("./query-result.tsx")) },
  shell: { icon: <Terminal />, title: (_, done) => (done ? "Ran a command" : "Run a command"), detail: gistOf },
  fetch_url: { icon: <Globe />, title: (_, done) => (done ? "Opened a page" : "Open a page"), detail: gistOf },
  web_search: { ...SEARCH, title: (_, done) => (done ? "Searched the web" : "Search the web") },
  search_files: { ...SEARCH, title: (_, done) => (done ? "Searched the files" : "Search the files") },
  remember: { ...MEMORY_CHANGE, title: (_, done) => (done ? "Remembered" : "Remember") },
  forget: {
    ...MEMORY_CHANGE,
    title: (_, done) => (done ? "Forgot" : "Forget"),
    approval: onDemand(() => import("@/components/memory/memory-to-forget.tsx")),
  },
  search_chats: {
    icon: <Brain />,
    title: (_, done) => `${done ? "Searched" : "Search"} your chats`,
    detail: gistOf,
    body: onDemand(() => import("@/components/memory/found-chats.tsx")),
  },
  list_files: { icon: <Files />, title: (_, done) => (done ? "Listed the files" : "List the files") },
  read_file: {
    icon: <FileText />,
    title: ({ name }) => `Read ${textIn(name, "a file")}`,
    several: (count) => `Read ${count} files`,
  },
  write_file: {
    icon: <FilePlus />,
    title: ({ name }, done) => `${done ? "Wrote" : "Write"} ${textIn(name, "a file")}`,
    several: (count) => `Wrote ${count} files`,
    ...FILE_WRITE,
  },
  edit_file: {
    icon: <FilePen />,
    title: ({ name }, done) => `${done ? "Edited" : "Edit"} ${textIn(name, "a file")}`,
    several: (count) => `Edited ${count} files`,
    ...FILE_WRITE,
  },
};

export const viewOf = (tool: string): CallView | undefined => (Object.hasOwn(VIEWS, tool) ? VIEWS[tool] : undefined);
