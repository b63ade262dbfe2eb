import { closeSync, fsyncSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";

function syncPath(path: string, flags: string): void {
  const file = openSync(path, flags);
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Keeps the names in a folder. Windows has no such call, and keeps them by itself. */
export function syncFolder(folder: string): void {
  if (process.platform !== "win32") syncPath(folder, "r");
}

export function syncTree(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) syncTree(join(folder, entry.name));
    else syncPath(join(folder, entry.name), "r+");
  }
  syncFolder(folder);
}
