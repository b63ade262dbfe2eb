// Nothing here is disposed of: each script has a WebAssembly instance of its own, which is collected as a whole.
import type { MessagePort } from "node:worker_threads";
import releaseSync from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from "quickjs-emscripten-core";
import type { FileWrite } from "../../protocol/files.ts";
import { SANDBOX_CONSOLE } from "./sandbox-console.ts";
import { installFiles } from "./sandbox-files.ts";
import type { FileLine } from "./script-files.ts";

/** What the script prints is posted to `output` at once. */
export type Script = { code: string; megabytes: number; characters: number; output: MessagePort; files: FileLine };
export type ScriptOutcome = { result: string; writes: FileWrite[] } | { error: string };

/** QuickJS's JS_EVAL_FLAG_ASYNC: `await` works at the top, and the result is a promise of `{ value }`. */
const TOP_LEVEL_AWAIT = 1 << 7;
const PAGES_PER_MEGABYTE = 16;

export default async function runScript({
  code,
  megabytes,
  characters,
  output,
  files,
}: Script): Promise<ScriptOutcome> {
  // The size of the WebAssembly memory is a limit that holds for every kind of allocation.
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MEGABYTE,
    maximum: megabytes * PAGES_PER_MEGABYTE,
  });
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(releaseSync, { wasmMemory }));
  const runtime = quickJs.newRuntime({ maxStackSizeBytes: 2 ** 21 });
  const context = runtime.newContext();

  const cut = (text: string, room: number): string =>
    text.length > room ? `${text.slice(0, room).toWellFormed()}\n[Cut off after ${characters} characters.]\n` : text;

  let printed = 0;
  const print = context.newFunction("print", (handle) => {
    if (printed > characters) return;
    const text = context.getString(handle);
    output.postMessage(cut(text, characters - printed));
    printed += text.length;
  });
  const install = context.evalCode(SANDBOX_CONSOLE, "console.js").unwrap();
  const show = context.callFunction(install, context.undefined, print, context.newNumber(characters)).unwrap();
  const writes = installFiles(context, files);

  function shown(value: QuickJSHandle): string {
    const text = context.callFunction(show, context.undefined, value);
    return text.error ? "[A value that cannot be shown]" : cut(context.getString(text.value), characters);
  }

  const ranOut = `The script ran out of memory (${megabytes} MB).`;

  function failure(error: QuickJSHandle): ScriptOutcome {
    const text = shown(error);
    // With no memory left, QuickJS cannot even make its error.
    const isFull = wasmMemory.buffer.byteLength > megabytes * 2 ** 20 * 0.8 && /^(null$|\[A value|$)/.test(text);
    const outOfMemory = isFull || text.startsWith("InternalError: out of memory");
    return { error: outOfMemory ? ranOut : text };
  }

  function whenSettled(promise: QuickJSHandle, then: (value: QuickJSHandle) => ScriptOutcome): ScriptOutcome {
    const jobs = runtime.executePendingJobs();
    if (jobs.error) return failure(jobs.error);
    const state = context.getPromiseState(promise);
    if (state.type === "pending") return { error: "The script waits for a promise that nothing will settle." };
    return state.type === "rejected" ? failure(state.error) : then(state.value);
  }

  function run(source: string): ScriptOutcome {
    const started = context.evalCode(source, "script.js", TOP_LEVEL_AWAIT);
    if (started.error) return failure(started.error);
    return whenSettled(started.value, (completion) =>
      whenSettled(context.getProp(completion, "value"), (value) => ({ result: shown(value), writes: writes() })),
    );
  }

  // Models often write the body of a function.
  const syntax = context.evalCode(code, "script.js", TOP_LEVEL_AWAIT | (1 << 5) /* compile only */);
  const returns = syntax.error && shown(syntax.error).includes("return not in a function");
  try {
    return run(returns ? `(async () => {${code}\n})()` : code);
  } catch (error) {
    // Handing over a file for which there is no room breaks the whole instance.
    if (error instanceof WebAssembly.RuntimeError) return { error: ranOut };
    throw error;
  }
}
