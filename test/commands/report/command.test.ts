import { writeFileSync } from 'fs';
import { join } from 'path';
import { company, HOSTILE, hostile, objectsOf } from './clusters';
import { folderOf, gpuTenancy } from '../../cli/folders';
import { find, newCluster } from '../../support/declare';

const report = (objects: any[], ...args: string[]) => gpuTenancy('report', folderOf(objects), ...args);

const COMPANY = objectsOf(company());

test('the text form leads with the verdict, and keeps scheduling and isolation apart', async () => {
  const { code, stdout } = await report(COMPANY);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Isolation report: test\n=+\n\nads and search share GPU memory on the GPUs of pool dev/);
  expect(stdout).toContain('This cluster relies on MIG partitioning');
  expect([...stdout.matchAll(/^(.*)\n-+$/gm)].map((match) => match[1])).toEqual([
    'Controls',
    'Scheduling',
    'Isolation',
    'Exceptions',
    'Warnings',
    'What manifests cannot give',
    'Evidence',
  ]);
  expect(stdout).toContain('the GPUs of pool dev: 1 trusted tenant (search)');
  expect(stdout).toContain('a path out, to: 1 outsider (search)');
  expect(stdout).toContain('No grant reaches 6 shares.');
  expect(stdout).toContain('does not claim compliance or certification');
});

test.each(['text', 'markdown', 'json', 'html'])(
  'the %s form names a removed binding, and the command exits with 1',
  async (format) => {
    const removed = find(COMPANY, 'ValidatingAdmissionPolicyBinding', 'gpu-tenancy-pods');
    const { code, stdout } = await report(
      COMPANY.filter((object) => object !== removed),
      '--format',
      format,
    );
    expect(code).toBe(1);
    expect(stdout).toContain('relies on placement only');
    expect(stdout).toContain('ValidatingAdmissionPolicyBinding gpu-tenancy-pods is missing');
  },
);

test('a cluster without pools or tenants has a report', async () => {
  expect(await report(objectsOf(newCluster()))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('This cluster has no tenants.'),
  });
});

test.each([
  [COMPANY, ['--format', 'pdf'], /--format is 'pdf'; use one of text, markdown, json, html/],
  [COMPANY, ['other'], /got 2 paths/],
  [[find(COMPANY, 'Namespace', 'ads')], [], /no GpuCluster's records/],
])('a mistake gives exit code 2, its cause and no report (%#)', async (objects, args, cause) => {
  expect(await report(objects, ...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
});

describe('hostile text', () => {
  const objects = objectsOf(hostile());
  find(objects, 'RoleBinding', 'constructor-1-admins').subjects.push({ kind: 'User', name: '\u001b[2J\n# Enforced' });

  test.each(['text', 'markdown', 'json', 'html'])(
    'cannot move the cursor, start a line or reorder one in the %s form',
    async (format) => {
      const { stdout } = await report(objects, '--format', format);
      expect(stdout).toContain('gnirts');
      expect(stdout).not.toMatch(/[\u001b\u202E]|^# Enforced/m);
    },
  );

  test('comes back from JSON as it was', async () => {
    expect(JSON.parse((await report(objects, '--format', 'json')).stdout).warnings[0].reason).toBe(HOSTILE);
  });

  test('makes no markup, link or column in Markdown', async () => {
    const { stdout } = await report(objects, '--format', 'markdown');
    expect(stdout).toContain(
      String.raw`\</script\>\<img src=x onerror=alert(1)\> \| \*\*b\*\* \[l\](https:&#8288;//x.example) \`c\` \&amp; \<!--`,
    );
    expect(stdout.replace(/\\./g, '')).not.toMatch(/[<`[]/);
  });

  test('makes no element in HTML', async () => {
    const { stdout } = await report(objects, '--format', 'html');
    expect(stdout).not.toMatch(/<img|<!--/);
    expect(stdout.match(/<\/script>/g)).toHaveLength(2);
  });
});

test('report and plan refuse a folder whose kustomization has a patch, and read one that only lists its file', async () => {
  const [plain, folder] = [folderOf(COMPANY), folderOf(COMPANY)];
  const runBoth = async (kustomization: string) => {
    writeFileSync(join(folder, 'kustomization.yaml'), kustomization);
    return [await gpuTenancy('report', folder), await gpuTenancy('plan', plain, folder)];
  };
  expect(await runBoth('resources: [cluster.yaml]')).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(
    await runBoth('resources: [cluster.yaml]\npatches: [{ path: drop.yaml, target: { kind: NetworkPolicy } }]'),
  ).toEqual(Array(2).fill({ code: 2, stdout: '', stderr: expect.stringContaining(`kubectl kustomize ${folder}`) }));
});
