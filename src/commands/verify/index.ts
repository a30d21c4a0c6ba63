import { dormantRules, Installed, unboundRules } from './bindings';
import { runPods, RunPodsOptions } from './pods';
import { readBack } from './read-back';
import { ProbeRunner } from './run-probes';
import { strayPods } from './stray-pods';
import { statusCounts } from './table';
import { Kubectl } from '../../kube/live/kubectl';
import { listAll } from '../../kube/live/list';
import { ObjectSet } from '../../kube/object-set';
import { indexOf } from '../../model/holdings';
import { LABELS } from '../../model/names';
import { declarationDigest } from '../../model/records';
import { ClusterModel, TenantModel } from '../../model/types';
import { Finding, Outcome, statusOf } from '../../outcome';
import { CLAIMS } from '../../readings/proof/claims';
import { ProbeResult, RuleResult, STATUSES } from '../../readings/proof/results';
import { readModel } from '../../releases/records';
import { groupBy, listSome, plural, sortedBy, sortedUnique } from '../../util/collections';
import { mapLimited } from '../../util/concurrency';

export { resultTable } from './table';

interface VerifyOptions {
  /** By default the declaration that the cluster's records carry. */
  readonly model?: ClusterModel;
  /** By default all, and the rules on the whole cluster too. */
  readonly tenants?: readonly string[];
  readonly concurrency: number;
  /** Set to run real pods as well. */
  readonly pods?: RunPodsOptions;
  readonly progress: (text: string) => void;
}

interface Verification extends Outcome {
  /** Which declaration was tried, so that a report can tell whether this is evidence for its own. */
  readonly declaration: { readonly cluster: string; readonly digest: string; readonly writtenBy: string };
  /** When the run began, in ISO 8601. */
  readonly startedAt: string;
  readonly results: readonly RuleResult[];
}

export async function verify(kubectl: Kubectl, options: VerifyOptions): Promise<Verification> {
  const { concurrency, pods, progress } = options;
  const startedAt = new Date().toISOString();
  const model = options.model ?? (await recordedModel(kubectl));
  const tenants = chosenTenants(model, options.tenants);
  const installed = await installedPolicies(kubectl);
  const runner = new ProbeRunner(kubectl, model);

  let done = 0;
  const subjects = [...tenants, ...(options.tenants ? [] : [undefined])];
  const probed = await mapLimited(subjects, concurrency, async (tenant) => {
    const results = await (tenant ? runner.probeTenant(tenant) : runner.probeCluster());
    progress(`probed ${tenant?.name ?? "the cluster's own rules"} (${++done} of ${subjects.length})`);
    const rules = new Set([...results.map(({ rule }) => rule), ...dormantRules(model, tenant)]);
    return [...results, ...unboundRules(installed, model, tenant, rules)];
  });
  const ran = pods && (await runPods(kubectl, model, tenants, pods, progress));

  const read = [...(await readBack(kubectl, model, tenants)), ...(await strayPods(kubectl, model, subjects))];
  const all = [...probed.flat(), ...read, ...(ran?.results ?? [])];
  const results = byRule(all);
  const findings = findingsOf(model, results);
  const gaps = [...gapsOf(all), ...(ran?.gaps ?? [])];
  return {
    command: 'verify',
    status: statusOf({ findings, gaps, isCutShort: gaps.length > 0 }),
    scope: `${plural(tenants.length, 'tenant')}; rules: ${statusCounts(results)}`,
    findings,
    gaps,
    descriptions: CLAIMS,
    declaration: {
      cluster: model.settings.name,
      digest: declarationDigest(model),
      writtenBy: model.settings.writtenBy,
    },
    startedAt,
    results,
  };
}

