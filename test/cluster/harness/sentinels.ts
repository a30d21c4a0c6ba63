// Admission and the scheduler read from caches, which see the changes to each kind in order. So once a
// new sentinel object has had its effect, every earlier change to an object of that kind has too.
import { randomUUID } from 'node:crypto';
import { Client } from './client';
import { KubeObject, pod, ref } from './objects';
import { waitFor } from './wait';

const HOME = 'kube-public';

function sentinelName(): string {
  return `sentinel-${randomUUID()}`;
}

async function withObjects<T>(client: Client, objects: KubeObject[], action: () => Promise<T>): Promise<T> {
  await Promise.all(objects.map((object) => client.create(object)));
  try {
    return await action();
  } finally {
    await Promise.all(objects.map((object) => client.delete(object)));
  }
}

/** Waits until admission has seen every change to policies, their bindings, Namespaces and RoleBindings. */
export async function admissionCaughtUp(client: Client, mutation: boolean): Promise<void> {
  const name = sentinelName();
  const selector = { matchLabels: { [name]: 'true' } };
  const matchConstraints = {
    resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] }],
  };
  const binding = { policyName: name, matchResources: { namespaceSelector: selector, objectSelector: selector } };
  const addData = {
    patchType: 'JSONPatch',
    jsonPatch: { expression: '[JSONPatch{op: "add", path: "/data", value: {"mutated": "true"}}]' },
  };
  const sentinels = [
    {
      ...ref('RoleBinding', name, HOME),
      roleRef: { kind: 'ClusterRole', name: 'admin' },
      subjects: [{ kind: 'User', name }],
    },
    {
      ...ref('ValidatingAdmissionPolicy', name),
      spec: { matchConstraints, validations: [{ expression: 'false', message: name }] },
    },
    { ...ref('ValidatingAdmissionPolicyBinding', name), spec: { ...binding, validationActions: ['Warn'] } },
    ...(mutation
      ? [
          {
            ...ref('MutatingAdmissionPolicy', name),
            spec: { matchConstraints, reinvocationPolicy: 'Never', mutations: [addData] },
          },
          { ...ref('MutatingAdmissionPolicyBinding', name), spec: binding },
        ]
      : []),
  ];
  const probe = { ...ref('ConfigMap'), metadata: { name, namespace: HOME, labels: selector.matchLabels } };
  const labelHome = (value: string | null) =>
    client.patch(ref('Namespace', HOME), { metadata: { labels: { [name]: value } } });

  await labelHome('true');
  await withObjects(client, sentinels, () =>
    waitFor('admission policies to take effect', async () => {
      const { ok, warnings, body } = await client.try.create(probe, { as: { user: name }, dryRun: true });
      return ok && warnings.some((warning) => warning.includes(name)) && (!mutation || body.data?.mutated);
    }),
  );
  await labelHome(null);
}

/** Waits until the quota controller and admission (policy params included) have seen every change to ResourceQuotas. */
export async function quotasCaughtUp(client: Client): Promise<void> {
  const name = sentinelName();
  const probe = { ...ref('PodTemplate', name, HOME), template: { spec: pod(HOME, name).spec } };
  const refused = async () => (await client.try.create(probe, { dryRun: true })).message.includes(`quota: ${name}`);
  // Admission bypasses its cache for a namespace with no cached quota, unless it has just looked there.
  await refused();
  const quota = { ...ref('ResourceQuota', name, HOME), spec: { hard: { 'count/podtemplates': '0' } } };
  await withObjects(client, [quota], () => waitFor('quotas to take effect', refused));
}

/** Waits until the scheduler knows of as many nodes as there are. */
export async function schedulerCaughtUp(client: Client): Promise<void> {
  await waitFor('the scheduler to see every node', async () => {
    const name = sentinelName();
    const homeless = pod(HOME, name, { nodeSelector: { [name]: 'true' } });
    const { message } = await withObjects(client, [homeless], () =>
      waitFor('the scheduler', async () => unschedulable(await client.get(homeless))),
    );
    return Number(/^0\/(\d+) nodes/.exec(message)?.[1] ?? 0) === (await client.list('Node')).length;
  });
}

/** The condition by which the scheduler has called this pod unschedulable, if it has. */
export function unschedulable(subject: KubeObject): { message: string } | undefined {
  return subject.status.conditions?.find((condition: { reason?: string }) => condition.reason === 'Unschedulable');
}
