import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";

type Row = { pid: number; parent: number; group: number; session?: number };

// /proc is in memory. Reading it in turn is quick, and cannot run out of file descriptors.
function statOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/stat`, "utf8");
  } catch {
    return "";
  }
}

// Small container images have /proc and no `ps`; macOS has it the other way round.
async function fromProc(): Promise<Row[]> {
  const stats = readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? statOf(name) : []));
  return stats.flatMap((stat) => {
    const [state, parent, group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!stat || state === "Z") return [];
    return { pid: Number.parseInt(stat, 10), parent: Number(parent), group: Number(group), session: Number(session) };
  });
}

async function fromPs(): Promise<Row[]> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="]);
  return [...stdout.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

/** Those of these process groups that still have members, and the groups that their descendants have moved to. */
export async function livingGroups(groups: number[]): Promise<number[]> {
  const rows = await (process.platform === "linux" ? fromProc() : fromPs()).catch(() => undefined);
  if (!rows) return groups;
  const members = new Set(rows.filter((row) => groups.some((id) => id === row.group || id === row.session)));
  for (const member of members) {
    for (const row of rows) if (row.parent === member.pid) members.add(row);
  }
  return [...new Set([...members].map((member) => member.group))];
}
