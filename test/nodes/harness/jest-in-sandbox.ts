// Runs jest in namespaces and a cgroup of its own. Control planes and nodes are made inside them, and end with them.
import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { nodePackages, VERSION } from './packages';
import { end, shell } from '../../cluster/harness/processes';
import { binariesFor } from '../../cluster/harness/settings';

const TOOLS = ['apt-get', 'dash', 'dpkg', 'findmnt', 'ip', 'micromamba', 'nft', 'nsenter', 'tar', 'unshare'];

// Standard input closes however this process ends, even by SIGKILL. Mounts and networks go with their last process.
const REMOVE_CGROUP_AT_EOF = `read -r _
for _ in $(seq 300); do
  echo 1 > "$1/cgroup.kill"
  find "$1" -depth -type d -delete && exit
  sleep 0.1
done`;

function refuse(problem: string): never {
  process.stderr.write(
    `test:nodes ${problem}. It needs Debian, root, a cgroup2 mount, and these on PATH: ${TOOLS.join(', ')}. ` +
      'npm test needs none of that.\n',
  );
  process.exit(2);
}

function ownCgroup(): string {
  const mount = spawnSync('findmnt', ['--noheadings', '--first-only', '--types=cgroup2', '--output=TARGET'], {
    encoding: 'utf8',
  }).stdout.trim();
  const path = /^0::(.*)$/m.exec(readFileSync('/proc/self/cgroup', 'utf8'))?.[1];
  return mount && path ? join(mount, path) : refuse('found no cgroup2 mount');
}

async function main(): Promise<void> {
  if (process.getuid?.() !== 0) refuse('is not running as root');
  const missing = TOOLS.filter((tool) => spawnSync('/bin/sh', ['-c', 'command -v "$1"', 'sh', tool]).status !== 0);
  if (missing.length > 0) refuse(`cannot find ${missing.join(', ')}`);
  const cgroup = join(ownCgroup(), `gpu-tenancy-nodes-${randomUUID()}`);

  const cleaner = shell(REMOVE_CGROUP_AT_EOF, [cgroup], 'ignore');
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void end(cleaner));
  try {
    // The sandbox has no way out, so everything is installed first.
    binariesFor(VERSION);
    nodePackages();
    mkdirSync(cgroup);
    const command = [
      join(__dirname, 'sandbox.sh'),
      cgroup,
      process.execPath,
      require.resolve('jest/bin/jest'),
      ...process.argv.slice(2),
    ];
    const [code] = await once(
      spawn('bash', command, { stdio: 'inherit', env: { ...process.env, KUBECONFIG: devNull } }),
      'exit',
    );
    process.exitCode = code ?? 130;
  } finally {
    await end(cleaner);
  }
}

void main();
