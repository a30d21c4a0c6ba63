import fc from 'fast-check';
import { randomObjects, workloadOf } from './fixtures/random-objects';
import { ControlPlane, ref, sharedControlPlane } from './harness';
import { deploy, runtimeClass } from './support';
import { refusingRule } from '../../src/admission/probes';
import { rulesIn } from '../../src/admission/rules';
import { PROBE_PRIORITY_CLASS } from '../../src/admission/rules/priority-class';
import { indexOf } from '../../src/model/holdings';
import { routesOf } from '../../src/model/placement';
import { Synthesized, synthesizedFrom } from '../../src/releases/synthesized';
import { groupBy } from '../../src/util/collections';
import { mapLimited } from '../../src/util/concurrency';
import { Admission } from '../../src/workloads/admit';
import { podController, TENANT_ADMIN } from '../../src/workloads/admit/requesters';
import { admitPodOf } from '../../src/workloads/admit/workload-pod';
import { checked, distinct, ourRules, warningAgrees } from '../commands/check/agreement';
import { adminOf } from '../support/declare';
import { estate, ESTATES } from '../workloads/admit/estates';

const PER_CLUSTER = Number(process.env.RUNS ?? 220);

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
});
afterEach(() => plane.reset());

const seen = new Set<string>();
let compared = 0;
let templates = 0;

/** About half of them, unless RUNS is set. */
const isAlsoTemplate = (pod: object) => process.env.RUNS !== undefined || JSON.stringify(pod).length % 8 < 4;

const verdictOf = ({ ok, message }: { ok: boolean; message: string }) =>
  ok || /exceeded quota/.test(message) ? 'admitted' : (refusingRule(message) ?? message);

/**
 * The server's verdict on a pod, beside its warnings for a workload with that template and what `check` finds in it.
 */
async function templateDisagreements(output: Synthesized, admission: Admission, pod: any, asWritten: string) {
  const { namespace } = pod.metadata;
  const tenant = indexOf(output.model).tenantsByNamespace.get(namespace)!;
  // A DaemonSet's controller changes its pods, so stock-workloads.test.ts has it make them.
  const workload = workloadOf(['Deployment', 'StatefulSet', 'Job', 'CronJob'][JSON.stringify(pod).length % 4], pod);
  const sent = await plane.try.create(workload, { as: adminOf(tenant.name), dryRun: true });
  const warning = distinct(
    sent.warnings.filter((text) => /gpu-tenancy-templates|PodSecurity/.test(text)).map(refusingRule),
  );
  const check = checked(output, workload);
  if (!sent.ok) {
    // A Job that forges Kueue's mark is itself refused.
    return sent.status === 422 || check.includes(verdictOf(sent)) ? [] : [{ sent: sent.message, check }];
  }

  let server = asWritten;
  if (output.model.settings.queueing) {
    // Kueue does not run here, so the server judges the pod as Kueue would release it.
    const { object } = admitPodOf(admission, workload, pod, routesOf(output.model, tenant, namespace));
    const { username: user, groups } = podController(
      object.metadata.labels?.['kueue.x-k8s.io/queue-name'] ? 'job' : 'replicaset',
    );
    server = verdictOf(await plane.try.create(object, { as: { user, groups: [...groups] }, dryRun: true }));
  }
  templates++;
  const agrees =
    warningAgrees(ourRules(warning as string[]), ourRules(check), pod) &&
    warning.includes('pod-security') === check.includes('pod-security') &&
    (server === 'admitted' ? warning.length + ourRules(check).length === 0 : check.includes(server));
  return agrees ? [] : [{ server, warning, check, workload: JSON.stringify(workload) }];
}

test.each(ESTATES.map((row, seed) => [...row, seed] as const))(
  'with %s, admit, check, the warning and the server give the same verdict and rule',
  async (_, props, queueing, seed) => {
    const { objects } = await deploy(plane, estate(props, queueing));
    await plane.apply([
      runtimeClass('nvidia'),
      runtimeClass('gvisor'),
      { ...ref('PriorityClass', PROBE_PRIORITY_CLASS), value: 1000 },
    ]);
    await plane.policiesSettled();
    const output = synthesizedFrom('test', objects);
    const admission = new Admission(output);

    const disagreements = await mapLimited(
      fc.sample(randomObjects(output.model), { seed, numRuns: PER_CLUSTER }),
      4,
      async (object: any) => {
        const tenant = indexOf(output.model).tenantsByNamespace.get(object.metadata.namespace);
        const { ok, status, message } = await plane.try.create(object, {
          as: tenant && adminOf(tenant.name),
          dryRun: true,
        });
        // Only what passes the server's validation meets a policy, and the quota comes after them all.
        if (status === 422 || /conflict: runtimeClass/.test(message)) {
          return [];
        }
        const server = verdictOf({ ok, message });
        const { refusals, undecided } = admission.admit(object, TENANT_ADMIN);
        // The server names the first refusal of whichever policy it runs first, after Pod Security.
        const firsts = [...groupBy(refusals, ({ policy }) => policy).values()].map(([first]) => first);
        const agrees =
          undecided.length === 0 &&
          (server === 'admitted'
            ? firsts.length === 0
            : firsts.some(
                ({ rule, message: text }) => rule === server && (rule === 'pod-security' || message.endsWith(text)),
              ));
        compared++;
        // Where several policies refuse, which one the server names changes from run to run.
        [server, ...firsts.map(({ rule }) => rule)].forEach((rule) => seen.add(rule));
        return [
          ...(agrees ? [] : [{ server: message, ours: firsts, undecided, object: JSON.stringify(object) }]),
          ...(tenant && object.kind === 'Pod' && isAlsoTemplate(object)
            ? await templateDisagreements(output, admission, object, server)
            : []),
        ];
      },
    );
    expect(disagreements.flat().slice(0, 3)).toEqual([]);
  },
);

test('at least 1,000 objects were compared, and between them they met every rule on a new one', () => {
  const rules = (['pods', 'baseline', 'services', 'network-policies', 'unmanaged-pods'] as const)
    .flatMap(rulesIn)
    .map(({ id }) => id);
  // These two refuse nothing on a cluster that is in sync; changes.test.ts has them.
  const needChanges = ['inactive-tenant', 'quota-pending'];
  // The other two need the server's clock, and a holder's claim. loans.test.ts and nvlink.test.ts have them.
  const met = rules.filter((id) => ![...needChanges, 'loan', 'nvlink-node'].includes(id));
  seen.delete('nvlink-node');
  expect([...seen].sort()).toEqual([...met, 'admitted', 'pod-security'].sort());
  expect(compared).toBeGreaterThanOrEqual(1000);
  expect(templates).toBeGreaterThanOrEqual(350);
});
