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

export function residentMb(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
