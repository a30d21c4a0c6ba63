import { deployOnNodes } from './support';
import { readModel } from '../../src/releases/records';
import { leftovers, podResults, runPodsOn } from '../cluster/commands';
import { newCluster, synth, team, wholePool } from '../support/declare';

// With more tenants than are tried at once, the last one calls the first after that one's pods have gone.
const TENANTS = Number(process.env.KUBE_TEST_TENANTS ?? 13);

test(`on an open network none of ${TENANTS} tenants passes, however short the timeout`, async () => {
  const cluster = newCluster();
  wholePool(cluster);
  const names = Array.from({ length: TENANTS }, (_, index) => `team-${index + 10}`);
  names.forEach((name) => team(cluster, name, { allowInternalTraffic: false }));
  const { plane } = await deployOnNodes(cluster, [{ name: 'general', gpus: 0 }]);

  const results = await runPodsOn(plane, readModel(synth(cluster))!, names, { timeoutSeconds: 15 });
  const verdicts = names.map((name) => podResults(results, name).connect);
  // On a busy machine a pod can miss so short a timeout.
  expect(new Set(verdicts.filter((verdict) => !/^unknown: its pod is still Pending/.test(verdict)))).toEqual(
    new Set(['fail: the connection was made']),
  );
  expect(await leftovers(plane)).toEqual([]);
});
