// Writes main.ts: the cluster and its pools.
import { ImportedCluster } from './cluster';
import { Code, comment, typeScript } from './literals';
import { ImportedPool } from './pools';
import { CATALOGUE } from '../../hardware/catalogue';
import { NodeSource, PoolModel, PriorityLevelModel, Taint } from '../../model/types';
import { nodeCount } from '../../model/units';
import { VISIBLE_DEVICES } from '../../nvidia/device-injection';
import { NVLINK } from '../../nvidia/nvlink';
import { plural, uniqueBy, unlessEmpty } from '../../util/collections';

const POOL_CLASSES = {
  'whole': 'WholeGpuPool',
  'mig': 'MigPartitionedPool',
  'time-sliced': 'SharedTimeSlicedPool',
  'mps': 'SharedMpsPool',
  'cpu': 'CpuPool',
};
const EFFECTS = { NoSchedule: 'NO_SCHEDULE', PreferNoSchedule: 'PREFER_NO_SCHEDULE', NoExecute: 'NO_EXECUTE' };

const LINKED = `DECIDE: pods claim ${NVLINK.channelClass} here. Under enforcement, each such pod needs a whole node.`;

export function mainFile(cluster: ImportedCluster): string {
  const used = new Set(['GpuCluster', 'TenantFile']);
  const code = (text: string, argument?: unknown): Code => {
    used.add(text.split('.')[0]);
    return new Code(text, argument);
  };
  const groups = uniqueBy(
    cluster.tenants.flatMap(({ grants }) => grants.filter(({ pools }) => pools.length > 1)),
    ({ name }) => name,
  );
  const variables = new Map(groups.flatMap(({ pools }) => pools).map((pool) => [pool, variableFor(pool)]));
  const body = [
    'export const app = new App();',
    '',
    ...clusterLines(cluster, code),
    ...cluster.levels.flatMap((level) => ['', levelLine(level, code)]),
    ...cluster.pools.flatMap((pool) => ['', ...poolLines(pool, variables.get(pool.model), code)]),
    ...groups.flatMap(({ name, pools }) => [
      '',
      construction(`new ${code('PoolGroup').text}(cluster, ${typeScript(name)}, `, {
        pools: pools.map((pool) => new Code(variables.get(pool) ?? '')),
      }),
    ]),
    '',
    "export const tenants = new TenantFile(cluster, 'Tenants', { path: join(__dirname, 'tenants.yaml') });",
    '',
    'if (require.main === module) {',
    '  app.synth();',
    ...(cluster.operator?.props ? ["  cluster.writeOperatorValues('operator-values.yaml');"] : []),
    '}',
  ];
  const names = [...used].sort().join(', ');
  return [
    ...(cluster.leftOut.length > 0
      ? ['// Left out of this declaration:', ...cluster.leftOut.flatMap((line) => comment('// ', `- ${line}`))]
      : []),
    "import { join } from 'path';",
    "import { App } from 'cdk8s';",
    ...(names.length < 80
      ? [`import { ${names} } from 'cdk8s-gpu-tenancy';`]
      : ['import {', ...comment('  ', `${names},`), "} from 'cdk8s-gpu-tenancy';"]),
    '',
    ...body,
    '',
  ].join('\n');
}

/** Pools' names differ, and have no underscore. */
const variableFor = ({ name }: PoolModel): string => `pool_${name.replaceAll('-', '_')}`;

type CodeOf = (text: string, argument?: unknown) => Code;

function construction(head: string, props: object): string {
  return `${head}${typeScript(props, '', head.length + 2)});`;
}

