// Runs audit and verify as a user does, always with the kubeconfig and the kubectl of a test's own control plane.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ControlPlane, KubeObject } from './harness';
import { RequestOptions } from './harness/connection';
import { run } from '../../src/cli/run';
import { planOf } from '../../src/commands/plan';
import { runPods, RunPodsOptions } from '../../src/commands/verify/pods';
import { parseManifests } from '../../src/kube/files';
import { apiPath, Kubectl, Reply } from '../../src/kube/live/kubectl';
import { describeRef } from '../../src/kube/object';
import { LABELS } from '../../src/model/names';
import { ClusterModel } from '../../src/model/types';
import { POD_RULES } from '../../src/readings/proof/pod-rules';
import { synthesizedFrom } from '../../src/releases/synthesized';

/** A file that goes when the control plane does. */
export function scratchFile(plane: ControlPlane, content: unknown): string {
  const path = join(mkdtempSync(join(dirname(plane.kubeconfig), 'scratch-')), 'file.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

/** A kubeconfig whose current context is the admin, and whose context `limited` is this user. */
export function kubeconfigAs(plane: ControlPlane, user: string): string {
  const config = JSON.parse(readFileSync(plane.kubeconfig, 'utf8'));
  config.users.push({ name: user, user: { ...config.users[0].user, as: user } });
  config.contexts.push({ name: 'limited', context: { ...config.contexts[0].context, user } });
  return scratchFile(plane, config);
}

export function connectionFlags(plane: ControlPlane): string[] {
  // Otherwise kubectl caches discovery under the home folder.
  process.env.KUBECACHEDIR = join(dirname(plane.kubeconfig), 'cache');
  return ['--kubeconfig', plane.kubeconfig, '--kubectl', join(plane.binaries, 'kubectl')];
}

export async function runOn(plane: ControlPlane, command: 'audit' | 'verify', ...args: string[]) {
  const [printed, notes]: string[][] = [[], []];
  const code = await run([command, ...connectionFlags(plane), '--format', 'json', ...args], {
    print: (text) => printed.push(text),
    note: (text) => notes.push(text),
  });
  const text = printed.join('\n');
  const {
    findings = [],
    gaps = [],
    results = [],
  }: Record<string, any[]> = text.startsWith('{') ? JSON.parse(text) : {};
  return { code, text, findings, gaps, results, notes: notes.join('\n') };
}

/**
 * Sends the commands' plain requests straight to the server, which spares a start of kubectl for each.
 * The tests of audit and verify themselves go through kubectl.
 */
export async function directly<T>(plane: ControlPlane, action: () => Promise<T>): Promise<T> {
  const reply = async (method: string, path: string, options: RequestOptions): Promise<Reply> => {
    const { ok, status, message, warnings, body } = await plane.request(method, path, options);
    // A group that is not served gets a 404 in plain text, which kubectl also calls NotFound.
    const reason = ok ? undefined : (body.reason ?? (status === 404 ? 'NotFound' : undefined));
    return { ok, body: JSON.stringify(body), reason, error: message, errorLines: [], warnings };
  };
  const throughKubectl = Kubectl.prototype.run;
  const spies = [
    jest
      .spyOn(Kubectl.prototype, 'send')
      .mockImplementation(({ method, path, body, as }) => reply(method, path, { body, as })),
    jest.spyOn(Kubectl.prototype, 'run').mockImplementation(function (this: Kubectl, command, options, showPrompt) {
      if (command[0] !== 'patch' || !command.includes('--dry-run=server')) {
        return throughKubectl.call(this, command, options, showPrompt);
      }
      const flag = (name: string) => command.find((word) => word.startsWith(`--${name}=`))?.slice(name.length + 3);
      const [, plural, version, group, name] = /^(\w+)(?:\.(\w+)\.(.+))?\/(.+)$/.exec(command[1])!;
      const path = `${apiPath(group ? `${group}/${version}` : 'v1', plural, flag('namespace'), name)}?dryRun=All`;
      return reply('PATCH', path, {
        body: JSON.parse(flag('patch')!),
        as: options.as,
        contentType: 'application/merge-patch+json',
      });
    }),
  ];
  try {
    return await action();
  } finally {
    spies.forEach((spy) => spy.mockRestore());
  }
}

export const auditAgainst = (plane: ControlPlane, objects: unknown[]) =>
  directly(plane, () => runOn(plane, 'audit', '--against', scratchFile(plane, objects), '--quiet'));

/** The pods of `verify --run-pods` alone, without the dry runs before them. */
export async function runPodsOn(
  plane: ControlPlane,
  model: ClusterModel,
  names: string[],
  options: Partial<RunPodsOptions> = {},
  user?: string,
) {
  const [, kubeconfig, , program] = connectionFlags(plane);
  const login = user ? { kubeconfig: kubeconfigAs(plane, user), context: 'limited' } : { kubeconfig };
  const kubectl = await Kubectl.connect({ ...login, kubectl: program }, () => {});
  const tenants = model.tenants.filter(({ name }) => names.includes(name));
  const defaults = { image: 'busybox:1.36', timeoutSeconds: 120, outsideNamespace: 'default' };
  return (await runPods(kubectl, model, tenants, { ...defaults, ...options }, () => {})).results;
}

/**
 * A tenant's results from real pods, as `status: detail` by probe. It takes those of the command and of `runPodsOn`.
 */
export function podResults(results: any[], tenant: string): Record<string, string> {
  const probes = results
    .filter((result) => result.tenant === tenant && result.rule in POD_RULES)
    .flatMap((result) => result.probes ?? result);
  return Object.fromEntries(probes.map(({ probe, status, detail }) => [probe, `${status}: ${detail}`]));
}

/** What `verify` has created in the cluster. */
export async function leftovers(plane: ControlPlane, namespace?: string): Promise<KubeObject[]> {
  return (
    await Promise.all(
      ['Pod', 'ConfigMap'].map((kind) => plane.list(kind, { namespace, labelSelector: LABELS.verifyRun })),
    )
  ).flat();
}

export const objectsOf = (finding: any): string[] => finding.objects.map(describeRef);

/** A plan from the objects as the cluster has them to the objects that it was given. */
export async function planFromCluster(plane: ControlPlane, objects: any[]) {
  const { stdout } = await plane.kubectl([
    'get',
    '--filename',
    scratchFile(plane, { apiVersion: 'v1', kind: 'List', items: objects }),
    '--output=json',
  ]);
  return planOf(synthesizedFrom('live', parseManifests(Buffer.from(stdout), 'live')), synthesizedFrom('dist', objects))
    .changes;
}

/** No command finds anything on a cluster that has just been given these objects. */
export async function expectClean(plane: ControlPlane, objects: unknown[]): Promise<void> {
  expect(await planFromCluster(plane, objects)).toEqual([]);
  const outcomes = [await auditAgainst(plane, objects), await directly(plane, () => runOn(plane, 'verify', '--quiet'))];
  for (const { code, findings, gaps, notes } of outcomes) {
    expect({ code, gaps, notes, findings: findings.filter(({ level }) => level !== 'note') }).toEqual({
      code: 0,
      gaps: [],
      notes: '',
      findings: [],
    });
  }
}

/** The version of every object, bar those that the control plane itself keeps rewriting. */
export async function everything(plane: ControlPlane): Promise<string[]> {
  const kinds = await plane.kubectl(['api-resources', '--verbs=list', '--output=name']);
  const wanted = kinds.stdout.split('\n').filter((name) => name && !/^(events|leases|componentstatuses)\b/.test(name));
  const { ok, stdout, stderr } = await plane.kubectl(['get', wanted.join(','), '--all-namespaces', '--output=json']);
  if (!ok) throw new Error(stderr);
  return JSON.parse(stdout)
    .items.map(
      ({ kind, metadata }: any) => `${kind} ${metadata.namespace}/${metadata.name} ${metadata.resourceVersion}`,
    )
    .sort();
}

/** Waits until controllers have stopped writing, and returns `everything`. */
export async function atRest(plane: ControlPlane): Promise<string[]> {
  await plane.policiesSettled();
  return everything(plane);
}
