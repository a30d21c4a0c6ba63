// A real Prometheus on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { waitFor } from '../../cluster/harness/wait';

export interface Running {
  readonly url: string;
  readonly stop: () => Promise<void>;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** @param history lines of OpenMetrics to backfill */
export async function startPrometheus({ config = {}, rules = {}, history = [] as string[] }): Promise<Running> {
  const cwd = mkdtempSync(join(tmpdir(), 'prometheus-'));
  writeFileSync(join(cwd, 'prometheus.yaml'), JSON.stringify({ ...config, rule_files: ['rules.yaml'] }));
  writeFileSync(join(cwd, 'rules.yaml'), JSON.stringify(rules));
  if (history.length > 0) {
    writeFileSync(join(cwd, 'history'), `${history.join('\n')}\n# EOF\n`);
    const backfill = ['tsdb', 'create-blocks-from', '--max-block-duration=2000h', 'openmetrics', 'history', 'data'];
    execFileSync('promtool', backfill, { cwd, stdio: 'pipe' });
  }
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    '--config.file=prometheus.yaml',
    '--storage.tsdb.path=data',
    '--storage.tsdb.retention.time=100y',
    `--web.listen-address=${address}`,
  ];
  const child = spawn('prometheus', flags, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  await waitFor('Prometheus to be ready', () => {
    if (child.exitCode !== null) throw new Error(log);
    return log.includes('Server is ready');
  });
  const stop = async () => {
    child.kill('SIGKILL');
    await closed;
    rmSync(cwd, { recursive: true });
  };
  return { url: `http://${address}`, stop };
}
