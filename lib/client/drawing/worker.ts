// Draws off the page's thread, where an endless drawing can be ended. It answers each job once.
import { messageOf } from "../../protocol/errors.ts";
import { count, type DrawingJob, type Drawn, LIMITS } from "./job.ts";

/** `started`: the library has loaded, and the time limit begins. */
export type WorkerReply = Drawn | "started" | "not-loaded";

const LIBRARIES = {
  chart: async () => (await import("./chart.ts")).drawChart,
  diagram: async () => (await import("./diagram.ts")).drawDiagram,
};

const reply = (message: WorkerReply): void => postMessage(message);

addEventListener("message", async ({ data: job }: MessageEvent<DrawingJob>) => {
  const draw = await LIBRARIES[job.kind]().catch(() => undefined);
  if (!draw) return reply("not-loaded");
  reply("started");
  try {
    const picture = await draw(job);
    if (picture.svg.split(/<\w/).length > LIMITS.shapes || picture.svg.length > LIMITS.characters) {
      throw new Error(`It is too large: a drawing can have ${count(LIMITS.shapes)} shapes. Show fewer, or totals.`);
    }
    reply({ picture });
  } catch (error) {
    // Mermaid loads each kind of diagram when it meets one.
    const problem = messageOf(error).slice(0, 2000);
    reply(/failed to load/i.test(problem) ? "not-loaded" : { problem });
  }
});