function clusterLines({ name, props, enforcement, operator }: ImportedCluster, code: CodeOf): string[] {
  const notes = [
    enforcement === 'OFF'
      ? 'Admission needs Kubernetes 1.30. Until the cluster has that, isolation is placement only.'
      : 'Admission only logs for now. `gpu-tenancy audit --against dist` says what can be enforced next.',
  ];
  if (operator?.leftAlone) {
    notes.push(`The GPU Operator keeps its own values, because ${operator.leftAlone}.`);
  } else if (operator) {
    notes.push(
      'DECIDE: add your other Helm values (`helm get values`) to operator.values before you upgrade the operator. ' +
        `Ours make the toolkit ignore ${VISIBLE_DEVICES}, so a pod that takes GPUs without a request loses them.`,
    );
  }
  if (operator?.props?.extraPluginConfigs ?? operator?.props?.extraMigConfigs) {
    notes.push('The extra configs are those that nodes name now. Remove each when no node or node template names it.');
  }
  const { kubernetesVersion, ...rest } = props;
  return [
    ...notes.flatMap((note) => comment('// ', note)),
    construction(`export const cluster = new GpuCluster(app, ${typeScript(name)}, `, {
      kubernetesVersion,
      enforcement: code(`Enforcement.${enforcement}`),
      gpuStack: operator?.props ? undefined : code('GpuStack.EXTERNAL'),
      ...rest,
      operator: Object.values(operator?.props ?? {}).some((value) => value !== undefined) ? operator?.props : undefined,
    }),
    ...(operator?.hasEscapes
      ? [
          '// DECIDE: these versions have published container escapes. Raise the pins, and remove this.',
          "cluster.acknowledge('container-escape', 'These versions ran when the cluster was imported.');",
        ]
      : []),
  ];
}

function levelLine({ name, value, preempts, existing }: PriorityLevelModel, code: CodeOf): string {
  return construction(`new ${code('PriorityLevel').text}(cluster, ${typeScript(name)}, `, {
    value,
    preemptionPolicy: preempts ? undefined : code('PreemptionPolicy.NEVER'),
    existing,
  });
}

function poolLines({ model, nodes, needsLabel }: ImportedPool, variable: string | undefined, code: CodeOf): string[] {
  const {
    name,
    division: { kind, layouts, replicas, unrenamed },
    gpusPerNode,
    resourceName,
    extraTaints,
    extraResources,
    externalQueues,
    multiNodeNvLink,
    tainted,
  } = model;
  const taints = (list: readonly Taint[]): object[] | undefined =>
    unlessEmpty(
      list.map(({ key, value, effect }) => ({
        key,
        value: value || undefined,
        effect: code(`TaintEffect.${EFFECTS[effect]}`),
      })),
    );
  const nodesOf = (source: NodeSource): Code => {
    if (source.kind === 'existing') {
      return code('Nodes.existing', { count: source.count, labels: source.labels, taints: taints(source.taints) });
    }
    return 'names' in source ? code('Nodes.named', source.names) : code('Nodes.provisioned', source.count);
  };
  const note =
    'DECIDE: no label tells these nodes apart. ' +
    `Give the pool's nodeLabels to ${nodes.map((node) => node.name).join(', ')}.`;
  const grown = `DECIDE: it has ${plural(nodes.length, 'node')} now. The count is what its queues' quotas need.`;
  return [
    ...(needsLabel ? comment('// ', note) : []),
    ...(multiNodeNvLink ? comment('// ', LINKED) : []),
    ...(nodeCount(model) > nodes.length ? comment('// ', grown) : []),
    construction(
      `${variable ? `const ${variable} = ` : ''}new ${code(POOL_CLASSES[kind]).text}(cluster, ${typeScript(name)}, `,
      {
        gpu: cardOf(model, code),
        gpusPerNode,
        ...(layouts?.length === 1 ? { slices: layouts[0] } : { layouts }),
        replicas,
        renameShares: unrenamed ? false : undefined,
        resourceName,
        nodes: nodesOf(model.nodes),
        extraNodeTaints: taints(extraTaints),
        extraResources: unlessEmpty(extraResources),
        externalQueues,
        multiNodeNvLink,
        tainted: tainted ? undefined : false,
      },
    ),
  ];
}

/** The name of a card's constant in GpuModel. */
export const constantOf = (card: string): string => (card === 'H100-94GB' ? 'H100_NVL' : card.replaceAll('-', '_'));

function cardOf({ gpu }: PoolModel, code: CodeOf): Code {
  const { name = '', memoryGb, productLabels } = gpu ?? {};
  return CATALOGUE[name] === gpu
    ? code(`GpuModel.${constantOf(name)}`)
    : code('GpuModel.custom', { name, memoryGb, productLabels });
}
