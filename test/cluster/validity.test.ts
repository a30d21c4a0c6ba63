// `check` and the real API server, with strict field validation, judge the same mistyped workloads.
import { mistypedWorkloads } from './fixtures/mistyped';
import { ref, sharedControlPlane, VERSIONS } from './harness';
import { checkManifests, Team } from '../../src/commands/check';
import { InputError } from '../../src/util/input-error';
import { read, teamIn } from '../commands/check/manifests';
import { team } from '../support/declare';

const SEED = Number(process.env.GPU_TENANCY_SEED ?? 1);

function ourRefusal(object: object, on: Team): string | undefined {
  try {
    const { findings } = checkManifests(read(JSON.stringify(object)), on);
    return findings.find(({ id }) => id === 'invalid-object' || id === 'unknown-field')?.message;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

test.each(VERSIONS)(
  'check refuses the mistyped workloads that Kubernetes %s refuses, and no others',
  async (version) => {
    const plane = await sharedControlPlane(version);
    await plane.create(ref('Namespace', 'team'));
    await plane.waitFor(
      'the default account',
      async () => (await plane.try.get(ref('ServiceAccount', 'default', 'team'))).ok,
    );
    const on = teamIn((cluster) => team(cluster), { kubernetesVersion: version });

    const disagreements: object[] = [];
    let refused = 0;
    const workloads = mistypedWorkloads(SEED, 1500, 'team');
    for (const { slip, object } of workloads) {
      const server = await plane.try.create(object, { dryRun: true }).then(
        ({ message }) => message,
        (error) => /the server does not serve .*/.exec(error.message)?.[0] ?? Promise.reject(error),
      );
      const ours = ourRefusal(object, on);
      if (server) refused++;
      // An older server stores any template of a StatefulSet, and then refuses each of its pods.
      const isRefusedLater =
        version < '1.34' && object.kind === 'StatefulSet' && /^spec\.template\.|no pod template/.test(ours ?? '');
      if (Boolean(server) !== Boolean(ours) && !isRefusedLater) disagreements.push({ slip, server, ours });
    }
    expect(disagreements).toEqual([]);
    expect(Math.min(refused, workloads.length - refused)).toBeGreaterThan(400);
  },
);
