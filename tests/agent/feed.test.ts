import { expect, test } from "vitest";
import { Feed } from "../../lib/agent/streams/feed.ts";
import { toReceipt } from "../../lib/log/receipt.ts";
import { inChild } from "../../lib/log/sub-agents.ts";
import { done, ended, requested, runOf, STEP, STEP_END, started } from "../log/runs.ts";

const delegated = (id) => [started(id), ...inChild(id, [{ type: "run.started", message: { id, parts: [] } }])];

test("an ending that is told before it is stored has no time, nor have those of the sub-agents that it ends", () => {
  const run = runOf(
    "top",
    ...[STEP, STEP_END, requested("finished"), requested("working")],
    ...[...delegated("finished"), ...inChild("finished", [ended()]), done("finished")],
    ...[...delegated("working"), ...inChild("working", [STEP, STEP_END, requested("deep"), ...delegated("deep")])],
  );
  const feed = new Feed({ key: "key", parentKey: null, kind: "turn", owner: null, leaseExpired: false, run });
  feed.endUncommitted();
  const receipt = toReceipt(feed.run);
  const [finished, working] = receipt.calls.map(({ child }) => child);
  const all = [receipt, finished, working, working.calls[0].child];
  expect(all.map(({ status, endedAt }) => [status, endedAt])).toEqual([
    ["failed", undefined],
    ["completed", run.calls[0].child.end.at],
    ["failed", undefined],
    ["failed", undefined],
  ]);
});
