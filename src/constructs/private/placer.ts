// `place` and `placement`, for declared and imported tenants alike.
import { ApiObject, Chart } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { AppWorkloads } from './app-workloads';
import { extraResources, internalOf, kibibytes } from './common-props';
import { checkNamespace, checkQueuePriority, PlacementSource } from './placement-source';
import {
  Checked,
  Combination,
  fail,
  flag,
  Given,
  listOf,
  optional,
  PropChecks,
  propsOf,
  text,
  unchecked,
  wholeNumber,
} from '../../model/input';
import { mapAll } from '../../model/mistakes';
import { PlacementRequest, resolvePlacement } from '../../model/placement';
import { classKeeping, podSettings } from '../../model/pod-settings';
import { dnsLabel, dnsSubdomain } from '../../model/syntax';
import { show } from '../../util/data';
import { placementValues, withQueuePriority } from '../../workloads/place/values';
import { Placement, PlacementOptions, PlaceOptions, PodRequest } from '../placement';

const REQUEST_CHECKS = {
  pool: optional(internalOf<string>('poolName', 'a pool, or give its name as poolName')),
  poolName: optional(dnsLabel),
  count: optional(wholeNumber(0)),
  slice: optional(text),
  memory: optional(kibibytes),
  extraResources,
  queuePriority: optional(dnsLabel),
} satisfies PropChecks<PodRequest>;

type RequestInput = Checked<typeof REQUEST_CHECKS>;

function notBoth(one: keyof PodRequest, other: keyof PodRequest): Combination<RequestInput> {
  return (options, given) => {
    if (options[one] !== undefined && options[other] !== undefined) {
      given.prop(other).refuse('invalid-value', `both ${one} and ${other} are given`, 'keep one');
    }
  };
}

const ALTERNATIVES = [notBoth('pool', 'poolName'), notBoth('slice', 'memory')];

function requestOf(options: RequestInput): PlacementRequest {
  return {
    pool: options.pool ?? options.poolName,
    count: options.count,
    slice: options.slice,
    memoryGb: options.memory === undefined ? undefined : options.memory / 1024 ** 2,
    extraResources: options.extraResources,
  };
}

export function deferredPlacement(where: string, source: PlacementSource, options: PlacementOptions): () => Placement {
  const checks = { ...REQUEST_CHECKS, namespace: unchecked, priorityClassName: optional(dnsSubdomain) };
  const input = propsOf(new Given(where, options), checks, ALTERNATIVES);
  const namespace = options.namespace ?? source.name;
  const { queuePriority } = input;
  checkNamespace(where, source, namespace);
  return () => {
    const request = requestOf(input);
    const placement = resolvePlacement(where, source.name, source.routes(namespace, request.pool), request);
    checkQueuePriority(where, source, queuePriority);
    const settings = withQueuePriority(podSettings(placement, source.runtimeClass), queuePriority);
    const refuse = (problem: string): never => fail(where, 'placement-refused', problem);
    const priorityClassName = classKeeping(settings, input.priorityClassName, refuse);
    return placementValues({ ...settings, priorityClassName }) as Placement;
  };
}

export function place(where: string, source: PlacementSource, target: IConstruct, options: PlaceOptions): void {
  if (!Construct.isConstruct(target)) {
    fail(where, 'invalid-value', `the workload is ${show(target)}; use a cdk8s-plus workload, an ApiObject or a scope`);
  }
  const at = target.node.path || 'the app';
  const object = apiObjectOf(target);
  const checks = {
    ...REQUEST_CHECKS,
    container: optional(text),
    podTemplatePaths: listOf(text),
    replaceSelectors: flag(false),
  };
  const given = new Given(at, options);
  const input = propsOf(given, checks, ALTERNATIVES);
  const { pool, slice, ...devices } = requestOf(input);
  const { queuePriority, replaceSelectors, container, podTemplatePaths: paths } = input;
  if (object) {
    checkNamespace(at, source, object.metadata.namespace);
  } else {
    const fix = 'state it in each workload, or place that workload by itself';
    mapAll(
      FOR_ONE_WORKLOAD.filter((name) => options[name] !== undefined),
      (name) =>
        given.prop(name).refuse('invalid-value', `${name} is given, but this is a scope of many workloads`, fix),
    );
  }
  const request = object && { ...devices, container, paths };
  AppWorkloads.of(target).addOrder(object ?? target, {
    at,
    source,
    wish: { pool, slice, queuePriority, replaceSelectors, request },
  });
}

const FOR_ONE_WORKLOAD = ['count', 'memory', 'extraResources', 'container', 'podTemplatePaths'] as const;

/** Undefined for a scope. A construct that wraps one object has it as its default child. */
function apiObjectOf(target: IConstruct): ApiObject | undefined {
  if (ApiObject.isApiObject(target)) {
    return target;
  }
  const child = Chart.isChart(target) ? undefined : target.node.defaultChild;
  return child && apiObjectOf(child);
}
