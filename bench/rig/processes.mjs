// CPU time and memory, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;
const SERVERS = { postgres: 'postgres', 'nats-server': 'nats', 'redis-server': 'redis' };

function readProcess(pid) {
  try {
    const [, command, rest] = /\((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, 'latin1'));
    const fields = rest.split(' ').map(Number);
    // Its own user and system time, and that of the children that it has waited for.
    const ticks = fields.slice(11, 15).reduce((sum, each) => sum + each);
    return [{ pid: Number(pid), command, parent: fields[1], ticks, hasEnded: rest[0] === 'Z' }];
  } catch {
    return []; // It ended while we looked.
  }
}

function readProcesses() {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(readProcess);
}

export const isRunning = (pid) => readProcess(pid).some(({ hasEnded }) => !hasEnded);

export const childrenOf = (pid) =>
  readProcesses()
    .filter(({ parent }) => parent === pid)
    .map((each) => each.pid);

/** Of the server with this name that a process has started. */
export const serverPid = (parent, name) =>
  readProcesses().find((each) => each.parent === parent && SERVERS[each.command] === name)?.pid;

/** CPU seconds so far for `{ name: pid }`. A server among the descendants gets its own name. */
export function cpuSeconds(roots) {
  const all = readProcesses();
  const seconds = {};
  const add = (each, inherited) => {
    const name = SERVERS[each.command] ?? inherited;
    seconds[name] = (seconds[name] ?? 0) + each.ticks / TICKS_PER_SECOND;
    for (const child of all) if (child.parent === each.pid) add(child, name);
  };
  for (const [name, pid] of Object.entries(roots)) {
    for (const root of all) if (root.pid === pid) add(root, name);
  }
  return seconds;
}

/** Starts a stopwatch whose reading is the CPU seconds of each process, this one being `load`. */
export function watchCpu(roots) {
  const before = cpuSeconds(roots);
  const own = process.cpuUsage();
  return () => {
    const { user, system } = process.cpuUsage(own);
    const spent = Object.entries(cpuSeconds(roots)).map(([name, total]) => [
      name,
      total - (before[name] ?? 0),
    ]);
    return { ...Object.fromEntries(spent), load: (user + system) / 1e6 };
  };
}

/** The most that it has had resident. Undefined once it has ended. */
export function peakMegabytes(pid) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'latin1'))[1]) / 1024;
  } catch {
    return undefined;
  }
}

export function residentMegabytes(pid) {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'latin1'))[1]) / 1024;
}
