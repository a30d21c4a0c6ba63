// A cluster that was set up by hand, and what `import` makes of a dump.
import { readFileSync } from 'fs';
import { join } from 'path';
import { binding, loadApp, writeDump } from './support';
import { readModel } from '../../../src/releases/records';
import { emptyFolder, gpuTenancy } from '../../cli/folders';
import {
  A100,
  clusterPolicy,
  configMap,
  gfd,
  GPU,
  holder,
  layout,
  migMap,
  namespace,
  node,
  object,
  pod,
  quota,
} from '../audit/fixtures';

export const NONE = ['--none', 'Pod,Namespace,ResourceQuota,RoleBinding', '--kubernetes-version', '1.34'];
export const SLICE = 'nvidia.com/mig-1g.10gb';

export async function imported(items: any[], flags = NONE) {
  const folder = join(emptyFolder(), 'app');
  const spaces = [...new Set(items.flatMap(({ metadata }) => metadata.namespace ?? []))].map((name) =>
    namespace(name, ''),
  );
  const declared = new Set(items.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name));
  const dump = writeDump(emptyFolder(), [...spaces.filter(({ metadata }) => !declared.has(metadata.name)), ...items]);
  const result = await gpuTenancy('import', dump, '--out', folder, ...flags);
  expect(result.stderr).toBe('');
  const app = loadApp(folder);
  const [main, tenants] = ['main.ts', 'tenants.yaml'].map((name) => readFileSync(join(folder, name), 'utf8'));
  return { ...result, ...app, folder, main, tenants, model: readModel(app.objects)! };
}

export const l4 = (name: string, labels = {}, count = 4, taints?: object[]) =>
  node(name, { [GPU]: count }, { ...gfd({ 'gpu.product': 'NVIDIA-L4', 'gpu.count': 4 }), ...labels }, taints);
export const a100 = (resources: Record<string, number>, labels = {}) =>
  node('a100', resources, gfd({ 'gpu.product': A100, 'gpu.count': 2, 'mig.strategy': 'mixed', ...labels }));
export const sliced = (name: string, labels = {}) => l4(name, { ...gfd({ 'gpu.replicas': 4 }), ...labels }, 16);
export const SHARING = { version: 'v1', sharing: { timeSlicing: { resources: [{ name: GPU, replicas: 4 }] } } };

export function campus() {
  const driver = {
    version: '580.65.06',
    repository: 'registry.example/nvidia',
    env: [{ name: 'HTTPS_PROXY', value: 'hunter2' }],
  };
  const env = [
    { name: 'CONTAINERD_SOCKET', value: '/run/k3s/containerd/containerd.sock' },
    { name: 'TOKEN', value: 'hunter2' },
  ];
  return [
    clusterPolicy({
      driver,
      toolkit: { version: 'v1.20.0', env },
      devicePlugin: { config: { name: 'plugin' } },
      migManager: { config: { name: 'mig' } },
    }),
    configMap('plugin', { four: SHARING, unused: SHARING }),
    migMap({ half: [layout({ '1g.10gb': 7 }, { devices: [0] }), { 'devices': [1], 'mig-enabled': false }] }),
    ...['l4-1', 'l4-2'].map((name) =>
      l4(name, { partition: 'train' }, 4, [{ key: 'dedicated', value: 'gpu', effect: 'NoSchedule' }]),
    ),
    sliced('l4-3', gfd({ 'device-plugin.config': 'four' })),
    a100({ [GPU]: 1, [SLICE]: 7 }, { 'mig.config': 'half' }),
    node('cpu', {}),
    namespace('vision', 'restricted'),
    quota('vision', { [`requests.${GPU}`]: '6', 'requests.cpu': '1500m', 'memory': '64Gi' }),
    binding(
      'vision',
      'admin',
      { kind: 'Group', name: 'vision' },
      { kind: 'ServiceAccount', name: 'ci', namespace: 'tools' },
    ),
    binding('vision', 'view', { kind: 'User', name: 'no' }, { kind: 'Group', name: 'system:authenticated' }),
    binding('vision', 'edit', { kind: 'Group', name: 'interns' }),
    holder('vision', 'l4-1'),
    holder('speech', 'a100', SLICE),
    holder('speech', 'l4-3'),
    pod('speech', 'loader', 'cpu', {
      priorityClassName: 'batch',
      volumes: [{ name: 'data', nfs: { server: 'nfs', path: '/' } }],
      container: {
        env: [{ name: 'PASSWORD', value: 'hunter2' }],
        securityContext: { capabilities: { add: ['IPC_LOCK', 'CHOWN', 'SYS_ADMIN'] } },
      },
    }),
    object('v1', 'Service', 'demo', 'speech', { spec: { type: 'NodePort' } }),
    object('v1', 'Secret', 'key', 'speech', { stringData: { key: 'hunter2' } }),
    holder('course', 'l4-3'),
    pod('web', 'front', 'cpu'),
  ];
}
