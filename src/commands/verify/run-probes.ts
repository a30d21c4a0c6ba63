import { DryRuns } from './dry-run';
import { adminsOf, describeIdentity, isClusterWide, modeOf, ruleOf } from './subjects';
import { isBeyondRole, verdictOn } from './verdict';
import { casesIn, RuleProbe } from '../../admission/probes';
import { ProbeCase, ProbeContext, probeContext } from '../../admission/probes/probe';
import { ruleNamed } from '../../admission/rules';
import { nodeMarksRule } from '../../admission/rules/node-marks';
import { pluralOf } from '../../kube/kinds';
import { apiPath, Identity, Kubectl } from '../../kube/live/kubectl';
import { KubeObject } from '../../kube/object';
import { asDeclaredIn } from '../../model/environments';
import { poolLabelKey } from '../../model/names';
import { ClusterModel, TenantModel } from '../../model/types';
import { ProbeResult, Verdict } from '../../readings/proof/results';
import { isProbed } from '../../releases';

interface Trial {
  readonly probe: RuleProbe;
  readonly built: ProbeCase;
  readonly context: ProbeContext;
}

function trialsIn(context: ProbeContext): Trial[] {
  return casesIn(context)
    .filter(({ probe }) => isProbed(context.model.settings, probe))
    .map((trial) => ({ ...trial, context }));
}

function untriedWithoutNode({ settings }: ClusterModel): ProbeResult[] {
  const { id: rule, probes } = nodeMarksRule;
  const detail = "it needs a node that has a pool's label and is not cordoned";
  return probes
    .filter((probe) => isProbed(settings, { ...probe, rule }))
    .map(({ id, title }) => ({ probe: id, title, rule, status: 'not-tried', detail }));
}

export class ProbeRunner {
  private readonly found = new Map<string, Promise<ReadonlySet<string | undefined> | string>>();

  constructor(
    private readonly kubectl: Kubectl,
    private readonly model: ClusterModel,
  ) {}

  /** A tenant without admins is probed as the caller: the rules on pods and Services hold for everyone. */
  public async probeTenant(tenant: TenantModel): Promise<ProbeResult[]> {
    const results: ProbeResult[] = [];
    for (const namespace of tenant.namespaces) {
      const admins = adminsOf(asDeclaredIn(tenant, namespace));
      const trials = trialsIn(probeContext(this.model, tenant, namespace)).filter(
        ({ probe }) => !isClusterWide(probe.rule),
      );
      for (const admin of admins.length > 0 ? admins : [undefined]) {
        results.push(
          ...(await this.run(
            trials.filter(({ built }) => !built.as),
            admin,
          )),
        );
      }
      results.push(
        ...(await this.run(
          trials.filter(({ built }) => built.as),
          undefined,
        )),
      );
    }
    return results;
  }

  /** Every probe is built from a tenant, so the first tenant is used for the rules on the cluster. */
  public async probeCluster(): Promise<ProbeResult[]> {
    const context = probeContext(this.model, { ...this.model.tenants[0], suspended: undefined });
    const nodeInService = await this.nodeInService();
    const trials = trialsIn({ ...context, nodeInService }).filter(({ probe }) => isClusterWide(probe.rule));
    const [node] = trials.flatMap(({ built: { as } }) => (typeof as === 'object' && 'node' in as ? as.node : []));
    const results = [
      ...(await this.run(
        trials.filter(({ built }) => built.as === 'platform'),
        undefined,
      )),
      ...(await this.run(
        trials.filter(({ built }) => built.as !== 'platform'),
        { user: `system:node:${node}`, groups: ['system:nodes'] },
      )),
      ...(nodeInService ? [] : untriedWithoutNode(this.model)),
    ];
    return results.map((result) => ({ ...result, tenant: undefined, namespace: undefined }));
  }

  /** Also undefined where nodes cannot be listed, which the reading of pods reports. */
  private async nodeInService(): Promise<KubeObject | undefined> {
    const query = new URLSearchParams({
      labelSelector: poolLabelKey(this.model.settings),
      fieldSelector: 'spec.unschedulable=false',
      limit: '1',
    });
    const { ok, body } = await this.kubectl.send({ method: 'GET', path: `${apiPath('v1', 'nodes')}?${query}` });
    const [node] = (ok && (JSON.parse(body) as { items?: KubeObject[] }).items) || [];
    return node && { apiVersion: 'v1', kind: 'Node', metadata: { name: node.metadata.name } };
  }

