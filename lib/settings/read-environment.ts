import { statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import { readTextFile } from "../util/text-encoding.ts";
import type { Environment } from "./variables.ts";

function readEnvFile(file: string): Environment {
  // A Python virtual environment is often a folder of this name.
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return {};
  return parse(readTextFile(file));
}

/** The process's own variables win over `.env.local`, which wins over `.env`. */
export function readEnvironment(folder: string = process.cwd()): Environment {
  return { ...readEnvFile(join(folder, ".env")), ...readEnvFile(join(folder, ".env.local")), ...process.env };
}
