// NVIDIA's NIM operator and Dynamo.
import { Cursor } from './cursor';
import { merged } from './merge';
import {
  asResourceField,
  editsFor,
  FieldEdit,
  Finder,
  FoundTemplate,
  Held,
  podTemplate,
  WorkloadKinds,
} from './template';
import { FieldPath, Fields } from '../../util/data';

// eslint-disable-next-line no-restricted-syntax -- every kind is in this folder, which lies above src/nvidia
const GROUP = 'nvidia.com';
const GPU = `${GROUP}/gpu`;

const NIM_POD_FIELDS = ['nodeSelector', 'tolerations', 'affinity', 'runtimeClassName', 'priorityClassName'];

/** A NIM that states no GPUs gets those of its model's profile, or of its tensor parallelism on several nodes. */
const nimService: Finder = (spec) => {
  const parallelism = spec.at('multiNode', 'parallelism');
  const resources = spec.at('resources');
  const stated = resources.at('limits').fields[GPU] ?? resources.at('requests').fields[GPU];
  const claims = spec.at('draResources').items().length > 0;
  const implied = stated === undefined && !claims ? { limits: { [GPU]: parallelism.count('tensor') } } : {};
  const isByProfile = stated === undefined && !parallelism.exists;
  const main = { name: 'nim', ...spec.pick(['env']), resources: merged(resources.fields, implied) };
  const helpers = (key: string): Fields[] =>
    spec
      .at(key)
      .items()
      .map((each) => each.pick(['name', 'env', 'resources']));
  const hostPath = spec.at('storage').text('hostPath');
  const podSpec = {
    ...spec.pick(NIM_POD_FIELDS),
    // The operator leaves it out on several nodes.
    ...(parallelism.exists && { affinity: undefined }),
    initContainers: helpers('initContainers'),
    containers: [main, ...helpers('sidecarContainers')],
    volumes: hostPath ? [{ name: 'model-store', hostPath: { path: hostPath } }] : [],
  };

  const locate = ([part, ...field]: FieldPath): FieldPath | undefined => {
    if (field[0] === 'containers') {
      return field[1] === 0 ? [...spec.path, ...field.slice(2)] : undefined;
    }
    return part === 'metadata' || NIM_POD_FIELDS.includes(String(field[0])) ? [...spec.path, ...field] : undefined;
  };
  const edit = (field: FieldPath, value: unknown): FieldEdit[] | undefined => {
    const path = locate(field);
    const asked = asResourceField(field);
    if (field[1] === 'affinity' && parallelism.exists) {
      return [];
    }
    if (asked?.resource !== GPU) {
      return path && [[path, value]];
    }
    if (isByProfile && value === '1') {
      // One GPU is only what is assumed here, and must not replace the profile's number.
      return [];
    }
    // Without this name the operator would add whole GPUs, and it adds no limit to a request.
    return ['limits', 'requests'].map((list) => [[...resources.path, list, GPU], value ?? '0']);
  };

  const scale = spec.at('scale');
  const groups = scale.fields.enabled === true ? scale.at('hpa').count('minReplicas') : spec.count('replicas');
  const byProfile = isByProfile ? "its model's profile, for the number of GPUs" : undefined;
  const found = {
    path: spec.path,
    template: { metadata: spec.pick(['labels', 'annotations']), spec: podSpec },
    replicas: groups * parallelism.count('pipeline'),
    locate,
    edit,
    hidden: claims ? 'the claims that its draResources stand for' : byProfile,
  };
  return spec.exists ? [found] : [];
};

/** The Service and the claim that the operator makes, as far as admission and the quota read them. */
function nimObjects(spec: Cursor): Held[] {
  const service = spec.at('expose', 'service');
  const claim = spec.at('storage', 'pvc');
  const serviceSpec = { type: service.text('type'), ports: [{ port: service.count('port', 8000) }] };
  const claimSpec = {
    accessModes: [claim.text('volumeAccessMode') ?? 'ReadWriteOnce'],
    storageClassName: claim.text('storageClass'),
    resources: { requests: { storage: claim.fields.size } },
  };
  const made = ({ path }: Cursor, kind: string, its: Fields): Held => ({
    path,
    value: { apiVersion: 'v1', kind, spec: its },
  });
  return [
    ...(service.exists ? [made(service, 'Service', serviceSpec)] : []),
    ...(claim.fields.create === true ? [made(claim, 'PersistentVolumeClaim', claimSpec)] : []),
  ];
}

const pipelineServices = (spec: Cursor): Cursor[] =>
  spec
    .at('services')
    .items()
    .filter(({ fields }) => fields.enabled === true)
    .map((service) => service.at('spec'));

const CACHE_POD_FIELDS = ['nodeSelector', 'tolerations', 'runtimeClassName'];