  private async run(trials: readonly Trial[], as: Identity | undefined): Promise<ProbeResult[]> {
    const dryRuns = new DryRuns(this.kubectl, as);
    const settled: Array<Verdict | undefined> = [];
    for (const trial of trials) {
      settled.push(await this.settledUnsent(trial, dryRuns, as));
    }
    const toSend = trials.filter((_, index) => !settled[index]);
    await dryRuns.prefetch(
      toSend.filter(({ probe }) => !probe.needsExtraRole).flatMap(({ built }) => [built.refused, built.allowed]),
    );

    const results: ProbeResult[] = [];
    let locked: Verdict | undefined;
    for (const [index, { probe, built, context }] of trials.entries()) {
      const { tenant, namespace } = context;
      const rule = ruleOf(probe, tenant);
      const verdict =
        settled[index] ??
        locked ??
        (await verdictOn(probe, modeOf(rule, this.model, tenant), await dryRuns.answerTo(built.refused), () =>
          dryRuns.answerTo(built.allowed),
        ));
      // Every further request would get the same answer.
      locked ??= verdict.forbiddenVerb === 'impersonate' ? verdict : undefined;
      results.push({
        probe: probe.id,
        title: probe.title,
        rule,
        tenant: tenant.name,
        namespace,
        as: as && describeIdentity(as),
        ...verdict,
      });
    }
    return results;
  }

  /** The verdict on a probe that need not, or cannot, be sent. */
  private async settledUnsent(
    { probe, built, context }: Trial,
    dryRuns: DryRuns,
    as: Identity | undefined,
  ): Promise<Verdict | undefined> {
    const mode = modeOf(ruleOf(probe, context.tenant), this.model, context.tenant);
    if (probe.waived?.(context)) {
      return { status: 'waived', detail: 'the declaration allows it' };
    }
    if (mode === 'AUDIT' || mode === 'OFF') {
      return { status: 'staged', detail: `declared as ${mode}` };
    }
    if (!as && ruleNamed(probe.rule)?.exemptsPlatform) {
      return { status: 'not-tried', detail: 'the tenant has no admins to impersonate' };
    }
    if (typeof built.as === 'object' && 'user' in built.as) {
      return { status: 'not-tried', detail: 'it needs a user with a role of its own' };
    }
    for (const object of built.given ?? []) {
      const namespaces = await this.namespacesWith(object);
      if (typeof namespaces === 'string') {
        return { status: 'unknown', detail: namespaces };
      }
      if (!namespaces.has(object.metadata.namespace)) {
        // The server checks the role before it looks for the object.
        return probe.needsExtraRole &&
          built.refused.verb === 'create' &&
          isBeyondRole(await dryRuns.answerTo(built.refused))
          ? undefined
          : { status: 'not-tried', detail: `it needs ${object.kind} ${object.metadata.name}, which does not exist` };
      }
    }
    return undefined;
  }

  /** Where an object of this kind and name exists, or why that is unknown. One request serves all tenants. */
  private namespacesWith({
    apiVersion,
    kind,
    metadata: { name },
  }: KubeObject): Promise<ReadonlySet<string | undefined> | string> {
    const path = `${apiPath(apiVersion, pluralOf(kind))}?fieldSelector=${encodeURIComponent(`metadata.name=${name}`)}`;
    const answer =
      this.found.get(path) ??
      this.kubectl
        .send({ method: 'GET', path })
        .then(({ ok, reason, body, error }) =>
          ok
            ? new Set(
                ((JSON.parse(body) as { items?: KubeObject[] }).items ?? []).map(({ metadata }) => metadata.namespace),
              )
            : `${reason === 'Forbidden' ? 'missing permission:' : 'cannot'} list ${pluralOf(kind)} (${error})`,
        );
    this.found.set(path, answer);
    return answer;
  }
}
