// The only code that creates anything in a cluster.
import { setTimeout as sleep } from 'node:timers/promises';
import { refusal } from './pod-error';
import { refusingRule } from '../../../admission/probes';
import { pluralOf } from '../../../kube/kinds';
import { Api, apiPath, Interrupted, Reply } from '../../../kube/live/kubectl';
import { KubeObject } from '../../../kube/object';
import { mapLimited } from '../../../util/concurrency';

const DELETE_ATTEMPTS = 3;
const DELETIONS_AT_ONCE = 4;
/** How long a quota may go on counting a pod that we have removed. */
const QUOTA_LAG_MS = 3000;

function pathOf({ apiVersion, kind, metadata }: KubeObject, name?: string): string {
  return apiPath(apiVersion, pluralOf(kind), metadata.namespace, name);
}

const creating = ({ kind, metadata }: KubeObject): string =>
  `create ${pluralOf(kind)} in namespace ${metadata.namespace}`;

/** Creates objects, and remembers them until they are removed. */
export class Scratch {
  private readonly created = new Set<KubeObject>();
  private readonly creations: Array<Promise<unknown>> = [];
  private readonly lastFreed = new Map<string | undefined, number>();
  private closed = false;

  /** `lasting` goes on working after the interruption that ends the calls of `api`. */
  constructor(
    private readonly api: Api,
    private readonly lasting: Api,
    private readonly signal?: AbortSignal,
  ) {}

  /** The object as admission would leave it. Nothing is created. */
  public async dryRun(object: KubeObject): Promise<KubeObject> {
    for (;;) {
      const reply = await this.api.send({ method: 'POST', path: `${pathOf(object)}?dryRun=All`, body: object });
      if (reply.ok) {
        return JSON.parse(reply.body) as KubeObject;
      }
      const quotaMayLag = Date.now() - (this.lastFreed.get(object.metadata.namespace) ?? 0) < QUOTA_LAG_MS;
      if (!quotaMayLag || refusingRule(reply.error) !== 'quota') {
        throw refusal(creating(object), withoutName(reply));
      }
      await sleep(QUOTA_LAG_MS / 10);
    }
  }

  public async create(object: KubeObject): Promise<void> {
    if (this.closed || this.signal?.aborted) {
      throw new Interrupted();
    }
    // Remembered first: a request that is cut off may still have been carried out.
    this.created.add(object);
    const creation = this.lasting.send({ method: 'POST', path: pathOf(object), body: object });
    this.creations.push(creation);
    const reply = await creation;
    if (reply.reason === 'Forbidden' || reply.reason === 'AlreadyExists') {
      this.created.delete(object);
    }
    if (!reply.ok) {
      throw refusal(creating(object), withoutName(reply));
    }
  }

  /** What it fails to remove is tried again by `removeAll`. */
  public async remove(objects: readonly KubeObject[]): Promise<void> {
    await mapLimited(
      objects.filter((object) => this.created.has(object)),
      DELETIONS_AT_ONCE,
      async (object) => {
        const reply = await this.lasting
          .send({ method: 'DELETE', path: pathOf(object, object.metadata.name) })
          .catch(() => undefined);
        if (reply?.ok || reply?.reason === 'NotFound') {
          this.created.delete(object);
        }
      },
    );
  }

  /** Notes that a pod of ours has just gone. */
  public freedQuotaIn(namespace: string | undefined): void {
    this.lastFreed.set(namespace, Date.now());
  }

  /** Returns what it could not remove. It tries again, since a second Ctrl-C reaches kubectl too. */
  public async removeAll(): Promise<KubeObject[]> {
    // A deletion must not overtake the creation that it undoes.
    this.closed = true;
    await Promise.allSettled(this.creations);
    for (let attempt = 0; attempt < DELETE_ATTEMPTS; attempt++) {
      await this.remove([...this.created]);
    }
    return [...this.created];
  }
}

/** The name is random, and would make equal causes look different. */
function withoutName(reply: Reply): Reply {
  return { ...reply, error: reply.error.replace(/^\w+ "[^"]+" is forbidden: /, '') };
}
