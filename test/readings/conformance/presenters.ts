// One changed output, put through the four presenters of conformance as users meet them.
import { mkdtempSync, rmSync, writeFileSync } from 'fs';
import { tmpdir } from 'os';
import { dirname, join } from 'path';
import { GpuCluster, GpuModel, GpuTenant, IsolatedGpuTenant, Nodes, TenancyAssertions } from '../../../src';
import { planOf } from '../../../src/commands/plan';
import { reportOn } from '../../../src/commands/report';
import { nodeLabels, nodeTaints } from '../../../src/model/membership';
import { synthesizedFrom } from '../../../src/releases/synthesized';
import { node } from '../../commands/audit/fixtures';
import { auditDump } from '../../support/audit';
import { newCluster, synth, team, wholePool } from '../../support/declare';

export const copyOf = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** `fraud` has nodes of its own, and `search` and `ads` share a pool of whole GPUs. */
export function threeTenants(withFraud = true, more: (cluster: GpuCluster, search: GpuTenant) => unknown = () => {}) {
  const cluster = newCluster();
  if (withFraud) {
    new IsolatedGpuTenant(cluster, 'fraud', {
      adminGroups: ['fraud'],
      gpu: GpuModel.L4,
      gpusPerNode: 4,
      nodes: Nodes.named(['fraud-1']),
    });
  }
  const pool = wholePool(cluster);
  const [search] = ['search', 'ads'].map((name) => {
    const tenant = team(cluster, name, { viewerGroups: ['auditors'], quota: { cpu: 8 } });
    pool.grant(tenant, { gpus: 2 });
    return tenant;
  });
  more(cluster, search);
  return copyOf(synth(cluster));
}

const FILE = join(mkdtempSync(join(tmpdir(), 'gpu-tenancy-presenters-')), 'objects.json');
afterAll(() => rmSync(dirname(FILE), { recursive: true }));

export function assertionsOn(objects: unknown[]) {
  writeFileSync(FILE, JSON.stringify(objects));
  return TenancyAssertions.fromManifests(FILE);
}

export function throws(assertion: () => unknown) {
  try {
    assertion();
    return false;
  } catch {
    return true;
  }
}

/** A cluster that has been given these objects, and whose nodes are as the declaration says. */
function auditOf(declared: any[], live: any[]) {
  const against = synthesizedFrom('dist', declared);
  const { settings, pools } = against.model;
  const nodes = pools.map((pool) =>
    node(`${pool.name}-1`, { 'nvidia.com/gpu': 4 }, nodeLabels(settings, pool), nodeTaints(settings, pool)),
  );
  const outcome = auditDump([...copyOf(live.filter(({ kind }) => kind !== 'Node')), ...nodes], {
    against,
    none: ['Pod', 'DaemonSet'],
  });
  return outcome.findings.filter(({ id, level }) => /^(object|policy)-/.test(id) && level !== 'note');
}

/** Whether each presenter objects to `changed`. One that refuses its input objects too. */
export function objections(original: any[], changed: any[]) {
  const output = () => synthesizedFrom('changed', copyOf(changed));
  const objects = (verdict: () => boolean) => throws(() => expect(verdict()).toBe(false));
  return {
    'report': objects(() => reportOn(output()).report.gaps.length > 0),
    'plan': objects(() =>
      planOf(synthesizedFrom('original', original), output()).changes.some(({ impact }) => impact === 'weakening'),
    ),
    'audit of a change by hand': objects(() => auditOf(original, changed).length > 0),
    'audit of an applied patch': objects(() => auditOf(changed, changed).length > 0),
    'assertions': throws(() => assertionsOn(changed).holdsDeclaration()),
  };
}

export const unanimous = (verdict: boolean) => ({
  'report': verdict,
  'plan': verdict,
  'audit of a change by hand': verdict,
  'audit of an applied patch': verdict,
  'assertions': verdict,
});
