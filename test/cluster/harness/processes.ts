import { ChildProcess, spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

// Each script acts when its standard input closes, which happens however this process ends, even by SIGKILL.
const RUN_UNTIL_EOF = 'exec 3<&0; (read -r _ <&3; kill -9 $$) & exec "$@" 3<&-';
const REMOVE_AT_EOF = 'read -r _; rm -rf "$1" || { sleep 1; rm -rf "$1"; }';

export interface Started {
  child: ChildProcess;
  exited: Promise<unknown>;
}

/** Programs and their scratch folder, none of which outlives the tests. */
export class ProcessSet {
  public static async stopAll(): Promise<void> {
    await Promise.all([...ProcessSet.live].map((set) => set.stop()));
  }

  private static readonly live = new Set<ProcessSet>();

  public readonly folder = mkdtempSync(join(tmpdir(), 'control-plane-'));
  private readonly programs = new Map<string, Started>();
  private readonly cleaner = shell(REMOVE_AT_EOF, [this.folder], 'ignore');

  constructor() {
    ProcessSet.live.add(this);
  }

  public start(program: string, flags: Record<string, string | number | boolean>): void {
    this.run(basename(program), [program, ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`)]);
  }

  public run(name: string, command: string[]): void {
    const log = openSync(this.logOf(name), 'w');
    this.programs.set(name, shell(RUN_UNTIL_EOF, command, log));
    closeSync(log);
  }

  /** Throws, with the end of its log, if a program has exited. */
  public assertRunning(): void {
    if (!ProcessSet.live.has(this)) throw new Error('the control plane has been stopped');
    for (const [name, { child }] of this.programs) {
      const exit = child.exitCode ?? child.signalCode;
      if (exit !== null) {
        throw new Error(`${name} exited (${exit}):\n${readFileSync(this.logOf(name), 'utf8').slice(-2000)}`);
      }
    }
  }

  public async stop(): Promise<void> {
    ProcessSet.live.delete(this);
    await Promise.all([...this.programs.values()].map(end));
    await end(this.cleaner);
  }

  private logOf(name: string): string {
    return join(this.folder, `${name}.log`);
  }
}

/** Runs a script that cleans up when its standard input closes. */
export function shell(script: string, args: string[], output: number | 'ignore'): Started {
  // Detached, or Ctrl-C would end the script before it has cleaned up.
  const child = spawn('/bin/sh', ['-c', script, 'sh', ...args], {
    detached: true,
    // Go otherwise spends much of its time collecting garbage, and on handing memory back only to ask for it again.
    env: {
      PATH: process.env.PATH,
      GOGC: '800',
      GOMEMLIMIT: '2GiB',
      GODEBUG: 'madvdontneed=0',
      GOMAXPROCS: process.env.GOMAXPROCS,
    },
    stdio: ['pipe', output, output],
  });
  return { child, exited: new Promise((resolve) => child.once('exit', resolve)) };
}

export function end({ child, exited }: Started): Promise<unknown> {
  child.stdin?.destroy();
  return exited;
}
