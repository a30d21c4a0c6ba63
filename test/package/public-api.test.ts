import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'fs';
import { join } from 'path';
import { attempt, ROOT } from './shell';

const read = (file: string) => JSON.parse(readFileSync(join(ROOT, file), 'utf8'));

/** jsii-diff wants a package, and finds its peers in the checkout's node_modules. */
function compareWith(released: object) {
  const folder = join(ROOT, 'dist/released-api');
  mkdirSync(folder, { recursive: true });
  try {
    const { name, version, peerDependencies } = read('package.json');
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ name, version, peerDependencies, jsii: {} }));
    writeFileSync(join(folder, '.jsii'), JSON.stringify(released));
    return attempt(ROOT, 'npx', 'jsii-diff', folder, '.', '--error-on', 'all');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test('the compiled API breaks nothing in the released one', () => {
  expect(compareWith(read('api/released.json'))).toMatchObject({ status: 0 });
});

test('that check fails when a released member is gone', () => {
  const released = read('api/released.json');
  released.types['cdk8s-gpu-tenancy.GpuTenant'].methods.push({ name: 'evict', docs: { stability: 'stable' } });
  expect(compareWith(released)).toMatchObject({ status: 1, output: expect.stringContaining('evict') });
});

/**
 * jsii-diff lets a prop that is only passed in take more values, but a program may also read the props that it holds.
 */
function retypedProps(released: any): string[] {
  const { types } = read('.jsii');
  const shapeOf = ({ type, optional }: any = {}) => JSON.stringify([type, optional]);
  return Object.values<any>(released.types).flatMap(({ fqn, name, properties = [] }) =>
    properties
      .filter(
        (prop: any) =>
          shapeOf(prop) !== shapeOf(types[fqn].properties.find((current: any) => current.name === prop.name) ?? prop),
      )
      .map((prop: any) => `${name}.${prop.name}`),
  );
}

test('a program that reads a released prop gets the released type', () => {
  const released = read('api/released.json');
  expect(retypedProps(released)).toEqual([]);
  released.types['cdk8s-gpu-tenancy.TenantQuota'].properties.find(({ name }: any) => name === 'cpu').optional =
    undefined;
  expect(retypedProps(released)).toEqual(['TenantQuota.cpu']);
});

test('every public member has a comment, and every optional prop its default', () => {
  const undocumented = Object.values<any>(read('.jsii').types).flatMap((type) => [
    ...(type.docs?.summary ? [] : [type.name]),
    ...[...(type.properties ?? []), ...(type.methods ?? []), ...(type.members ?? [])]
      .filter(({ docs, optional }) => !docs?.summary || (type.datatype && optional && !docs.default))
      .map(({ name }) => `${type.name}.${name}`),
  ]);
  expect(undocumented).toEqual([]);
});
