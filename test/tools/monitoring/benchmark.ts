// How long a real Prometheus takes to evaluate the rules of a fleet. The argument is the number of tenants.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { samplesOf } from './series';
import { World } from './world';
import { GpuMonitoring, Nodes } from '../../../src';
import { newCluster, team, wholePool } from '../../support/declare';

const ROUNDS = 4;

function fleet(tenants: number) {
  const cluster = newCluster();
  const monitoring = new GpuMonitoring(cluster, 'monitoring');
  const pools = Array.from({ length: Math.ceil(tenants / 10) }, (_, index) =>
    wholePool(cluster, `p${index}`, { gpusPerNode: 8, nodes: Nodes.provisioned(5) }),
  );
  const names = Array.from({ length: tenants }, (_, index) => `t${index}`);
  names.forEach((name, index) => pools[Math.floor(index / 10)].grant(team(cluster, name), { gpus: 4 }));
  const objects = cluster.toJson();
  const world = new World(cluster, objects);
  names.forEach((name, index) =>
    [0, 1, 2].forEach((pod) =>
      world.run(name, `p${Math.floor(index / 10)}-${1 + (index % 5)}`, (index % 10 < 5 ? 0 : 4) + pod),
    ),
  );
  const sizes = objects.filter(({ kind }) => kind === 'PrometheusRule').map((object) => JSON.stringify(object).length);
  console.log(`${sizes.length} PrometheusRules, the largest ${Math.ceil(Math.max(...sizes) / 1024)} KiB`);
  return { rules: monitoring.prometheusRules, samples: samplesOf(world) };
}

async function listen(body: string) {
  const server = createServer((_, response) =>
    response.setHeader('Content-Type', 'text/plain; version=0.0.4').end(body),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, address: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function report(address: string) {
  const get = async (path: string) => ((await (await fetch(`http://${address}/api/v1/${path}`)).json()) as any).data;
  const { groups } = await get('rules');
  const seconds = (some: any[]) => some.reduce((total, { evaluationTime }) => total + evaluationTime, 0).toFixed(2);
  const rules = groups.flatMap((group: any) => group.rules);
  console.log(
    `declaration ${seconds(groups.filter(({ name }: any) => name !== 'gpu-tenancy'))} s, ` +
      `alerts and derived series ${seconds(groups.filter(({ name }: any) => name === 'gpu-tenancy'))} s, ` +
      `${rules.filter(({ health }: any) => health !== 'ok').length} of ${rules.length} rules not ok, ${(await get('alerts')).alerts.length} alerts`,
  );
}

async function main() {
  const { rules, samples } = fleet(Number(process.argv[2] ?? 1000));
  console.log(`${samples.length} scraped series`);
  const target = await listen(samples.map((sample) => `${sample.join(' ')}\n`).join(''));
  const spare = await listen('');
  spare.server.close();
  const cwd = mkdtempSync(join(tmpdir(), 'prometheus-'));
  const job = {
    job_name: 'fleet',
    honor_labels: true,
    scrape_interval: '30s',
    static_configs: [{ targets: [target.address] }],
  };
  writeFileSync(join(cwd, 'rules.yaml'), JSON.stringify(rules));
  writeFileSync(join(cwd, 'prometheus.yaml'), JSON.stringify({ rule_files: ['rules.yaml'], scrape_configs: [job] }));
  const prometheus = spawn(
    'prometheus',
    ['--config.file=prometheus.yaml', '--storage.tsdb.path=data', `--web.listen-address=${spare.address}`],
    { cwd, stdio: 'ignore' },
  );
  const exited = once(prometheus, 'exit');
  try {
    // Every group must have run once before the alerts have anything to read.
    await sleep(70_000);
    for (let round = 0; round < ROUNDS; round++) {
      await sleep(60_000);
      await report(spare.address);
    }
  } finally {
    prometheus.kill();
    await exited;
    target.server.close();
    rmSync(cwd, { recursive: true });
  }
}

void main();
