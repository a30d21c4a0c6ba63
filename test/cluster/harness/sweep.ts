import { Client } from './client';
import { KubeObject } from './objects';
import { waitFor } from './wait';

// CRDs stay, and with them their APIServices. The API server maintains the other two kinds.
const KEPT_KINDS = ['APIService', 'CustomResourceDefinition', 'FlowSchema', 'PriorityLevelConfiguration'];

interface Group {
  versions: { groupVersion: string }[];
}

type Kind = { apiVersion: string; kind: string };

async function deletableKinds(client: Client): Promise<Kind[]> {
  const groups: Group[] = (await client.request('GET', '/apis')).body.groups;
  const paths = [
    '/api/v1',
    ...groups.flatMap((group) => group.versions.map(({ groupVersion }) => `/apis/${groupVersion}`)),
  ];
  const served = await Promise.all(
    paths.map(async (path) => {
      const { groupVersion: apiVersion, resources } = (await client.request('GET', path)).body;
      const kinds: { kind: string; verbs: string[] }[] = resources;
      return kinds
        .filter(({ kind, verbs }) => verbs.includes('list') && verbs.includes('delete') && !KEPT_KINDS.includes(kind))
        .map(({ kind }) => ({ apiVersion, kind }));
    }),
  );
  return served.flat();
}

/** Every object that `sweep` could delete. */
export async function inventory(client: Client, kinds?: Kind[]): Promise<KubeObject[]> {
  const lists = await Promise.all(
    (kinds ?? (await deletableKinds(client))).map(({ apiVersion, kind }) => client.list({ apiVersion, kind })),
  );
  return lists.flat().filter((object) => !isLateBuiltIn(object));
}

/** The controller manager may make the account of a controller after the start. */
function isLateBuiltIn({ kind, metadata: { namespace } }: KubeObject): boolean {
  return kind === 'ServiceAccount' && namespace === 'kube-system';
}

/** Deletes every object but the kept ones, waiting neither for finalizers nor for the namespace controller. */
export async function sweep(client: Client, keptUids: ReadonlySet<string>): Promise<void> {
  const everyKind = await deletableKinds(client);
  let kinds = everyKind;
  await waitFor("the test's objects to go", async () => {
    const doomed = (await inventory(client, kinds)).filter(({ metadata }) => !keptUids.has(metadata.uid));
    const occupied = new Set(doomed.map(({ metadata }) => metadata.namespace));
    await Promise.all(
      doomed.map(async (object) => {
        const { name, finalizers, deletionTimestamp } = object.metadata;
        if (finalizers) await client.try.patch(object, { metadata: { finalizers: null } });
        if (object.kind === 'Namespace' && deletionTimestamp && !occupied.has(name)) {
          await client.try.replace({ ...object, spec: { finalizers: [] } }, { subresource: 'finalize' });
        }
        await client.try.delete(object, { gracePeriodSeconds: 0 });
      }),
    );
    const isClean = doomed.length === 0 && kinds === everyKind;
    // Listing every kind is costly, so only the first and the last round do.
    kinds =
      doomed.length === 0 ? everyKind : everyKind.filter(({ kind }) => doomed.some((object) => object.kind === kind));
    return isClean;
  });
}
