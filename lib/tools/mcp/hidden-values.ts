// An entry as the browser may see it for editing: each value that could be a secret is replaced by a numbered mark.
import { isObject } from "./is-object.ts";

type Hide = (value: string) => string;

const MARK = /\[hidden (\d+)\]/g;
const PLAIN_FIELDS = [
  "name",
  "type",
  "cwd",
  "envFile",
  "autoApprove",
  "alwaysAllow",
  "disabledTools",
  "disabled",
  "enabled",
];
const FLAG = /^(--[a-z][a-z-]*|-[a-z])$/i;
const SECRET_FLAG = /^-.*(key|token|secret|pass|auth|credential|header)/i;
const PATH = /^(~|\.{0,2}|[A-Za-z]:)[\\/][^=+?@]*$/;
const PACKAGE_OR_SCRIPT = /^[@\w./][@\w./-]*$/;

function hideAll(value: unknown, hide: Hide): unknown {
  if (Array.isArray(value)) return value.map((item) => hideAll(item, hide));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, hideAll(item, hide)]));
  return typeof value === "string" || typeof value === "number" ? hide(String(value)) : value;
}

/** Keys travel in an address's path and query too, so only its origin, and the usual endings, are shown. */
function hideInAddress(address: string, hide: Hide): string {
  const [, origin, rest = ""] = /^(https?:\/\/[^/?#@]*)([/?#].*)?$/s.exec(address) ?? [];
  if (!origin) return hide(address);
  return /^(\/(mcp|sse|events|api|v\d))*\/?$/.test(rest) ? address : origin + hide(rest);
}

/** Shows flags, paths, and the package or script that comes first. */
function hideInArguments(args: string[], hide: Hide): string[] {
  const first = args.findIndex((arg) => arg !== "-y" && arg !== "--yes");
  return args.map((arg, at) => {
    if (SECRET_FLAG.test(args[at - 1] ?? "") && FLAG.test(args[at - 1] ?? "")) return hide(arg);
    if (FLAG.test(arg) || PATH.test(arg) || (at === first && PACKAGE_OR_SCRIPT.test(arg))) return arg;
    const [, flag = "", value = arg] = /^(--[a-z-]+=)(.*)$/is.exec(arg) ?? [];
    return flag + hideInAddress(value, hide);
  });
}

function hideInField(field: string, value: unknown, hide: Hide): unknown {
  if (PLAIN_FIELDS.includes(field)) return value;
  if (field === "oauth" && isObject(value)) {
    const { scopes, ...rest } = value;
    return { ...(hideAll(rest, hide) as object), scopes };
  }
  if (field === "args" && Array.isArray(value)) return hideInArguments(value.map(String), hide);
  if (typeof value !== "string") return hideAll(value, hide);
  if (field !== "command") return /url$/i.test(field) ? hideInAddress(value, hide) : hide(value);
  // It may be a whole command line.
  const [program = "", ...args] = value.split(" ");
  return [program.includes("=") ? hide(program) : program, ...hideInArguments(args, hide)].join(" ");
}

/** `hidden[0]` is what `[hidden 1]` stands for. */
export function hideValues(entry: Record<string, unknown>): { shown: Record<string, unknown>; hidden: string[] } {
  const hidden: string[] = [];
  const hide: Hide = (value) =>
    /^(\$\{[\w:./-]+\})?$/.test(value) && !value.includes(":-") ? value : `[hidden ${hidden.push(value)}]`;
  const fields = Object.entries(entry).map(([field, value]) => [field, hideInField(field, value, hide)]);
  return { shown: Object.fromEntries(fields), hidden };
}

/** Puts the hidden values back wherever their marks still stand. */
export function restoreValues(edited: unknown, hidden: string[]): unknown {
  return JSON.parse(JSON.stringify(edited), (_key, value: unknown) =>
    typeof value === "string"
      ? value.replace(MARK, (mark, number) => {
          const kept = hidden[Number(number) - 1];
          if (kept === undefined) throw new Error(`${mark} stands for no saved value. Write the value itself.`);
          return kept;
        })
      : value,
  );
}
