import pLimit from "p-limit";
import { unreachable } from "../http.ts";
import { cleanSvg } from "./clean-svg.ts";
import { type DrawingJob, type Drawn, LIMITS } from "./job.ts";
import type { WorkerReply } from "./worker.ts";

const oneAtATime = pLimit(1);
let worker: Worker | undefined;

/** An endless chart is waited for once, and not again at each width. */
const tooSlow = new Set<string>();
const TOO_SLOW = { problem: `It takes more than ${LIMITS.seconds} seconds to draw. Make it simpler.` };

function inWorker(job: DrawingJob): Promise<Drawn> {
  const key = job.source + Object.values(job.data).map(({ length }) => length);
  if (tooSlow.has(key)) return Promise.resolve(TOO_SLOW);
  worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const current = worker;
  let timer: ReturnType<typeof setTimeout>;
  function end(): void {
    current.terminate();
    worker = undefined;
  }
  return new Promise<Drawn>((resolve, reject) => {
    function fail(): void {
      end();
      reject(unreachable());
    }
    function giveUp(): void {
      end();
      tooSlow.add(key);
      resolve(TOO_SLOW);
    }
    current.onerror = fail;
    current.onmessage = ({ data }: MessageEvent<WorkerReply>) => {
      if (data === "started") timer = setTimeout(giveUp, LIMITS.seconds * 1000);
      else if (data === "not-loaded") fail();
      else resolve(data);
    };
    current.postMessage(job);
  }).finally(() => clearTimeout(timer));
}

/** Its SVG is fit to be put into the page. It rejects only if the code that draws could not be loaded. */
export async function draw(job: DrawingJob): Promise<Drawn> {
  const { picture, problem } = await oneAtATime(() => inWorker(job));
  return picture ? { picture: { ...picture, svg: cleanSvg(picture) } } : { problem };
}
