// Sends probes' requests. Every call in this file is a server-side dry run.
import { randomBytes } from 'node:crypto';
import { ProbeRequest } from '../../admission/probes/probe';
import { pluralOf } from '../../kube/kinds';
import { apiPath, Identity, Kubectl, Reply } from '../../kube/live/kubectl';
import { isPlainObject } from '../../util/data';

export interface Answer {
  readonly admitted: boolean;
  /** Why not. */
  readonly message: string;
  /** Those of the whole call: kubectl prints each once, and does not say for which object. */
  readonly warnings: readonly string[];
}

/** The answers of one identity. Equal requests are sent once. */
export class DryRuns {
  private readonly answers = new Map<string, Answer>();

  constructor(
    private readonly kubectl: Kubectl,
    private readonly as: Identity | undefined,
  ) {}

  public async answerTo(request: ProbeRequest): Promise<Answer> {
    const key = JSON.stringify(request);
    const answer = this.answers.get(key) ?? answerOf(await this.send(request), request);
    this.answers.set(key, answer);
    return answer;
  }

  /**
   * Starting kubectl costs more than a request does, so this sends all plain creations in one call, under names that
   * tell them apart. An answer that cannot be traced to its request is dropped, and `answerTo` asks again.
   */
  public async prefetch(requests: readonly ProbeRequest[]): Promise<void> {
    const run = randomBytes(3).toString('hex');
    const creations = new Map(
      requests
        .filter(({ verb, subresource, object }) => verb === 'create' && !subresource && object.kind !== 'Binding')
        .map((request) => [JSON.stringify(request), request.object]),
    );
    const batch = [...creations].map(([key, object], index) => ({
      key,
      object,
      name: `${object.metadata.name}-${run}-${index}`,
    }));
    if (batch.length < 2) {
      return;
    }
    const items = batch.map(({ object, name }) => ({ ...object, metadata: { ...object.metadata, name } }));
    const { body, errorLines, warnings } = await this.kubectl.run(
      ['create', '--dry-run=server', '--validate=false', '--output=name'],
      { body: { apiVersion: 'v1', kind: 'List', items }, as: this.as },
    );
    const admitted = new Set(body.split(/\r?\n/).map((line) => line.split('/')[1]));
    for (const { key, name } of batch) {
      const refusal = errorLines.find((line) => line.includes(`"${name}"`));
      if (refusal || admitted.has(name)) {
        this.answers.set(key, {
          admitted: !refusal,
          message: refusal?.replace(/^.*?"STDIN": /, '').replaceAll(name, 'probe') ?? '',
          warnings,
        });
      }
    }
  }

  private async send({ verb, object, body, subresource }: ProbeRequest): Promise<Reply> {
    const {
      apiVersion,
      kind,
      metadata: { namespace, name },
    } = object;
    const { as } = this;
    if (verb === 'patch' && !subresource) {
      // kubectl has no raw form of a patch.
      const [group, version] = apiVersion.split('/');
      return this.kubectl.run(
        [
          'patch',
          `${pluralOf(kind)}${version ? `.${version}.${group}` : ''}/${name}`,
          '--dry-run=server',
          '--type=merge',
          `--patch=${JSON.stringify(body)}`,
          ...(namespace ? [`--namespace=${namespace}`] : []),
        ],
        { as },
      );
    }
    const target = verb === 'delete' || subresource ? name : undefined;
    const path = `${apiPath(apiVersion, pluralOf(kind), namespace, target, subresource)}?dryRun=All`;
    if (verb === 'patch') {
      // kubectl would read the subresource first, which even a node may not do. An update meets the same policies.
      const current = await this.kubectl.send({
        method: 'GET',
        path: apiPath(apiVersion, pluralOf(kind), namespace, name),
      });
      const patched =
        current.ok && mergePatch(mergePatch(JSON.parse(current.body), body), { metadata: { resourceVersion: null } });
      return patched ? this.kubectl.send({ method: 'PUT', path, body: patched, as }) : current;
    }
    // A deletion has no body, since the server would then ignore the query.
    return this.kubectl.send(
      verb === 'delete' ? { method: 'DELETE', path, as } : { method: 'POST', path, body: body ?? object, as },
    );
  }
}

export function mergePatch(target: unknown, patch: object = {}): object {
  const fields = isPlainObject(target) ? target : {};
  const changed = Object.entries(patch).map(([key, value]) => [
    key,
    isPlainObject(value) ? mergePatch(fields[key], value) : (value ?? undefined),
  ]);
  return { ...fields, ...Object.fromEntries(changed) };
}

/** The server looks for an object of the same name, and for a binding's pod, only after admission. */
function answerOf({ ok, reason, error, warnings }: Reply, { object }: ProbeRequest): Answer {
  const lacksPod = object.kind === 'Binding' && reason === 'NotFound' && error.includes('pods "');
  return { admitted: ok || reason === 'AlreadyExists' || lacksPod, message: error, warnings };
}
