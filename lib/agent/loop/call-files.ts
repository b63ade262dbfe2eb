// The chat's files as a call sees them: those of its run's branch. A write counts once its event is committed.
import { currentFile, currentFiles, type FileHistory, foldFiles } from "../../log/files.ts";
import type { Call } from "../../log/run.ts";
import type { ChatFiles, FileChange, FileRef, FileWrite } from "../../protocol/files.ts";
import { changedLines } from "../../util/changed-lines.ts";
import { branchOf, type Job } from "./job.ts";

/** Larger texts are not compared, since that is done on the thread that serves everyone. */
const COMPARED_BYTES = 1_000_000;

const isComparable = ({ kind, size }: FileRef): boolean => kind === "text" && size <= COMPARED_BYTES;

export function filesOfCall(job: Job, call: Call): ChatFiles {
  const { runtime, chatId, userId, attempt } = job;
  const { signal } = attempt;
  const stored = runtime.files.ofChat(chatId, userId, signal);
  const history = async (): Promise<FileHistory> => foldFiles(await stored.shared(), branchOf(job));

  const named = async (name: string): Promise<FileRef | undefined> =>
    currentFile(await history(), name) ?? (await stored.ofProject(name))[0];

  async function list(options?: { own?: true }): Promise<FileRef[]> {
    const [own, ofProject] = await Promise.all([history(), options?.own ? [] : stored.ofProject()]);
    return [...currentFiles(own), ...ofProject.filter(({ name }) => !currentFile(own, name))];
  }

  /** A copy under that name would hide the project's file from this chat, and pass for a change to it. */
  async function checkIsNotProjects(before: FileHistory, name: string): Promise<void> {
    if (currentFile(before, name) || (await stored.ofProject(name)).length === 0) return;
    throw new Error(`“${name}” is a file of the project, which a chat cannot change. Write under another name.`);
  }

  async function textOf(file: FileRef | undefined): Promise<string> {
    const content = file && (await stored.read(file.id));
    return content?.kind === "text" ? content.text : "";
  }

  async function changeTo(file: FileRef, previous: FileRef | undefined): Promise<FileChange> {
    const compares = isComparable(file) && (!previous || isComparable(previous));
    const lines = compares && changedLines(await textOf(previous), await textOf(file));
    return { file, ...(previous && { previous }), ...(lines && { lines }) };
  }

  async function writeAll(writes: FileWrite[], isResult?: true): Promise<FileRef[]> {
    signal.throwIfAborted();
    const before = await history();
    if (!isResult) for (const { name } of writes) await checkIsNotProjects(before, name);
    const changes: FileChange[] = [];
    for (const write of writes) {
      const file = await stored.add(write);
      changes.push(await changeTo(file, currentFile(before, file.name)));
    }
    if (changes.length === 0) return [];
    // A call that was left behind must not touch an attempt that has let go of its run.
    const checkIsOpen = (): void => {
      if (call.end || attempt.isEnding) throw new Error("The call has ended, so nothing was written.");
    };
    checkIsOpen();
    await attempt.decide(() => {
      checkIsOpen();
      return [{ type: "files.written", id: call.request.id, changes, isResult }];
    });
    return changes.map(({ file }) => file);
  }

  return {
    list,
    async read(name) {
      const file = await named(name);
      return file && stored.read(file.id);
    },
    async bytes(name) {
      const file = await named(name);
      return file && stored.bytes(file.id);
    },
    write: async (name, content, options) => (await writeAll([{ name, content }], options?.isResult))[0] as FileRef,
    writeAll: (writes) => writeAll(writes),
  };
}
