import { setTimeout as sleep } from 'node:timers/promises';
import { Api, apiPath, Reply } from './kubectl';
import { asListed, Kind, ListedKind, resourceName } from '../kinds';
import { KubeObject } from '../object';

/** Large, because each page costs a start of kubectl. A page of pods is about 15 MB. */
export const PAGE_SIZE = 2000;

/** Temporary refusals: HTTP 503, 429 and 504. */
const BUSY = ['ServiceUnavailable', 'TooManyRequests', 'ServerTimeout', 'Timeout'];
/** HTTP 410: the server no longer has the state that the earlier pages came from. */
const EXPIRED = ['Expired', 'Gone'];
const RETRIES = 3;

/** A field selector for the pods that have not finished. */
export const UNFINISHED = 'status.phase!=Succeeded,status.phase!=Failed';

/** A list that could not be read to its end. */
export class ListError extends Error {
  constructor(
    message: string,
    public readonly isForbidden = false,
  ) {
    super(message);
  }
}

export interface ListOptions {
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
  readonly pageSize?: number;
  /** The wait before the first retry, which doubles with each further one. */
  readonly retryMs?: number;
}

interface Page {
  readonly metadata?: { readonly continue?: string };
  readonly items?: object[] | null;
}

/**
 * The objects of a kind, a page at a time. An optional kind that the cluster does not serve has none.
 * A list that expires starts again, so an object can come twice.
 */
export async function* listPages(
  api: Api,
  wanted: Kind | ListedKind,
  options: ListOptions = {},
): AsyncGenerator<KubeObject[]> {
  const { namespace, pageSize = PAGE_SIZE, retryMs = 500, ...selectors } = options;
  const { kind, plural, group, versions, optional } = asListed(wanted);
  const what = `${resourceName(wanted)} in ${namespace === undefined ? 'the whole cluster' : `namespace ${namespace}`}`;
  for (const version of versions) {
    const apiVersion = group ? `${group}/${version}` : version;
    const fetch = (token?: string): Promise<Reply> => {
      const query = Object.entries({ limit: pageSize, continue: token, ...selectors }).flatMap(([key, value]) =>
        value ? `${key}=${encodeURIComponent(value)}` : [],
      );
      return getPatiently(api, `${apiPath(apiVersion, plural, namespace)}?${query.join('&')}`, retryMs);
    };
    let reply: Reply | undefined = await fetch();
    // The server checks permission first, so a refusal does not show that the kind exists.
    if (
      !reply.ok &&
      optional &&
      (reply.reason === 'NotFound' || (reply.reason === 'Forbidden' && (await isUnserved(api, apiVersion, plural))))
    ) {
      continue;
    }
    let restarts = 0;
    const tokens = new Set<string>();
    while (reply) {
      if (EXPIRED.includes(reply.reason ?? '') && restarts++ < RETRIES) {
        tokens.clear();
        reply = await fetch();
        continue;
      }
      const page = pageOf(reply, what);
      const token = page.metadata?.continue;
      if (token && tokens.size === tokens.add(token).size) {
        throw new ListError(
          `cannot list ${what}: the same page came twice; check for a proxy that drops the query or caches answers`,
        );
      }
      // The next page travels while this one is reduced.
      const next: Promise<Reply> | undefined = token ? fetch(token) : undefined;
      next?.catch(() => {});
      yield (page.items ?? []).map((item) => Object.assign(item, { apiVersion, kind }) as KubeObject);
      reply = await next;
    }
    return;
  }
}

export async function listAll(api: Api, kind: Kind | ListedKind, options?: ListOptions): Promise<KubeObject[]> {
  const objects = new Map<string, KubeObject>();
  for await (const page of listPages(api, kind, options)) {
    page.forEach((object) => objects.set(`${object.metadata.namespace}/${object.metadata.name}`, object));
  }
  return [...objects.values()];
}

async function getPatiently(api: Api, path: string, retryMs: number): Promise<Reply> {
  for (let retries = 0; ; retries++) {
    const reply = await api.send({ method: 'GET', path });
    if (!BUSY.includes(reply.reason ?? '') || retries === RETRIES) {
      return reply;
    }
    await sleep(retryMs * 2 ** retries);
  }
}

async function isUnserved(api: Api, apiVersion: string, plural: string): Promise<boolean> {
  const { ok, reason, body } = await api.send({ method: 'GET', path: `/apis/${apiVersion}` });
  return ok
    ? !(JSON.parse(body) as { resources: Array<{ name: string }> }).resources.some(({ name }) => name === plural)
    : reason === 'NotFound';
}

function pageOf({ ok, reason, error, body }: Reply, what: string): Page {
  if (!ok) {
    throw new ListError(
      reason === 'Forbidden' ? `missing permission: list ${what} (${error})` : `cannot list ${what}: ${error}`,
      reason === 'Forbidden',
    );
  }
  try {
    const page = JSON.parse(body) as Page & { kind: string };
    if (page.kind.endsWith('List')) {
      return page;
    }
  } catch {
    // Reported below, like any other answer that is not a list.
  }
  throw new ListError(
    `cannot list ${what}: the answer is not a Kubernetes list; check for a proxy or a login page before the API server`,
  );
}
