import fc from 'fast-check';
import { NetworkPeer, Port } from '../../src';
import { parseManifests } from '../../src/kube/files';
import { conformanceOf } from '../../src/readings/conformance';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { copyOf, objections, threeTenants, throws, unanimous } from '../readings/conformance/presenters';
import { wholePool } from '../support/declare';

test('whichever field of whichever object changes, no presenter is silent where another objects', () => {
  const original = threeTenants(true, (cluster, search) => {
    wholePool(cluster, 'second').grant(search, { gpus: 1 });
    search.allowEgressTo(NetworkPeer.internet(), [Port.tcp(443)]);
  });
  // Policies are most of the objects, and are all judged alike.
  const targets = original.flatMap(({ kind, metadata }, index) =>
    kind.includes('AdmissionPolicy') && metadata.name !== 'gpu-tenancy-pods' ? [] : index,
  );
  const pathsIn = (value: any, path: string[]): string[][] =>
    Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, inner]) => [
      [...path, key],
      ...pathsIn(inner, [...path, key]),
    ]);
  const changes = [
    () => undefined,
    () => 'other',
    () => '1000',
    () => '0',
    (value: any) => (Array.isArray(value) ? [...value, {}] : value === true ? false : {}),
  ];
  const tally = { objected: 0, accepted: 0 };

  fc.assert(
    fc.property(fc.constantFrom(...targets), fc.nat(), fc.constantFrom(...changes), (index, pick, change) => {
      const objects = copyOf(original);
      const paths = pathsIn(objects[index], []).filter(
        (path) => !['apiVersion', 'kind', 'metadata', 'metadata,name'].includes(String(path)),
      );
      const path = paths[pick % paths.length];
      const holder = path.slice(0, -1).reduce((value, key) => value[key], objects[index]);
      const [key] = path.slice(-1);
      holder[key] = change(holder[key]);
      if (Array.isArray(holder) && holder[Number(key)] === undefined) {
        holder.splice(Number(key), 1);
      }

      // What the one reader of files refuses reaches no presenter.
      fc.pre(!throws(() => parseManifests(Buffer.from(JSON.stringify(objects[index])), 'changed')));
      const verdicts = objections(original, objects);
      // The audit also refuses a dump that no server could have written, and only a plan calls a missing grant
      // disruptive.
      const isLooser =
        verdicts.plan ||
        throws(() =>
          expect(
            conformanceOf(synthesizedFrom('changed', objects)).differences.filter(
              ({ effect }) => effect !== 'stricter',
            ),
          ).toEqual([]),
        );
      const context = `${objects[index].kind} ${objects[index].metadata.name} ${path.join('.')}`;
      expect({ context, ...verdicts }).toEqual(
        isLooser
          ? { context, ...unanimous(true) }
          : expect.objectContaining({ plan: false, assertions: verdicts.report }),
      );
      tally[isLooser ? 'objected' : 'accepted']++;
    }),
    { seed: 13, numRuns: Number(process.env.RUNS ?? 60) },
  );
  expect(Math.min(tally.objected, tally.accepted)).toBeGreaterThan(6);
});
