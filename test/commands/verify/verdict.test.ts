import { PROBES } from '../../../src/admission/probes';
import { resultTable } from '../../../src/commands/verify';
import { Answer } from '../../../src/commands/verify/dry-run';
import { verdictOn } from '../../../src/commands/verify/verdict';
import { gpuTenancy } from '../../cli/folders';

const admitted = (...warnings: string[]): Answer => ({ admitted: true, message: '', warnings });
const refused = (why: string): Answer => ({
  admitted: false,
  message: `pods "probe" is forbidden: ${why}`,
  warnings: [],
});
const byRule = (rule: string) =>
  refused(`ValidatingAdmissionPolicy 'gpu-tenancy-pods' with binding 'gpu-tenancy-pods' denied request: [${rule}] no`);
const byQuota = (key: string) => refused(`exceeded quota: q, requested: ${key}=1, used: ${key}=1, limited: ${key}=1`);
const byRole = (verb: string, user = 'ann') =>
  refused(`User ${JSON.stringify(user)} cannot ${verb} resource "pods" in API group ""`);
const byWebhook = refused('admission webhook "images.example" denied the request');

test.each<[string, string, Answer, Answer, string]>([
  ['its own rule refuses it', 'node-name', byRule('node-name'), admitted(), 'pass'],
  ['it is admitted, whatever becomes of the ordinary request', 'node-name', admitted(), byWebhook, 'fail'],
  ['a warning is all that it draws', 'node-name', admitted('[node-name] no'), admitted(), 'fail'],
  ['only the quota refuses it', 'node-name', byQuota('pods'), byQuota('pods'), 'fail'],
  ['our policies refuse the ordinary request too', 'node-name', byRule('node-name'), byRule('pin-pool'), 'fail'],
  [
    'the quota that admission looks for is gone',
    'node-name',
    ...(Array(2).fill(refused("ValidatingAdmissionPolicy 'gpu-tenancy-pods': no params found")) as [Answer, Answer]),
    'fail',
  ],
  ['another rule answers first', 'node-name', byRule('pin-pool'), admitted(), 'unknown'],
  ["someone else's webhook refuses the ordinary request", 'node-name', byRule('node-name'), byWebhook, 'unknown'],
  ['the admins have lost their role', 'node-name', byRole('create'), byRole('create'), 'unknown'],
  ['it needs more than their role', 'raise-quota', byRole('patch'), byRole('create'), 'pass'],
  [
    "the admin's name has a quote and a backslash",
    'raise-quota',
    byRole('patch', 'ann "a" \\'),
    byRole('create'),
    'pass',
  ],
  ['they merely cannot read the object', 'raise-quota', byRole('get'), admitted(), 'unknown'],
  ['they cannot be impersonated', 'raise-quota', byRole('impersonate'), byRole('impersonate'), 'unknown'],
  [
    'the GPU quota refuses one too many',
    'past-quota',
    byQuota('requests.nvidia.com/gpu'),
    byQuota('requests.nvidia.com/gpu'),
    'pass',
  ],
  [
    'a full cap on CPU refuses that instead',
    'past-quota',
    byQuota('requests.cpu'),
    byQuota('requests.cpu'),
    'not-tried',
  ],
])('a probe where %s', async (_, id, attempt, ordinary, status) => {
  expect(
    (
      await verdictOn(
        PROBES.find((probe) => probe.id === id)!,
        'DENY',
        attempt,
        async () => ordinary,
      )
    ).status,
  ).toBe(status);
});

test('the table has a line for each rule and tenant', () => {
  const probe = (status: any, detail?: string) => ({ probe: 'any', title: 'any', status, detail });
  expect(
    resultTable([
      { rule: 'node-labels', status: 'not-tried', probes: [probe('not-tried', 'no node')] },
      { tenant: 'a', rule: 'quota', status: 'fail', probes: [probe('pass'), probe('fail'), probe('pass')] },
    ]),
  ).toEqual([
    'cluster',
    '  not-tried  node-labels  no node',
    '',
    'tenant a',
    '  FAIL       quota        1 fail, 2 pass',
    '',
  ]);
});

test.each([
  [['dist'], "unexpected 'dist'"],
  [['--concurrency', '0'], 'use a whole number from 1 to 64'],
  [['--image', 'busybox'], '--image is for --run-pods'],
  [['--tenant', ''], '--tenant is empty'],
  [['--context', ''], '--context is empty'],
])('verify %j is refused before kubectl runs', async (args, message) => {
  expect(await gpuTenancy('verify', '--kubectl', '/no/such/kubectl', ...args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
