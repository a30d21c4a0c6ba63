import { ImportedCluster, importFrom, readCluster, readClusterDump } from '../../commands/import';
import { surveyManifests } from '../../kube/files';
import { Kubectl } from '../../kube/live/kubectl';
import { checked } from '../../model/input';
import { dnsLabel } from '../../model/syntax';
import { plural } from '../../util/collections';
import { printable } from '../../util/escapes';
import { checkSource, CLUSTER_OPTIONS, CONNECTION_USAGE, kindNamed, listed, progressOf } from '../cluster-options';
import { Command, parseCommandLine, UsageError } from '../command';
import { appFiles, checkFree, SNAPSHOT_TEST, writeApp } from '../starter';

const usage = `usage: gpu-tenancy import [FILE...] --out DIR [OPTIONS]

Writes a cdk8s app that declares a running cluster as it is, with no control enforced yet. Reads the live
cluster through kubectl, or FILEs from kubectl get -o yaml or json. Changes nothing there, and overwrites no file.

  --out DIR               where to write the app
  --name NAME             the cluster's id in the app
  --kubernetes-version V  such as 1.34; by default the server's, or in FILEs the kubelets'
  --system-namespace NS   a namespace of the platform, which becomes no tenant (repeatable)
  --none KIND             for a dump: the cluster has no objects of this kind (repeatable)
  --library SPEC          the version of cdk8s-gpu-tenancy to depend on, as for init
${CONNECTION_USAGE}

Exits with 0 if the app covers the cluster, with 1 if something was left out, and with 2 if nothing was written.`;

export const command: Command = {
  usage,
  async run(args, output) {
    const { format, ...connection } = CLUSTER_OPTIONS;
    const [single, repeatable] = [{ type: 'string' }, { type: 'string', multiple: true }] as const;
    const { values, positionals: dumps } = parseCommandLine(args, {
      ...connection,
      'out': single,
      'name': single,
      'kubernetes-version': single,
      'library': single,
      'system-namespace': repeatable,
      'none': repeatable,
    });
    const { out } = values;
    if (!out) {
      throw new UsageError('--out is missing; name the folder for the app');
    }
    checkSource(dumps, values);
    const none = listed(values.none).map(kindNamed);
    const options = {
      name: values.name === undefined ? undefined : checked('--name', 'it', values.name, dnsLabel),
      kubernetesVersion: values['kubernetes-version'],
      systemNamespaces: listed(values['system-namespace']).map((name) =>
        checked('--system-namespace', 'it', name, dnsLabel),
      ),
    };
    const scaffold = { ...appFiles(values.library), 'main.test.ts': SNAPSHOT_TEST };
    checkFree(out, ['main.ts', 'tenants.yaml', ...Object.keys(scaffold)]);

    const reading =
      dumps.length > 0
        ? readClusterDump(surveyManifests(dumps), none)
        : await readCluster(await Kubectl.connect(values, output.note), { progress: progressOf(output, values.quiet) });
    const { cluster, files } = importFrom(reading, options);
    writeApp(out, { ...files, ...scaffold });
    output.print(summary(out, cluster).map(printable).join('\n'));
    return cluster.leftOut.length > 0 ? 1 : 0;
  },
};

function summary(folder: string, { pools, tenants, operator, absent, leftOut }: ImportedCluster): string[] {
  const isOurs = operator?.props !== undefined;
  const needsLabels = pools.some(({ model, needsLabel }) => needsLabel || (isOurs && model.nodes.kind !== 'named'));
  return [
    `Wrote a cdk8s app with ${plural(pools.length, 'pool')} and ${plural(tenants.length, 'tenant')} to ${folder}.`,
    ...(absent.length > 0
      ? [`The dump has no ${absent.join(', ')}, so a team that has only idle ones is missing.`]
      : []),
    ...(leftOut.length > 0 ? ['', 'Left out:', ...leftOut.map((line) => `  ${line}`)] : []),
    '',
    'There, resolve each DECIDE comment in main.ts and tenants.yaml, and run:',
    '',
    '  npm install',
    '  npx jest -u                    # records the snapshot for npm test',
    '  npm run synth',
    '  npx gpu-tenancy audit --against dist --ignore not-applied',
    '',
    isOurs
      ? 'Then apply the ConfigMaps of dist, give operator-values.yaml to the chart version that runs now, ' +
        'and apply the rest.'
      : 'Then apply dist.',
    ...(needsLabels ? ['Last, label the nodes as `npx gpu-tenancy nodes dist --for kubectl` prints.'] : []),
  ];
}