async function recordedModel(kubectl: Kubectl): Promise<ClusterModel> {
  const lists = await Promise.all(
    (['ConfigMap', 'ResourceQuota'] as const).map((kind) => listAll(kubectl, kind, { labelSelector: LABELS.record })),
  );
  const model = readModel(lists.flat());
  if (!model) {
    throw new Error(
      "the cluster has no GpuCluster's records, so there is nothing to verify; " +
        'apply the manifests, or run gpu-tenancy audit',
    );
  }
  return model;
}

function chosenTenants(model: ClusterModel, names: readonly string[] | undefined): readonly TenantModel[] {
  const known = listSome(model.tenants.map(({ name }) => name));
  if (model.tenants.length === 0) {
    throw new Error(
      `${model.settings.name} has no tenants, so there is nothing to verify; ` +
        'apply the manifests of the access stage too',
    );
  }
  return names === undefined
    ? model.tenants
    : sortedUnique(names).map((name) => {
        const tenant = indexOf(model).tenants.get(name);
        if (!tenant) {
          throw new Error(`there is no tenant '${name}'; use one of ${known}`);
        }
        return tenant;
      });
}

async function installedPolicies(kubectl: Kubectl): Promise<Installed> {
  const [policies, bindings] = await Promise.all([
    listAll(kubectl, 'ValidatingAdmissionPolicy'),
    listAll(kubectl, 'ValidatingAdmissionPolicyBinding'),
  ]);
  return {
    policies: new Set(policies.map(({ metadata }) => metadata.name)),
    bindings: new ObjectSet(bindings),
  };
}

function byRule(results: readonly ProbeResult[]): RuleResult[] {
  return sortedBy(
    groupBy(results, ({ tenant = '', rule }) => `${tenant} ${rule}`),
    ([key]) => key,
  ).map(([, group]) => ({
    tenant: group[0].tenant,
    rule: group[0].rule,
    status: STATUSES[Math.min(...group.map(({ status }) => STATUSES.indexOf(status)))],
    probes: group.map(({ probe, title, namespace, as, status, detail }) => ({
      probe,
      title,
      namespace,
      as,
      status,
      detail,
    })),
  }));
}

function findingsOf(model: ClusterModel, results: readonly RuleResult[]): Finding[] {
  const objectsOf = (tenant = ''): Finding['objects'] =>
    indexOf(model)
      .tenants.get(tenant)
      ?.namespaces.map((name) => ({ kind: 'Namespace', name })) ?? [];
  const subject = (tenant?: string): string => (tenant ? `tenant ${tenant}` : 'the cluster');
  const failures = results
    .filter(({ status }) => status === 'fail')
    .map(({ tenant, rule, probes }): Finding => {
      const failed = probes
        .filter(({ status }) => status === 'fail')
        .map(({ probe, title, detail = '' }) =>
          ['bound', 'read-back', 'read-pods'].includes(probe) ? detail : `"${title}": ${detail}`,
        );
      return {
        id: rule,
        level: 'error',
        message: `${subject(tenant)}: ${listSome([...new Set(failed)], 4)}`,
        fix: CLAIMS[rule].fix ?? 'apply the manifests again; gpu-tenancy audit --against DIR shows what differs',
        objects: objectsOf(tenant),
      };
    });
  const staged = results
    .filter(({ status }) => status === 'staged')
    .map(({ tenant, rule }): Finding => ({
      id: rule,
      level: 'note',
      message: `${subject(tenant)}: declared as not yet enforced`,
      fix: 'finish its adoption',
      objects: objectsOf(tenant),
    }));
  return [...failures, ...staged];
}

/** One line for each cause, however many probes it stopped. */
function gapsOf(results: readonly ProbeResult[]): string[] {
  return [
    ...groupBy(
      results.filter(({ status }) => status === 'unknown'),
      ({ detail = '' }) => detail,
    ),
  ].map(
    ([detail, group]) =>
      `${listSome(sortedUnique(group.map(({ rule }) => rule)), 4)} for ` +
      `${listSome(sortedUnique(group.map(({ tenant }) => tenant ?? 'the cluster')), 4)}: ${detail}`,
  );
}
