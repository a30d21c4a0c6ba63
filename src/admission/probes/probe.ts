import { KubeObject } from '../../kube/object';
import { poolSelector } from '../../model/membership';
import { Route, routesOf } from '../../model/placement';
import { ClusterModel, TenantModel } from '../../model/types';
import { namedNodes } from '../../model/units';

export interface ProbeRequest {
  readonly verb: 'create' | 'patch' | 'delete';
  /** What to create, or what names the object to patch or delete. */
  readonly object: KubeObject;
  /** A JSON merge patch, or the body to create at the subresource. */
  readonly body?: object;
  readonly subresource?: string;
}

export interface ProbeCase {
  /** Goes through. */
  readonly allowed: ProbeRequest;
  /** Differs from it in one way, and is refused. */
  readonly refused: ProbeRequest;
  /** Must exist first. Without any, the probe works as a dry run on any cluster that has the manifests. */
  readonly given?: readonly KubeObject[];
  /** Who asks, if not the tenant's admin: the platform itself, a node, or a user whom `given` entitles. */
  readonly as?: 'platform' | { readonly node: string } | { readonly user: string };
}

/** One namespace of one tenant. */
export interface ProbeContext {
  readonly model: ClusterModel;
  readonly tenant: TenantModel;
  readonly namespace: string;
  readonly routes: readonly Route[];
  /** A node that has a pool's label, and is not cordoned. */
  readonly nodeInService?: KubeObject;
}

export interface Probe {
  readonly id: string;
  /** What the refused request attempts. */
  readonly title: string;
  /** The request goes through with a warning, even where admission is enforced. */
  readonly onlyWarns?: boolean;
  /** Rules that cover the same ground and may answer first. */
  readonly overlaps?: readonly string[];
  /** The built-in admin role cannot send this request at all; a role from `extraClusterRoles` might. */
  readonly needsExtraRole?: boolean;
  /** It is sent as the caller, and needs a right that no one should have to give to a checker. */
  readonly needsPlatformRole?: boolean;
  /** Whether the platform has opened this way for the tenant, so that the request goes through. */
  readonly waived?: (context: ProbeContext) => boolean;
  /** One case for each thing that the declaration offers to try it on. */
  readonly build: (context: ProbeContext) => ProbeCase | ProbeCase[] | undefined;
}

export const create = (object: KubeObject): ProbeRequest => ({ verb: 'create', object });
export const patch = (object: KubeObject, body: object, subresource?: string): ProbeRequest => ({
  verb: 'patch',
  object,
  body,
  subresource,
});
export const creating = (allowed: KubeObject, refused: KubeObject, given?: KubeObject[]): ProbeCase => ({
  allowed: create(allowed),
  refused: create(refused),
  given,
});

export function probeContext(model: ClusterModel, tenant: TenantModel, namespace = tenant.name): ProbeContext {
  const routes = routesOf(model, tenant, namespace);
  return { model, tenant, namespace, routes, nodeInService: firstNamedNode(model) };
}

function firstNamedNode({ pools, settings }: ClusterModel): KubeObject | undefined {
  const pool = pools.find((each) => namedNodes(each).length > 0);
  const metadata = pool && { name: namedNodes(pool)[0], labels: poolSelector(settings, pool) };
  return metadata && { apiVersion: 'v1', kind: 'Node', metadata };
}
