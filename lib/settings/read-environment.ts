import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import type { Environment } from "./variables.ts";

function readEnvFile(file: string): Environment {
  // A Python virtual environment is often a folder of this name.
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return {};
  const bytes = readFileSync(file);
  // Windows PowerShell's `>` writes UTF-16. The decoder drops the byte order mark.
  const wide = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return parse(new TextDecoder(wide ?? (isUtf8(bytes) ? "utf-8" : "latin1")).decode(bytes));
}

/** The process's own variables win over `.env.local`, which wins over `.env`. */
export function readEnvironment(folder: string = process.cwd()): Environment {
  return { ...readEnvFile(join(folder, ".env")), ...readEnvFile(join(folder, ".env.local")), ...process.env };
}
