// What processes have used, from Linux's /proc.
import { readdirSync, readFileSync } from "node:fs";

const MS_PER_TICK = 10;

/** The fields of /proc/PID/stat after the program's name, which may hold spaces. None if it has ended. */
function statOf(pid: number | string): string[] {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, "utf8");
    return line.slice(line.lastIndexOf(")") + 2).split(" ");
  } catch {
    return [];
  }
}

/** Of these processes and their children, living or not. */
export function cpuMs(pids: number[]): number {
  let ticks = 0;
  for (const name of readdirSync("/proc").filter((entry) => /^\d+$/.test(entry))) {
    const stat = statOf(name);
    if (pids.includes(Number(name)) || pids.includes(Number(stat[1]))) {
      for (const field of stat.slice(11, 15)) ticks += Number(field);
    }
  }
  return ticks * MS_PER_TICK;
}

/** The function that it returns says how many cores each group, and the benchmark itself, has kept busy since. */
export function watchCores(groups: Record<string, number[]>): () => Record<string, number> {
  const [began, ownBefore] = [performance.now(), process.cpuUsage()];
  const before = Object.entries(groups).map(([name, pids]) => ({ name, pids, ms: cpuMs(pids) }));
  return () => {
    const elapsed = performance.now() - began;
    const { user, system } = process.cpuUsage(ownBefore);
    const cores = before.map(({ name, pids, ms }) => [`${name}Cores`, (cpuMs(pids) - ms) / elapsed]);
    return { ...Object.fromEntries(cores), benchCores: (user + system) / 1000 / elapsed };
  };
}

export function residentMb(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
