export const EXIT = { done: 0, failed: 1, usage: 2, blocked: 3, cancelled: 4, interrupted: 130 } as const;

/** Takes the arguments after the command's name, and resolves to the exit code. */
export type Command = (args: string[]) => Promise<number>;

/** The command line was wrong. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
