// Writes main.ts: the cluster and its pools.
import { ImportedCluster } from './cluster';
import { Code, comment, typeScript } from './literals';
import { ImportedPool } from './pools';
import { CATALOGUE } from '../../hardware/catalogue';
import { unlessEmpty } from '../../model/collections';
import { NodeSource, PoolModel, Taint } from '../../model/types';

const POOL_CLASSES = {
  'whole': 'WholeGpuPool', 'mig': 'MigPartitionedPool', 'time-sliced': 'SharedTimeSlicedPool', 'mps': 'SharedMpsPool', 'cpu': 'CpuPool',
};
const EFFECTS = { NoSchedule: 'NO_SCHEDULE', PreferNoSchedule: 'PREFER_NO_SCHEDULE', NoExecute: 'NO_EXECUTE' };

export function mainFile(cluster: ImportedCluster): string {
  const used = new Set(['GpuCluster', 'TenantFile']);
  const code = (text: string, argument?: unknown): Code => {
    used.add(text.split('.')[0]);
    return new Code(text, argument);
  };
  const body = [
    'export const app = new App();',
    '',
    ...clusterLines(cluster, code),
    ...cluster.pools.flatMap((pool) => ['', ...poolLines(pool, code)]),
    '',
    'export const tenants = new TenantFile(cluster, \'Tenants\', { path: join(__dirname, \'tenants.yaml\') });',
    '',
    'if (require.main === module) {',
    '  app.synth();',
    ...cluster.operator?.props ? ['  cluster.writeOperatorValues(\'operator-values.yaml\');'] : [],
    '}',
  ];
  const names = [...used].sort().join(', ');
  return [
    ...cluster.leftOut.length > 0 ? ['// Left out of this declaration:', ...cluster.leftOut.flatMap((line) => comment('// ', `- ${line}`))] : [],
    'import { join } from \'path\';',
    'import { App } from \'cdk8s\';',
    ...names.length < 80 ? [`import { ${names} } from 'cdk8s-gpu-tenancy';`] : ['import {', ...comment('  ', `${names},`), '} from \'cdk8s-gpu-tenancy\';'],
    '',
    ...body,
    '',
  ].join('\n');
}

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
    notes.push('DECIDE: add your other Helm values (`helm get values`) to operator.values before you upgrade the operator. '
      + 'Ours make the toolkit ignore NVIDIA_VISIBLE_DEVICES, so a pod that takes GPUs without a request loses them.');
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
    ...operator?.hasEscapes ? [
      '// DECIDE: these versions have published container escapes. Raise the pins, and remove this.',
      'cluster.acknowledge(\'container-escape\', \'These versions ran when the cluster was imported.\');',
    ] : [],
  ];
}

function poolLines({ model, nodes, needsLabel }: ImportedPool, code: CodeOf): string[] {
  const { name, division: { kind, layouts, replicas, unrenamed }, gpusPerNode, resourceName, extraTaints, tainted } = model;
  const taints = (list: readonly Taint[]): object[] | undefined => unlessEmpty(list.map(({ key, value, effect }) => (
    { key, value: value || undefined, effect: code(`TaintEffect.${EFFECTS[effect]}`) }
  )));
  const nodesOf = (source: NodeSource): Code => {
    if (source.kind === 'existing') {
      return code('Nodes.existing', { count: source.count, labels: source.labels, taints: taints(source.taints) });
    }
    return 'names' in source ? code('Nodes.named', source.names) : code('Nodes.provisioned', source.count);
  };
  const note = `DECIDE: no label tells these nodes apart. Give the pool's nodeLabels to ${nodes.map((node) => node.name).join(', ')}.`;
  return [
    ...needsLabel ? comment('// ', note) : [],
    construction(`new ${code(POOL_CLASSES[kind]).text}(cluster, ${typeScript(name)}, `, {
      gpu: cardOf(model, code),
      gpusPerNode,
      ...layouts?.length === 1 ? { slices: layouts[0] } : { layouts },
      replicas,
      renameShares: unrenamed ? false : undefined,
      resourceName,
      nodes: nodesOf(model.nodes),
      extraNodeTaints: taints(extraTaints),
      tainted: tainted ? undefined : false,
    }),
  ];
}

/** The name of a card's constant in GpuModel. */
export const constantOf = (card: string): string => (card === 'H100-94GB' ? 'H100_NVL' : card.replaceAll('-', '_'));

function cardOf({ gpu }: PoolModel, code: CodeOf): Code {
  const { name = '', memoryGb, productLabels } = gpu ?? {};
  return CATALOGUE[name] === gpu ? code(`GpuModel.${constantOf(name)}`) : code('GpuModel.custom', { name, memoryGb, productLabels });
}
