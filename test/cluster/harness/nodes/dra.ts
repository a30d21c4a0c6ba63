import { Card, profileMemoryMib } from './cards';
import { Gpu } from './types';
import { KubeObject, ref } from '../objects';

const DRIVER = 'gpu.nvidia.com';

/** The DeviceClasses that come with NVIDIA's DRA driver, and the ResourceSlice that it publishes for a node. */
export function draObjects(nodeName: string, card: Card, gpus: Gpu[]): KubeObject[] {
  const device = (name: string, memoryMib: number | undefined, own: Record<string, string>) => {
    const strings = {
      productName: card.product.replace(/^(NVIDIA|Tesla)-/, '$1 ').replace(/(?<!SXM\d|PCIE)-(?!SXM|PCIE)/g, ' '),
      brand: 'Nvidia',
      architecture: card.family?.replace('-', ' ').replace(/\b\w/g, (letter) => letter.toUpperCase()),
      ...own,
    };
    const versions = {
      cudaComputeCapability: card.compute && `${card.compute}.0`,
      driverVersion: '580.0.0',
      cudaDriverVersion: '13.0.0',
    };
    return {
      name,
      attributes: { ...attributes('string', strings), ...attributes('version', versions) },
      capacity: memoryMib ? { memory: { value: `${memoryMib}Mi` } } : {},
    };
  };
  const devices = gpus.flatMap(({ instances }, index) => {
    const name = `gpu-${index}`;
    const uuid = `GPU-${index}-${nodeName}`.slice(0, 40);
    return (
      instances?.map((profile, position) =>
        device(`${name}-mig-${profile.replace(/\W/g, '')}-${position}`, profileMemoryMib(profile), {
          type: 'mig',
          profile,
          uuid: `MIG-${position}-${uuid}`,
          parentUUID: uuid,
        }),
      ) ?? [device(name, card.memoryMib, { type: 'gpu', uuid })]
    );
  });
  const classes = ['gpu', 'mig'].map((type) => ({
    ...ref('DeviceClass', `${type}.nvidia.com`),
    spec: {
      selectors: [
        { cel: { expression: `device.driver == '${DRIVER}' && device.attributes['${DRIVER}'].type == '${type}'` } },
      ],
    },
  }));
  const pool = { name: nodeName, generation: 1, resourceSliceCount: 1 };
  return [
    ...classes,
    { ...ref('ResourceSlice', `${nodeName}-${DRIVER}`), spec: { driver: DRIVER, nodeName, pool, devices } },
  ];
}

function attributes(type: 'string' | 'version', values: Record<string, string | undefined>) {
  return Object.fromEntries(
    Object.entries(values)
      .filter(([, value]) => value)
      .map(([key, value]) => [key, { [type]: value }]),
  );
}
