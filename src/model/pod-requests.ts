// How much of each resource a pod takes, as the scheduler and the quota count it.
import { GrantedUnit } from './placement';
import { parseQuantity } from './quantity';

type Amounts = Readonly<Record<string, unknown>>;

interface Container {
  readonly restartPolicy?: string;
  readonly resources?: { readonly limits?: Amounts; readonly requests?: Amounts };
}

interface RequestingPod {
  readonly containers?: readonly Container[];
  readonly initContainers?: readonly Container[];
  readonly resourceClaims?: ReadonlyArray<{ readonly resourceClaimTemplateName?: unknown }>;
}

/** A limit stands in for a missing request, and `defaults` for both. Amounts of 0 are left out. */
export function containerRequests({ resources }: Container, defaults: Amounts = {}): Array<[string, number]> {
  return Object.entries({ ...defaults, ...resources?.limits, ...resources?.requests })
    .map(([resource, amount]): [string, number] => [resource, parseQuantity(String(amount))])
    .filter(([, amount]) => amount > 0);
}

/** An init container that ends hands its resources on, while a sidecar keeps them. */
export function podRequests({ containers, initContainers }: RequestingPod, defaults: Amounts = {}): Map<string, number> {
  const lasting = new Map<string, number>();
  const peak = new Map<string, number>();
  const start = (container: Container, lasts: boolean): void => {
    for (const [resource, amount] of containerRequests(container, defaults)) {
      const total = (lasting.get(resource) ?? 0) + amount;
      peak.set(resource, Math.max(peak.get(resource) ?? 0, total));
      if (lasts) {
        lasting.set(resource, total);
      }
    }
  };
  initContainers?.forEach((container) => start(container, container.restartPolicy === 'Always'));
  containers?.forEach((container) => start(container, true));
  return peak;
}

/** The same sum over the containers' limits alone. */
export function podLimits({ containers, initContainers }: RequestingPod, defaults: Amounts = {}): Map<string, number> {
  const limited = ({ restartPolicy, resources }: Container): Container => ({ restartPolicy, resources: { limits: resources?.limits } });
  return podRequests({ containers: containers?.map(limited), initContainers: initContainers?.map(limited) }, defaults);
}

/** How many of the unit the pod requests or claims. */
export function unitsTaken(spec: RequestingPod, { resource, claimTemplate }: GrantedUnit): number {
  return claimTemplate
    ? (spec.resourceClaims ?? []).filter((claim) => claim.resourceClaimTemplateName === claimTemplate).length
    : podRequests(spec).get(resource) ?? 0;
}
