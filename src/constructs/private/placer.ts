// `place` and `placement`, for declared and imported tenants alike.
import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { extraResources, internalOf, kibibytes } from './common-props';
import { FindingId } from '../../model/findings';
import { checkProps, fail, listOf, optional, show, text, wholeNumber } from '../../model/input';
import { KUEUE } from '../../model/names';
import { PlacementRequest, ResolvedPlacement, resolvePlacement, Route } from '../../model/placement';
import { placementValues } from '../../model/placement-values';
import { applyPlacement } from '../../model/pod-editor';
import { podSettings, PodSettings } from '../../model/pod-settings';
import { isWorkload } from '../../model/pod-templates';
import { fitRolloutToGrant } from '../../model/rollout';
import { dnsLabel } from '../../model/syntax';
import { IPool, Placement, PlacementOptions, PlaceOptions, PodRequest } from '../placement';

/** What placing needs to know of a tenant. The functions are called at synthesis. */
export interface PlacementSource {
  readonly name: string;
  readonly namespaces: readonly string[];
  readonly runtimeClass?: string;
  readonly routes: (namespace: string) => readonly Route[];
  /** Undefined where they are not known. */
  readonly queuePriorities: () => readonly string[] | undefined;
  readonly isAcknowledged: (id: FindingId) => boolean;
}

const BUILT_IN_GROUPS = ['core', 'apps', 'batch'];
const REQUEST_PROPS = ['pool', 'poolName', 'count', 'slice', 'memory', 'extraResources', 'queuePriority'];

function requestOf(where: string, options: PodRequest): PlacementRequest {
  if (options.pool !== undefined && options.poolName !== undefined) {
    fail(where, 'invalid-value', 'both pool and poolName are given; keep one');
  }
  if (options.slice !== undefined && options.memory !== undefined) {
    fail(where, 'invalid-value', 'both slice and memory are given; keep one');
  }
  return {
    pool: optional(where, 'pool', options.pool, (...args) => internalOf<IPool, 'poolName'>(...args, 'poolName', 'a pool, or give its name as poolName'))
      ?? optional(where, 'poolName', options.poolName, dnsLabel),
    count: optional(where, 'count', options.count, (...args) => wholeNumber(...args, 0)),
    slice: optional(where, 'slice', options.slice, text),
    memoryGb: optional(where, 'memory', options.memory, (...args) => kibibytes(...args) / 1024 ** 2),
    extraResources: extraResources(where, 'extraResources', options.extraResources),
  };
}

interface Resolved {
  readonly placement: ResolvedPlacement;
  readonly settings: PodSettings;
}

/** Checks the options now, and returns a function that resolves them against the grants as they then stand. */
function deferredSettings(where: string, source: PlacementSource, namespace: unknown, options: PodRequest): () => Resolved {
  if (typeof namespace !== 'string' || !source.namespaces.includes(namespace)) {
    fail(where, 'placement-refused',
      `its namespace is ${show(namespace)}, but tenant '${source.name}' has ${source.namespaces.map(show).join(', ')}; put it in a chart with { namespace: tenant.namespace }`);
  }
  const request = requestOf(where, options);
  const priority = optional(where, 'queuePriority', options.queuePriority, dnsLabel);
  return () => {
    const placement = resolvePlacement(where, source.name, source.routes(namespace), request);
    const settings = podSettings(placement, source.runtimeClass);
    const known = source.queuePriorities();
    if (priority !== undefined && known && !known.includes(priority)) {
      fail(where, 'placement-refused', `queuePriority is '${priority}', but the cluster has ${known.join(', ') || 'none'}; add it to the priorities of GpuQueueing`);
    }
    const labels = { ...settings.labels, ...(priority !== undefined && { [KUEUE.priorityLabel]: priority }) };
    return { placement, settings: { ...settings, labels } };
  };
}

export function deferredPlacement(where: string, source: PlacementSource, options: PlacementOptions): () => Placement {
  checkProps(where, options, [...REQUEST_PROPS, 'namespace']);
  const resolve = deferredSettings(where, source, options.namespace ?? source.name, options);
  return () => placementValues(resolve().settings) as Placement;
}

export function place(where: string, source: PlacementSource, workload: IConstruct, options: PlaceOptions): void {
  const object = apiObjectOf(where, workload);
  const at = workload.node.path;
  checkProps(at, options, [...REQUEST_PROPS, 'container', 'podTemplatePaths']);
  const resolve = deferredSettings(at, source, object.metadata.namespace, options);
  const container = optional(at, 'container', options.container, text);
  const paths = listOf(at, 'podTemplatePaths', options.podTemplatePaths, text);
  // The templates of a custom resource seldom all need the same devices.
  if (paths.length === 0 && !(isWorkload(object) && BUILT_IN_GROUPS.includes(object.apiGroup))) {
    fail(at, 'placement-refused', `it is a ${object.kind}, not a built-in workload; give podTemplatePaths, such as ['/spec/template']`);
  }
  const printed = new Set<string>();
  // An object is rendered several times in one synthesis.
  const warn = (id: FindingId, message: string): void => {
    if (!printed.has(message) && !source.isAcknowledged(id)) {
      printed.add(message);
      console.warn(`warning: ${at}: ${message} [${id}]`);
    }
  };
  editsOf(object).push((json) => {
    const { placement, settings } = resolve();
    applyPlacement(json, { where: at, settings, container, warn }, paths);
    fitRolloutToGrant(json, placement.route);
  });
}

function apiObjectOf(where: string, workload: IConstruct): ApiObject {
  try {
    return ApiObject.of(workload);
  } catch {
    return fail(where, 'invalid-value', `the workload is ${workload?.node?.path ?? show(workload)}; use a cdk8s-plus workload or an ApiObject`);
  }
}

type JsonEdit = (json: Record<string, unknown>) => void;
const edits = new WeakMap<ApiObject, JsonEdit[]>();

/** Edits what `toJson` returns. A JSON patch would not do: generated classes convert the object again after it, and drop the GPU request. */
function editsOf(object: ApiObject): JsonEdit[] {
  const existing = edits.get(object);
  if (existing) {
    return existing;
  }
  const list: JsonEdit[] = [];
  edits.set(object, list);
  const render = object.toJson.bind(object);
  object.toJson = (): unknown => {
    const json = JSON.parse(JSON.stringify(render())) as Record<string, unknown>;
    list.forEach((edit) => edit(json));
    return json;
  };
  // Rendering during validation stops synthesis before any file is written.
  object.node.addValidation({
    validate: () => {
      try {
        object.toJson();
        return [];
      } catch (error) {
        return [(error as Error).message];
      }
    },
  });
  return list;
}
