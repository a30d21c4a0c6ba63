// Kubeflow's Spark operator. Spark builds a pod on the role's template, and the operator's webhook adds the rest.
import { Cursor } from './cursor';
import { merged } from './merge';
import { asResourceField, FieldEdit, Finder, FoundTemplate, under, WorkloadKinds } from './template';
import { FieldPath, Fields } from '../../util/data';

type Role = 'driver' | 'executor';

/** The fields of a pod's spec that a role has under the same name. */
const POD_FIELDS = [
  'nodeSelector',
  'affinity',
  'priorityClassName',
  'hostNetwork',
  'initContainers',
  'terminationGracePeriodSeconds',
];

const MEBIBYTES = { k: 1 / 1024, m: 1, g: 1024, t: 1024 ** 2 };
const LEAST_OVERHEAD_MIB = 384;

/** Spark's sizes are binary, and a bare number is in MiB. */
function mebibytes(size: unknown): number | undefined {
  const [, amount, unit = 'm'] = /^(\d+)([kmgt])?i?b?$/.exec(String(size).toLowerCase()) ?? [];
  return amount === undefined ? undefined : Number(amount) * MEBIBYTES[unit as keyof typeof MEBIBYTES];
}

function resourcesOf(spec: Cursor, role: Role): Fields {
  const own = spec.at(role);
  const conf = spec.at('sparkConf').fields;
  const setting = (key: string): unknown => own.fields[key] ?? conf[`spark.${role}.${key}`];
  const heap = mebibytes(setting('memory')) ?? 1024;
  const isJvm = ['Java', 'Scala'].includes(spec.text('type') ?? '');
  const factor = Number(spec.fields.memoryOverheadFactor ?? (isJvm ? 0.1 : 0.4));
  const overhead = mebibytes(setting('memoryOverhead')) ?? Math.max(LEAST_OVERHEAD_MIB, Math.floor(heap * factor));
  const memory = `${Math.ceil(heap + overhead)}Mi`;

  const gpu = own.at('gpu');
  const vendor = conf[`spark.${role}.resource.gpu.vendor`];
  const name = gpu.text('name') ?? (vendor ? `${String(vendor)}/gpu` : undefined);
  const amount = gpu.fields.quantity ?? conf[`spark.${role}.resource.gpu.amount`];
  const devices = name && amount ? { [name]: String(amount) } : {};
  return {
    requests: { cpu: own.fields.coreRequest ?? setting('cores') ?? 1, memory, ...devices },
    limits: { cpu: own.fields.coreLimit, memory, ...devices },
  };
}

function executors(spec: Cursor): number {
  const conf = spec.at('sparkConf').fields;
  const dynamic = spec.at('dynamicAllocation');
  const stated = spec.at('executor').count('instances', Number(conf['spark.executor.instances'] ?? 0) || 0);
  return dynamic.fields.enabled === true
    ? Math.max(stated, dynamic.count('initialExecutors', 0), dynamic.count('minExecutors', 0))
    : stated || 1;
}

function sparkPod(spec: Cursor, role: Role): FoundTemplate {
  const own = spec.at(role);
  const base = own.at('template', 'spec');
  const variables = Object.entries(own.at('envVars').fields).map(([name, value]) => ({ name, value }));
  const main = {
    name: base.at('containers').items().at(0)?.text('name') ?? `spark-kubernetes-${role}`,
    image: own.text('image') ?? spec.text('image'),
    ...own.pick(['securityContext', 'volumeMounts']),
    env: [...variables, ...own.at('env').values()],
    resources: resourcesOf(spec, role),
  };
  const mounted = [own, ...own.at('sidecars').items(), ...own.at('initContainers').items()]
    .flatMap((container) => container.at('volumeMounts').items())
    .map((mount) => mount.text('name'));
  const podSpec = merged(base.fields, spec.pick(['nodeSelector']), own.pick(POD_FIELDS), {
    securityContext: own.fields.podSecurityContext,
    tolerations: [...base.at('tolerations').values(), ...own.at('tolerations').values()],
    volumes: spec
      .at('volumes')
      .items()
      .filter((volume) => mounted.includes(volume.text('name')))
      .map(({ value }) => value),
    containers: [main, ...own.at('sidecars').values()],
  });

  const locate = ([part, ...field]: FieldPath): FieldPath | undefined => {
    const [first, index, inner] = field;
    if (first === 'containers') {
      return index === 0 ? [...own.path, inner === 'resources' ? 'gpu' : inner] : undefined;
    }
    // The operator refuses a selector of a role beside one of the application.
    const hasSharedSelector = first === 'nodeSelector' && spec.at('nodeSelector').exists;
    const isOwn = part === 'metadata' || first === 'tolerations' || POD_FIELDS.includes(String(first));
    return isOwn && !hasSharedSelector ? [...own.path, ...field] : undefined;
  };
  const edit = (field: FieldPath, value: unknown): FieldEdit[] | undefined => {
    const asked = asResourceField(field);
    if (asked?.container === 0 && own.at('gpu').exists) {
      const gpu = { name: asked.resource, quantity: Number(value) };
      return value === undefined ? [] : [[own.at('gpu').path, gpu]];
    }
    if (field[1] === 'nodeSelector' && !locate(field)) {
      // The required affinity holds the pod on its pool just as well.
      return [];
    }
    const path = field[1] === 'containers' ? undefined : locate(field);
    return path && [[path, value]];
  };

  const metadata = merged(own.at('template', 'metadata').fields, own.pick(['labels', 'annotations']));
  const unread = Object.keys(spec.at('sparkConf').fields).find((key) =>
    new RegExp(`^spark\\.kubernetes\\.(${role}\\.)?(podTemplateFile|node\\.selector\\.|volumes\\.hostPath)`).test(key),
  );
  return {
    path: own.path,
    template: { metadata, spec: podSpec },
    replicas: role === 'driver' ? 1 : executors(spec),
    locate,
    edit,
    hidden: unread && `the setting ${unread}`,
  };
}

const application: Finder = (spec) => (spec.exists ? [sparkPod(spec, 'driver'), sparkPod(spec, 'executor')] : []);

export const SPARK: WorkloadKinds = {
  'sparkoperator.k8s.io/SparkApplication': { find: application, queued: 'never', ends: 'together' },
  'sparkoperator.k8s.io/ScheduledSparkApplication': {
    find: under(['template'], application),
    queued: 'never',
    ends: 'together',
  },
};