/** The job that downloads a model. Without a selector of its own, it goes to a node with one of NVIDIA's cards. */
const nimCache: Finder = (spec) => {
  const resources = spec.at('resources').pick(['cpu', 'memory']);
  const main = { name: 'nim-cache', ...spec.pick(['env']), resources: { requests: resources, limits: resources } };
  const nodeSelector = { 'feature.node.kubernetes.io/pci-10de.present': 'true' };
  const podSpec = { nodeSelector, ...spec.pick(CACHE_POD_FIELDS), containers: [main] };
  const locate = ([, ...field]: FieldPath): FieldPath | undefined =>
    CACHE_POD_FIELDS.includes(String(field[0])) ? [...spec.path, ...field] : undefined;
  // It has no affinity, and the selector is enough.
  const edit = (field: FieldPath, value: unknown): FieldEdit[] | undefined =>
    field[1] === 'affinity' ? [] : editsFor({ locate }, field, value);
  return [{ path: spec.path, template: { metadata: {}, spec: podSpec }, replicas: 1, locate, edit }];
};

/** Dynamo's first API calls a GPU `gpu`, unless `gpuType` names another resource. */
function dynamoQuantities(list: Cursor): Fields {
  const gpus = { [list.text('gpuType') ?? GPU]: list.fields.gpu };
  return merged(list.pick(['cpu', 'memory']), gpus, list.at('custom').fields);
}

function alphaComponent(component: Cursor, graph: Cursor, replicas: number): FoundTemplate {
  const extra = component.at('extraPodSpec');
  const resources = component.at('resources');
  const { mainContainer: _, ...podSpec } = extra.fields;
  const stated = {
    env: [...graph.at('envs').values(), ...component.at('envs').values()],
    resources: {
      limits: dynamoQuantities(resources.at('limits')),
      requests: dynamoQuantities(resources.at('requests')),
      ...resources.pick(['claims']),
    },
  };
  const own = extra.at('mainContainer');
  const main = merged({ name: 'main' }, own.fields, stated);

  const locate = ([part, ...field]: FieldPath): FieldPath => {
    const [first, index, ...inner] = field;
    if (part === 'metadata') {
      return [...component.path, 'extraPodMetadata', ...field];
    }
    if (first !== 'containers' || typeof index !== 'number') {
      return [...extra.path, ...field];
    }
    const mainPath = inner[0] === 'resources' ? component.path : own.path;
    return index === 0 ? [...mainPath, ...inner] : [...extra.path, first, index - 1, ...inner];
  };
  const edit = (field: FieldPath, value: unknown): FieldEdit[] => {
    const asked = asResourceField(field);
    if (asked?.container !== 0) {
      return [[locate(field), value]];
    }
    const list = resources.at(asked.list);
    const inContainer = own.at('resources', asked.list, asked.resource);
    const isCalledGpu = asked.resource === (list.text('gpuType') ?? GPU) && !list.at('custom').fields[asked.resource];
    const usual = isCalledGpu ? list.at('gpu') : list.at('custom', asked.resource);
    return [[(inContainer.value === undefined ? usual : inContainer).path, value]];
  };

  const metadata = merged(
    ...[graph, component, component.at('extraPodMetadata')].map((each) => each.pick(['labels', 'annotations'])),
  );
  const spec = { ...podSpec, containers: [main, ...extra.at('containers').values()] };
  return { path: component.path, template: { metadata, spec }, replicas, locate, edit };
}

/** Fields with which the operator makes further pods or claims. */
const DYNAMO_EXTRAS = ['roles', 'experimental', 'gpuMemoryService', 'failover'];

function dynamoComponent(component: Cursor, graph: Cursor): FoundTemplate[] {
  const nodes = component.at('multinode').exists ? component.at('multinode').count('nodeCount', 2) : 1;
  const replicas = component.count('replicas') * nodes;
  const plain = podTemplate(component.at('podTemplate'), replicas);
  const extra = Object.keys(component.pick(DYNAMO_EXTRAS)).at(0);
  const found = plain.length > 0 ? plain : [alphaComponent(component, graph, replicas)];
  return found.map((each) => ({ ...each, hidden: extra && `its setting ${extra}` }));
}

const dynamoGraph: Finder = (spec) =>
  [...spec.at('services').items(), ...spec.at('components').items()]
    .filter(({ exists }) => exists)
    .flatMap((component) => dynamoComponent(component, spec));

export const NIM_AND_DYNAMO: WorkloadKinds = {
  [`apps.${GROUP}/NIMService`]: { find: nimService, holds: nimObjects, queued: 'never' },
  [`apps.${GROUP}/NIMPipeline`]: {
    find: (spec, context) => pipelineServices(spec).flatMap((service) => nimService(service, context)),
    holds: (spec) => pipelineServices(spec).flatMap(nimObjects),
    queued: 'never',
  },
  [`apps.${GROUP}/NIMCache`]: { find: nimCache, holds: nimObjects, queued: 'never', ends: 'together' },
  [`${GROUP}/DynamoGraphDeployment`]: { find: dynamoGraph, queued: 'never' },
  [`${GROUP}/DynamoComponentDeployment`]: { find: (spec) => dynamoComponent(spec, new Cursor({})), queued: 'never' },
};
