// Makes the embedded database wait for the disk. PGlite passes Postgres's `fsync` to its file system, whose Node
// version has none, so without this a power cut could destroy the whole database.
import { fdatasyncSync, fstatSync, fsyncSync } from "node:fs";
import { dirname } from "node:path";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { syncFolder } from "./sync-folder.ts";

/** The part of Emscripten's Node file system that is used here. tests/faults/power-cut.test.ts fails if it changes. */
type NodeFileSystem = {
  stream_ops: { fsync?(stream: { nfd: number; node: unknown }): number };
  realPath(node: unknown): string;
  /** Turns Node's errors into the error numbers that Postgres expects. */
  tryFSOperation(operation: () => void): void;
};

const IN_THE_LOG = /[\\/]pg_wal[\\/][0-9A-F]{24}$/;

function sync(file: number, path: string): void {
  // Each commit waits for this one, and Postgres has synced the folder when it made the file.
  if (IN_THE_LOG.test(path)) fdatasyncSync(file);
  else if (fstatSync(file).isDirectory()) syncFolder(path);
  else {
    fsyncSync(file);
    // Postgres trusts that this keeps a new table's name too, which not every file system does.
    syncFolder(dirname(path));
  }
}

export class SyncedFiles extends NodeFS {
  override async init(...given: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...given);
    emscriptenOpts.preRun?.push(({ NODEFS }) => {
      const files = NODEFS as unknown as NodeFileSystem;
      files.stream_ops.fsync = ({ nfd, node }) => {
        files.tryFSOperation(() => sync(nfd, files.realPath(node)));
        return 0;
      };
    });
    return { emscriptenOpts };
  }
}
