import { apiPath, asListed, Kind, ListedKind, resourceName } from './kinds';
import { Api, Reply } from './kubectl';
import { KubeObject } from '../../files';

/** Large, because each page costs a start of kubectl. A page of pods is about 15 MB. */
export const PAGE_SIZE = 2000;

/** A list that could not be read to its end. */
export class ListError extends Error {}

export interface ListOptions {
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
  readonly pageSize?: number;
}

interface Page {
  readonly metadata?: { readonly continue?: string };
  readonly items?: object[] | null;
}

/** The objects of a kind, a page at a time. An optional kind that the cluster does not serve has none. */
export async function* listPages(api: Api, wanted: Kind | ListedKind, { namespace, pageSize = PAGE_SIZE, ...selectors }: ListOptions = {}): AsyncGenerator<KubeObject[]> {
  const { kind, plural, group, versions, optional } = asListed(wanted);
  const what = `${resourceName(wanted)} in ${namespace === undefined ? 'the whole cluster' : `namespace ${namespace}`}`;
  for (const version of versions) {
    const apiVersion = group ? `${group}/${version}` : version;
    const fetch = (token?: string): Promise<Reply> => {
      const query = Object.entries({ limit: pageSize, continue: token, ...selectors }).flatMap(([key, value]) => (value ? `${key}=${encodeURIComponent(value)}` : []));
      return api.send({ method: 'GET', path: `${apiPath(apiVersion, plural, namespace)}?${query.join('&')}` });
    };
    let reply: Reply | undefined = await fetch();
    // The server checks permission first, so a refusal does not show that the kind exists.
    if (!reply.ok && optional && (reply.reason === 'NotFound' || (reply.reason === 'Forbidden' && await isUnserved(api, apiVersion, plural)))) {
      continue;
    }
    while (reply) {
      const page = pageOf(reply, what);
      // The next page travels while this one is reduced.
      const next: Promise<Reply> | undefined = page.metadata?.continue ? fetch(page.metadata.continue) : undefined;
      next?.catch(() => {});
      yield (page.items ?? []).map((item) => Object.assign(item, { apiVersion, kind }) as KubeObject);
      reply = await next;
    }
    return;
  }
}

export async function listAll(api: Api, kind: Kind, options?: ListOptions): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  for await (const page of listPages(api, kind, options)) {
    objects.push(...page);
  }
  return objects;
}

async function isUnserved(api: Api, apiVersion: string, plural: string): Promise<boolean> {
  const { ok, reason, body } = await api.send({ method: 'GET', path: `/apis/${apiVersion}` });
  return ok ? !(JSON.parse(body) as { resources: Array<{ name: string }> }).resources.some(({ name }) => name === plural) : reason === 'NotFound';
}

function pageOf({ ok, reason, error, body }: Reply, what: string): Page {
  if (!ok) {
    throw new ListError(reason === 'Forbidden' ? `missing permission: list ${what} (${error})` : `cannot list ${what}: ${error}`);
  }
  try {
    const page = JSON.parse(body) as Page & { kind: string };
    if (page.kind.endsWith('List')) {
      return page;
    }
  } catch {
    // Reported below, like any other answer that is not a list.
  }
  throw new ListError(`cannot list ${what}: the answer is not a Kubernetes list; check for a proxy or a login page before the API server`);
}
