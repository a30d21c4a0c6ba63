import fc from 'fast-check';
import { Enforcement, GpuQueueing, Nodes } from '../../src';
import { company, objectsOf, reportOnObjects } from '../commands/report/clusters';
import { find, team, wholePool } from '../support/declare';

const COMPANY = objectsOf(company());

function everyFeature() {
  const cluster = company();
  const tenant = team(cluster, 'lab', {
    extraNamespaces: ['lab-dev'],
    extraClusterRoles: ['ray'],
    allowedCapabilities: ['IPC_LOCK'],
  });
  wholePool(cluster, 'one', { nodes: Nodes.manifests(['one-1']) }).grant(tenant, { gpus: 2 });
  wholePool(cluster, 'two').grant(tenant, { gpus: 2 });
  team(cluster, 'external', { createNamespace: false });
  team(cluster, 'legacy', { adoption: { admission: Enforcement.WARN } });
  new GpuQueueing(cluster, 'queues');
  return objectsOf(cluster);
}

test('removing any object makes a gap that names it', () => {
  const objects = everyFeature();
  expect(reportOnObjects(objects).report.gaps).toEqual([]);
  for (const {
    kind,
    metadata: { name, namespace },
  } of objects.filter((object) => object.metadata.name !== 'gpu-tenancy-cluster')) {
    const removed = find(objects, kind, name);
    const { verdict, gaps } = reportOnObjects(objects.filter((object) => object !== removed)).report;
    expect(gaps).toContainEqual(
      expect.objectContaining({
        object: `${kind} ${namespace ? `${namespace}/` : ''}${name}`,
        problem: expect.stringMatching(/^is missing, so /),
      }),
    );
    expect(verdict.status).toBe('gaps');
  }
});

test('a field of any shape in any body still gives a report', () => {
  const junk = fc.constantFrom<unknown>(null, 7, 'constructor', [], [null], {}, [[]], true);
  fc.assert(
    fc.property(fc.nat(), fc.array(fc.nat(), { maxLength: 6 }), junk, (index, steps, value) => {
      const objects = JSON.parse(JSON.stringify(COMPANY));
      const editable = objects.filter(({ spec, subjects }: any) => spec || subjects);
      let holder = editable[index % editable.length];
      let key = holder.spec ? 'spec' : 'subjects';
      for (const step of steps) {
        const keys = typeof holder[key] === 'object' ? Object.keys(holder[key]) : [];
        [holder, key] = keys.length > 0 ? [holder[key], keys[step % keys.length]] : [holder, key];
      }
      holder[key] = value;
      expect(reportOnObjects(objects).render('html')).not.toMatch(/>[^<]*\[object Object/);
    }),
    { seed: 8, numRuns: 60 },
  );
});
