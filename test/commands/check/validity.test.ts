import { container, deployment, object, read, teamIn, template } from './manifests';
import { checkManifests } from '../../../src/commands/check';
import { team } from '../../support/declare';

const [current, newer] = ['1.34', '1.36'].map((kubernetesVersion) =>
  teamIn((cluster) => team(cluster), { kubernetesVersion }),
);
const withContainer = (fields: object) => deployment({ spec: { containers: [container(0, 'main', fields)] } });

test.each<[string, object, string, RegExp]>([
  ['a misspelt kind', object('batch/v1', 'Jobs'), 'invalid-object', /serves no Jobs in batch\/v1$/],
  [
    'a version that is gone',
    object('batch/v1beta1', 'Job', { template: template(0, { restartPolicy: 'Never' }) }),
    'invalid-object',
    /v1beta1$/,
  ],
  ['a misspelt field', withContainer({ resources: { limit: {} } }), 'unknown-field', /resources.limit is not a/],
  ['a misplaced selector', deployment(template(), { nodeSelector: {} }), 'unknown-field', /^spec.nodeSelector is/],
  ['no image', withContainer({ image: undefined }), 'invalid-object', /image is required$/],
  [
    'a Job without a restart policy',
    object('batch/v1', 'Job', { template: template(0, { restartPolicy: undefined }) }),
    'invalid-object',
    /restartPolicy is required in a Job$/,
  ],
  ['a misspelt field of a Service', object('v1', 'Service', { port: [] }), 'unknown-field', /^spec.port is/],
])('%s is one error, whatever the version', (_, manifest, id, message) => {
  for (const on of [current, newer]) {
    expect(checkManifests(read(manifest), on)).toMatchObject({
      findings: [{ id, level: 'error', message: expect.stringMatching(message), file: 'app.yaml' }],
      gaps: [],
    });
  }
});

test('a field that is newer than the schema is a note, unless the cluster is declared too old for it', () => {
  const manifests = read(deployment(template(0, { workloadRef: { name: 'a' } })));
  expect(checkManifests(manifests, newer)).toMatchObject({ status: 'clean', findings: [{ level: 'note' }] });
  expect(checkManifests(manifests, current).status).toBe('findings');
});

test.each([
  ['unknown-field', withContainer({ nodeSelector: {} })],
  ['invalid-object', deployment(template(), {}, 'web-${STAGE}')],
])('what cannot be told is a gap that --ignore %s accepts', (id, manifest) => {
  expect([[], [id]].map((ignored) => checkManifests(read(manifest), newer, ignored).status)).toEqual([
    'incomplete',
    'clean',
  ]);
});
