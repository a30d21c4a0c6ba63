// Stands in for NVIDIA's or AMD's device plugin: it hands out device files that no driver is behind.
import { join } from 'node:path';
import { call, field, repeated, serve } from './grpc';
import { Device } from '../../cluster/harness/nodes/device-plugin';

/**
 * A slice is reached through its card and two capability devices, one for its GPU instance and one for its compute
 * instance.
 */
export function capabilitiesOf({ gpu, instance }: Device): number[] {
  return instance === undefined ? [] : [0, 1].map((index) => 3 + gpu * 16 + instance * 2 + index);
}

function pathsOf(device: Device): string[] {
  if (device.resource === 'amd.com/gpu') {
    return ['/dev/kfd', `/dev/dri/renderD${128 + device.gpu}`];
  }
  return [`/dev/nvidia${device.gpu}`, ...capabilitiesOf(device).map((minor) => `/dev/nvidia-caps/nvidia-cap${minor}`)];
}

/** Serves one plugin for each resource, in the kubelet's plugin folder, and registers it. */
export async function startDevicePlugins(folder: string, devices: Device[]): Promise<void> {
  const allocate = (container: Buffer) => {
    const paths = new Set(repeated(container).flatMap((id) => pathsOf(devices[Number(id.toString())])));
    return field(1, ...[...paths].map((path) => field(3, field(1, path), field(2, path), field(3, 'rw'))));
  };
  for (const [index, resource] of [...new Set(devices.map((device) => device.resource))].entries()) {
    const listed = devices.flatMap((device, id) =>
      device.resource === resource ? field(1, field(1, String(id)), field(2, 'Healthy')) : [],
    );
    await serve(join(folder, `${index}.sock`), (method, request) => {
      if (method === 'ListAndWatch') return { fields: listed, more: true };
      return { fields: method === 'Allocate' ? repeated(request).map(allocate) : [] };
    });
    await call(join(folder, 'kubelet.sock'), '/v1beta1.Registration/Register', [
      field(1, 'v1beta1'),
      field(2, `${index}.sock`),
      field(3, resource),
    ]);
  }
}
