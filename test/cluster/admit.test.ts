import fc from 'fast-check';
import { randomObjects } from './fixtures/random-objects';
import { ControlPlane, ref, startControlPlane, VERSIONS } from './harness';
import { deploy, runtimeClass } from './support';
import { refusingRule } from '../../src/admission/probes';
import { rulesIn } from '../../src/admission/rules';
import { PROBE_PRIORITY_CLASS } from '../../src/admission/rules/priority-class';
import { Admission } from '../../src/inspect/admit';
import { TENANT_ADMIN } from '../../src/inspect/admit/requesters';
import { mapLimited } from '../../src/inspect/live/concurrency';
import { synthesizedFrom } from '../../src/inspect/synthesized';
import { groupBy } from '../../src/model/collections';
import { indexOf } from '../../src/model/holdings';
import { estate, ESTATES } from '../inspect/admit/estates';
import { adminOf } from '../support/declare';

const PER_CLUSTER = Number(process.env.RUNS ?? 220);
const isNewest = VERSIONS[VERSIONS.length - 1] >= '1.34';

const onNewest = isNewest ? test : test.skip;

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane({ mutation: isNewest });
});

const seen = new Set<string>();
let compared = 0;

onNewest.each(ESTATES.map((row, seed) => [...row, seed] as const))('with %s, admit and the server give the same verdict and rule', async (_, props, queueing, seed) => {
  const { objects } = await deploy(plane, estate(props, queueing));
  await plane.apply([runtimeClass('nvidia'), runtimeClass('gvisor'), { ...ref('PriorityClass', PROBE_PRIORITY_CLASS), value: 1000 }]);
  await plane.policiesSettled();
  const output = synthesizedFrom('test', objects);
  const admission = new Admission(output);

  const disagreements = await mapLimited(fc.sample(randomObjects(output.model), { seed, numRuns: PER_CLUSTER }), 4, async (object: any) => {
    const tenant = indexOf(output.model).tenantsByNamespace.get(object.metadata.namespace);
    const { ok, status, message } = await plane.try.create(object, { as: tenant && adminOf(tenant.name), dryRun: true });
    // Only what passes the server's validation meets a policy, and the quota comes after them all.
    if (status === 422 || /conflict: runtimeClass/.test(message)) {
      return [];
    }
    const server = ok || /exceeded quota/.test(message) ? 'admitted' : refusingRule(message) ?? message;
    const { refusals, undecided } = admission.admit(object, TENANT_ADMIN);
    // The server names the first refusal of whichever policy it runs first, after Pod Security.
    const firsts = [...groupBy(refusals, ({ policy }) => policy).values()].map(([first]) => first);
    const agrees = undecided.length === 0 && (server === 'admitted' ? firsts.length === 0 : firsts.some(({ rule, message: text }) => (
      rule === server && (rule === 'pod-security' || message.endsWith(text))
    )));
    compared++;
    seen.add(server);
    return agrees ? [] : [{ server: message, ours: firsts, undecided, object: JSON.stringify(object) }];
  });
  expect(disagreements.flat().slice(0, 3)).toEqual([]);
  await plane.reset();
});

onNewest('at least 1,000 objects were compared, and between them they met every rule on a new one', () => {
  const rules = (['pods', 'baseline', 'services', 'network-policies', 'unmanaged-pods'] as const).flatMap(rulesIn).map(({ id }) => id);
  expect([...seen].sort()).toEqual([...rules, 'admitted', 'pod-security'].sort());
  expect(compared).toBeGreaterThanOrEqual(1000);
});
