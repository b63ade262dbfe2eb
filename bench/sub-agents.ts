import { setTimeout as sleep } from "node:timers/promises";
import { call, count, type ModelServer, type Script } from "../tests/support/model-server.ts";
import { chatBody, post } from "./client.ts";
import type { Subject } from "./subjects.ts";

const TOKEN_GAP_MS = 20;

/** A run with `width` sub-agents at each of `depth` levels, and the scripts of those that stream for ever. */
function tree(model: ModelServer, depth: number, width: number): { top: Script; leaves: Script[] } {
  if (depth === 0) {
    const top = model.script(count(Number.POSITIVE_INFINITY, TOKEN_GAP_MS));
    return { top, leaves: [top] };
  }
  const children = Array.from({ length: width }, () => tree(model, depth - 1, width));
  const top = model.script(call(...children.map(({ top }): [string, object] => ["delegate", { task: top.tag }])));
  return { top, leaves: children.flatMap(({ leaves }) => leaves) };
}

/** From Stop until the last connection to the model has closed. Depth 0 is one run, and 2 has 12 sub-agents. */
export async function treeClosingMs({ url, model }: Subject, depth: number): Promise<number> {
  const { top, leaves } = tree(model, depth, 3);
  const exchange = post(url, chatBody(top.tag));
  const requests = await Promise.all(leaves.map((leaf) => leaf.arrived()));
  await sleep(TOKEN_GAP_MS * 5);
  const stopped = performance.now();
  await Promise.all([
    post(`${url}/${top.tag}/stop`, {}).ended,
    exchange.ended,
    ...requests.map(({ closed }) => closed),
  ]);
  return Math.max(...requests.map(({ closedAt }) => closedAt as number)) - stopped;
}
