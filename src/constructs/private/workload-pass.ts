// Hands an app's objects to the engine of `place` and `check`, and words its answers for synthesis.
import { ApiObject } from 'cdk8s';
import { checkNamespace, checkQueuePriority, PlacementSource } from './placement-source';
import { PlatformObjects } from './platform-objects';
import { Judgement, Member, PassResult, Settings } from './workload-types';
import { KubeObject } from '../../kube/object';
import { fail } from '../../model/input';
import { groupBy } from '../../util/collections';
import { editableCopy } from '../../util/data';
import { checkObjects } from '../../workloads/check';
import { placeEach } from '../../workloads/place';
import { Wish } from '../../workloads/place/choose';
import { Team } from '../../workloads/team';
import { atConstruct, describeAt } from '../../workloads/templates';

export { CHECK_FINDINGS } from '../../workloads/check/findings';

/** Who applies an app is not known, so what a tenant's admin may write is left to the command. */
const PERMISSION_IDS = ['cluster-wide', 'other-namespace', 'not-permitted'];

/** A chart's or a deploy tool's, which stands for a value of any type. */
const PLACEHOLDER = /\{\{|\$\{/;

interface Remark {
  readonly path: string;
  readonly id?: string;
  readonly isError: boolean;
  readonly line: string;
}

/** One tenant's objects, each by the construct that it was rendered from. */
class TenantPass {
  private readonly members = new Map<KubeObject, Member>();
  private readonly placedObjects: KubeObject[] = [];

  constructor(
    private readonly source: PlacementSource,
    private readonly team: Team,
    members: readonly Member[],
    placed: Map<ApiObject, object | Error>,
  ) {
    for (const member of members) {
      try {
        this.members.set(atConstruct(editableCopy(member.render()), member.object.node.path), member);
      } catch (error) {
        // It fails in the same way when cdk8s renders it, and must not take the others along.
        placed.set(member.object, error as Error);
      }
    }
    const { edited, refused } = placeEach([...this.members.keys()], team, (object) => this.wishesOf(object));
    for (const [object, { object: construct, orders }] of this.members) {
      const refusal = orders.length > 0 ? refused.get(object) : undefined;
      const result = { ...object, ...edited.get(object) };
      placed.set(construct, refusal ?? result);
      if (!refusal) {
        this.placedObjects.push(atConstruct(result, construct.node.path));
      }
    }
  }

  public remarks(): Remark[] {
    const objects = new Map(this.placedObjects.map((object) => [describeAt(object), object]));
    const remarks: Remark[] = [];
    const add = (path: string, id: string | undefined, isRefused: boolean, line: string): void => {
      const isTemplated = id === 'invalid-object' && PLACEHOLDER.test(JSON.stringify(objects.get(path)));
      // Attributes tell nothing of a tenant's exceptions, nor of mutation.
      const isError = isRefused && !isTemplated && this.source.platform.kind !== 'described';
      remarks.push({ path, id, isError, line: id ? `${line} [${id}]` : line });
    };
    const { findings, gaps } = checkObjects(this.placedObjects, this.team, (object, { message }) =>
      add(describeAt(object), 'invalid-object', true, message),
    );
    for (const { id, level, onlyWaits, message, fix, file: path = '' } of findings) {
      add(path, id, level === 'error' && !onlyWaits, `${path}: ${message}; ${fix}`);
    }
    for (const { id, message } of gaps) {
      // A gap starts with its construct's path, which can have spaces and colons of its own.
      const starts = [...message.matchAll(/[: ]/g)].map(({ index }) => message.slice(0, index));
      add(starts.reverse().find((start) => objects.has(start)) ?? '', id, false, message);
    }
    const accepted = { ...this.team.output.model.settings.acknowledged, ...this.team.tenant.acknowledged };
    return remarks.filter(({ id = '' }) => !PERMISSION_IDS.includes(id) && !Object.hasOwn(accepted, id));
  }

  private wishesOf(written: KubeObject): Wish[] {
    const { object, orders = [] } = this.members.get(written) ?? {};
    return orders.map(({ at, source, wish }) => {
      if (source !== this.source) {
        fail(at, 'placement-refused', 'it is placed for two tenants; keep one call of place');
      }
      checkNamespace(object?.node.path ?? at, source, written.metadata.namespace);
      checkQueuePriority(at, source, wish.queuePriority);
      return wish;
    });
  }
}

/** @param busy the tenants that have a workload among the members */
export function runPass(
  members: readonly Member[],
  busy: ReadonlySet<PlacementSource>,
  settings: Settings,
): PassResult {
  const ordered = new Set(members.filter(({ orders }) => orders.length > 0).map(({ object }) => object));
  const platform = new PlatformObjects((object) => ordered.has(object));
  const byTenant = new Map([...busy].map((source) => [source, [] as Member[]]));
  members.forEach((member) => member.tenants.forEach((source) => byTenant.get(source)?.push(member)));

  const placed = new Map<ApiObject, object | Error>();
  const passes = new Map<PlacementSource, TenantPass>();
  for (const [source, own] of byTenant) {
    const team = new Team(platform.outputFor(source), source.name, { ...settings, inCode: true });
    passes.set(source, new TenantPass(source, team, own, placed));
  }

  const judge = (): Judgement => {
    const byPath = new Map([...passes].map(([source, pass]) => [source, groupBy(pass.remarks(), ({ path }) => path)]));
    const remarks = members.flatMap((member) => remarksOn(member, byPath, settings));
    const refusals = [...ordered].map((object) => placed.get(object)).filter((result) => result instanceof Error);
    const lines = (isError: boolean): string[] =>
      remarks.filter((remark) => remark.isError === isError).map(({ line }) => line);
    return {
      errors: [...new Set([...refusals.map(({ message }) => message), ...lines(true)])],
      warnings: lines(false),
    };
  };
  let judgement: Judgement | undefined;
  return { placed, judge: () => (judgement ??= judge()) };
}

/** An object that several clusters could run is held to the one that it suits best. */
function remarksOn(
  { object, tenants }: Member,
  byPath: ReadonlyMap<PlacementSource, ReadonlyMap<string, readonly Remark[]>>,
  { acknowledged }: Settings,
): readonly Remark[] {
  const isOpen = ({ id = '' }: Remark): boolean =>
    !object.node.scopes.some((scope) => acknowledged.get(scope)?.has(id));
  const errorsIn = (remarks: readonly Remark[]): number => remarks.filter(({ isError }) => isError).length;
  const verdicts = tenants.map((source) => (byPath.get(source)?.get(object.node.path) ?? []).filter(isOpen));
  return verdicts.sort((a, b) => errorsIn(a) - errorsIn(b) || a.length - b.length)[0];
}
