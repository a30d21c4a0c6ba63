// What would go wrong when the objects are written or applied.
import { ApiObject, App, Chart, YamlOutputType } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Declaration } from './declaration';
import { holdingsOf } from '../../model/holdings';
import { poolSelector, toleratedTaints } from '../../model/membership';
import { openingsOf } from '../../model/network-paths';
import { closedCaps } from '../../model/quotas';
import { ClusterModel, TenantModel } from '../../model/types';
import { groupBy, memoize } from '../../util/collections';

/** A client-side apply stores the whole object in an annotation, and the server caps the annotations of one object. */
const MAX_ANNOTATION_BYTES = 256 * 1024;

/**
 * Rendering everything twice would slow a fleet down. A pool or tenant that is described in so few characters is far
 * from the limit.
 */
const LITTLE_TO_SAY = 5000;

const MAX_FILE_NAME = 255;

/** Keeps the admission of one pod well inside the server's CEL cost budget. */
const MAX_POOLS_PER_TENANT = 100;

const objectsUnder = (scope: IConstruct): ApiObject[] =>
  scope.node.findAll().filter((child): child is ApiObject => ApiObject.isApiObject(child));

export function collisions(cluster: Chart, isCluster: (chart: Chart) => boolean): string[] {
  const app = App.of(cluster);
  const type = app.yamlOutputType;
  if (
    type === YamlOutputType.FILE_PER_APP &&
    app.node.findAll().some((other) => other !== cluster && Chart.isChart(other) && isCluster(other))
  ) {
    return [
      `${cluster.node.path}: FILE_PER_APP would put several clusters in one file; ` +
        'use a file or a folder for each chart [output-collision]',
    ];
  }

  const byFile =
    type === YamlOutputType.FILE_PER_RESOURCE || type === YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE;
  // cdk8s names a file by kind and name alone, and some file systems ignore case.
  const keyOf = (object: ApiObject): string =>
    byFile
      ? `${object.kind}.${object.name}`.replace(/[^0-9a-zA-Z-_.]/g, '').toLowerCase()
      : `${object.apiGroup} ${object.kind} ${object.metadata.namespace} ${object.name}`;
  const objects =
    type === YamlOutputType.FILE_PER_RESOURCE
      ? objectsUnder(app)
      : objectsUnder(cluster).filter(({ chart }) => chart === cluster);
  const clashes = [...groupBy(objects, keyOf).values()].filter(
    (group) => group.length > 1 && group.some(({ chart }) => chart === cluster),
  );
  const unwritable =
    byFile &&
    objects.find(
      (object) => object.chart === cluster && keyOf(object).length + app.outputFileExtension.length > MAX_FILE_NAME,
    );
  if (unwritable) {
    return [
      `${unwritable.node.path}: its file's name would be longer than ${MAX_FILE_NAME} characters; ` +
        'shorten its name, or use a file for each chart [output-too-large]',
    ];
  }
  // Two clusters in one folder clash on every policy; a few lines say as much as all of them.
  return clashes
    .slice(0, 5)
    .map(
      ([first, second]) =>
        `${second.node.path}: ${second.kind} '${second.name}' would overwrite ${first.node.path}; ` +
        `rename one of them${byFile && first.chart !== second.chart ? ', or use a folder for each chart' : ''} ` +
        '[output-collision]',
    );
}

function mayBeLarge(model: ClusterModel, tenant: TenantModel): boolean {
  const { settings } = model;
  const marks = holdingsOf(model, tenant).map(({ pool }) => [
    poolSelector(settings, pool),
    toleratedTaints(settings, pool),
  ]);
  const paths = tenant.namespaces.map((namespace) => [
    openingsOf(model, tenant, 'ingress', namespace),
    openingsOf(model, tenant, 'egress', namespace),
  ]);
  return JSON.stringify([tenant, marks, paths]).length > LITTLE_TO_SAY || closedCaps(model).size > 1000;
}

export function sizeLimits(declaration: Declaration): (model: ClusterModel) => string[] {
  return memoize((model: ClusterModel) => {
    const scopes = [
      declaration.scopeOf({ kind: 'cluster', name: model.settings.name }),
      ...model.pools
        .filter((pool) => JSON.stringify(pool).length > LITTLE_TO_SAY)
        .map(({ name }) => declaration.scopeOf({ kind: 'pool', name })),
      ...model.tenants
        .filter((tenant) => mayBeLarge(model, tenant))
        .map(({ name }) => declaration.scopeOf({ kind: 'tenant', name })),
    ];
    const crowded = model.tenants
      .filter(({ grants }) => grants.length > MAX_POOLS_PER_TENANT)
      .map(
        ({ name, grants }) =>
          `${declaration.scopeOf({ kind: 'tenant', name }).node.path}: it holds ${grants.length} pools, ` +
          `and admission can judge ${MAX_POOLS_PER_TENANT}; ` +
          'merge pools or split the tenant [output-too-large]',
      );
    return [
      ...crowded,
      ...scopes
        .flatMap((scope) => scope.node.children)
        .flatMap((child) => (ApiObject.isApiObject(child) ? oversized(child) : [])),
    ];
  });
}

export function oversized(object: ApiObject): string[] {
  const json: { metadata: { annotations?: Record<string, string> } } = object.toJson();
  // kubectl writes each of `&`, `<` and `>` as a six-character escape.
  const lastApplied = JSON.stringify(json).replace(/[&<>]/g, '\\u0000');
  const bytes =
    Buffer.byteLength(
      lastApplied +
        Object.entries(json.metadata.annotations ?? {})
          .flat()
          .join(''),
    ) + 100;
  const fix =
    object.kind === 'ValidatingAdmissionPolicy'
      ? 'it lists the named nodes of all pools, so use Nodes.provisioned or Nodes.existing for the largest pools'
      : 'split the pool or tenant, or use fewer distinct layouts';
  return bytes <= MAX_ANNOTATION_BYTES
    ? []
    : [
        `${object.node.path}: applying ${object.kind} '${object.name}' takes ${Math.ceil(bytes / 1024)} KiB of ` +
          'annotations, and the server allows 256; ' +
          `${fix} [output-too-large]`,
      ];
}
