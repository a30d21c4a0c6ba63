// Admission's verdict on a request, without a server: it runs the policies that are among the manifests.
import { Authorizer, Bindings, Permission, toCel } from './cel';
import { failedValidations, meetsConditions, mutate, Policy } from './policy-run';
import { AdmissionRequest, matches, requestBindings, Target } from './request';
import { Requester } from './requesters';
import { MessageParts, partsOfMessage } from '../../admission/culprits';
import { ruleInMessage } from '../../admission/rules';
import { asStored, withoutEmpty } from '../../kube/as-stored';
import { isOfKind } from '../../kube/decode';
import { hasClusterWideKind, isPolicyKind, pluralOf, Typed } from '../../kube/kinds';
import { containerRangeOf } from '../../kube/limit-range';
import { groupOf, KubeObject } from '../../kube/object';
import { ObjectSet } from '../../kube/object-set';
import { podSecurityBreach, PodSecurityBreach, PodSecurityFault } from '../../kube/pod-security';
import { subjectsOf } from '../../kube/rbac';
import { selectsLabels } from '../../kube/selectors';
import { requiredNamespace } from '../../manifests/external-namespace';
import { isOurs, LABELS, MARK, quotaName, ROSTER } from '../../model/names';
import { Synthesized } from '../../releases/synthesized';

export interface Refusal extends MessageParts {
  /** An admission rule's id, or `pod-security`. Where a message names no rule, the policy's name. */
  readonly rule: string;
  readonly policy: string;
  /** As the server words it, starting with the rule in square brackets. */
  readonly message: string;
  /** Pod Security names all that is wrong in one refusal. */
  readonly faults?: readonly PodSecurityFault[];
}

export interface Verdict {
  /** Every check that fails. The server names the first of one policy. */
  readonly refusals: Refusal[];
  /** The same from policies that only warn or audit. */
  readonly warnings: Refusal[];
  /** Why a policy could not be run. With any of these, the lack of a refusal shows nothing. */
  readonly undecided: string[];
}

export interface Admitted<T extends KubeObject = KubeObject> extends Verdict {
  /** As the policies saw it: with the server's defaults, and after mutation. */
  readonly object: T;
}

/** Stands in for mutating webhooks, which the server calls between its mutating and its validating policies. */
export type Webhooks<T extends KubeObject> = (object: T) => T;

interface BoundPolicy {
  readonly policy: Policy;
  readonly binding: Typed<'ValidatingAdmissionPolicyBinding'>;
}

interface Policies {
  readonly mutating: readonly BoundPolicy[];
  readonly validating: readonly BoundPolicy[];
}

export class Admission {
  private readonly objects: ObjectSet;
  private readonly policies: Policies;
  private readonly byResource = new Map<string, Policies>();

  constructor(private readonly output: Synthesized) {
    this.objects = new ObjectSet(output.objects);
    this.policies = {
      mutating: this.boundPolicies('MutatingAdmissionPolicy'),
      validating: this.boundPolicies('ValidatingAdmissionPolicy'),
    };
  }

  /** The creation of a well-formed object. Quota is not judged, since it depends on the other pods. */
  public admit<T extends KubeObject>(written: T, requester: Requester, webhooks?: Webhooks<T>): Admitted<T> {
    const { kubernetesVersion, defaultPriorityClass } = this.output.model.settings;
    const creation = this.targetOf({
      operation: 'CREATE',
      group: groupOf(written),
      resource: pluralOf(written.kind),
      namespace: hasClusterWideKind(written) ? undefined : (written.metadata.namespace ?? 'default'),
      name: written.metadata.name,
      object: written,
      requester,
    });
    const verdict = this.openVerdict(creation);
    const { mutating, validating } = this.policiesOn(creation);
    if (validating.length === 0 && written.kind !== 'Pod') {
      return { ...verdict, object: written };
    }

    const stored = asStored(written, {
      priorityClass: defaultPriorityClass,
      requests: containerRangeOf(this.objects.inNamespace('LimitRange', creation.namespace)).requests,
      runtimeClassNamed: (name) => this.objects.get('RuntimeClass', name),
    });
    runMatching(mutating, creation, verdict, ({ policy }) =>
      mutate(policy, stored, (current) => this.bindingsOf({ ...creation, object: current })),
    );
    const object = withoutEmpty(webhooks?.(stored) ?? stored);

    if (isOfKind(object, 'Pod')) {
      const { namespaceLabels = {} } = creation;
      const enforced = podSecurityBreach(object, namespaceLabels, 'enforce', kubernetesVersion);
      const breach = enforced ?? podSecurityBreach(object, namespaceLabels, 'warn', kubernetesVersion);
      if (breach) {
        (enforced ? verdict.refusals : verdict.warnings).push(podSecurityRefusal(breach));
      }
    }
    return { ...this.validate({ ...creation, object }, verdict), object };
  }

  /** What the validating policies alone say to any request: an update, a deletion, or a write to a subresource. */
  public judge(request: AdmissionRequest): Verdict {
    return this.validate(this.targetOf(request), this.openVerdict(request));
  }

  private openVerdict({ namespace }: AdmissionRequest): Verdict {
    return { refusals: [], warnings: [], undecided: this.unreadableFor(namespace) };
  }

  private validate(target: Target, verdict: Verdict): Verdict {
    const bindings = this.bindingsOf(target);
    runMatching(this.policiesOn(target).validating, target, verdict, (bound) => {
      const denies = bound.binding.spec?.validationActions?.includes('Deny');
      (denies ? verdict.refusals : verdict.warnings).push(...this.refusalsBy(bound, target.namespace ?? '', bindings));
    });
    return verdict;
  }

  private targetOf(request: AdmissionRequest): Target {
    const { resource, namespace, object, oldObject } = request;
    // A namespace selector is held against a Namespace's own labels.
    const itself = resource === 'namespaces' ? (object ?? oldObject) : undefined;
    const holder = namespace === undefined ? itself : this.namespaceNamed(namespace);
    return { ...request, namespaceLabels: holder && (holder.metadata.labels ?? {}) };
  }

  private bindingsOf(request: AdmissionRequest): Bindings {
    const { namespace, requester } = request;
    const may = (permission: Permission): boolean =>
      permission.account ? this.isMarked(permission) : requester.may(permission);
    return {
      ...requestBindings(request),
      namespaceObject: namespace === undefined ? null : toCel(this.namespaceNamed(namespace)),
      authorizer: new Authorizer(may),
    };
  }

  /** The malformed objects that a verdict in this namespace could depend on. */
  private unreadableFor(namespace: string | undefined): string[] {
    const matters = (object: KubeObject): boolean =>
      object.kind === 'RuntimeClass' ||
      object.metadata.name === ROSTER.name ||
      (isPolicyKind(object.kind) && isOurs(object)) ||
      (['ResourceQuota', 'RoleBinding'].includes(object.kind) && object.metadata.namespace === namespace);
    return [...this.objects.malformed]
      .filter(([, { object }]) => matters(object))
      .map(([identity, { misfit }]) => `the platform's ${identity} could not be read (${misfit})`);
  }

  /** Those whose rules name the resource, whatever their selectors say. */
  private policiesOn(target: Target): Policies {
    const { operation, group, resource, subresource, namespace } = target;
    const key = [operation, group, resource, subresource, namespace === undefined].join(' ');
    const namesResource = ({ policy }: BoundPolicy): boolean =>
      matches({ resourceRules: policy.spec?.matchConstraints?.resourceRules }, target);
    const found = this.byResource.get(key) ?? {
      mutating: this.policies.mutating.filter(namesResource),
      validating: this.policies.validating.filter(namesResource),
    };
    this.byResource.set(key, found);
    return found;
  }

  private refusalsBy(bound: BoundPolicy, namespace: string, request: Bindings): Refusal[] {
    const { policy, binding } = bound;
    const { name } = policy.metadata;
    const params = this.paramsOf(bound, binding.spec?.paramRef?.namespace ?? namespace);
    if (params.length === 0 && binding.spec?.paramRef?.parameterNotFoundAction === 'Deny') {
      return [missingQuotaRefusal(name)];
    }
    return params
      .map((param) => ({ ...request, params: toCel(param) }))
      .flatMap((bindings) => (meetsConditions(policy, bindings) ? failedValidations(policy, bindings) : []))
      .map((message) => ({ rule: ruleInMessage(message) ?? name, policy: name, message, ...partsOfMessage(message) }));
  }

  /** The policy runs once with each. Throws where they cannot be told. */
  private paramsOf({ policy, binding }: BoundPolicy, namespace: string): Array<object | null> {
    const paramRef = binding.spec?.paramRef;
    if (!paramRef) {
      return [null];
    }
    const isParam = (param: KubeObject): boolean => selectsLabels(paramRef.selector, param.metadata.labels ?? {});
    if (policy.spec?.paramKind?.kind === 'Namespace') {
      const names = this.output.model.tenants.flatMap(({ namespaces }) => namespaces);
      return names.map((name) => this.namespaceNamed(name)).filter(isParam);
    }
    if (policy.spec?.paramKind?.kind !== 'ResourceQuota') {
      throw new Error('its parameters are not quotas');
    }
    for (const { object } of this.objects.malformed.values()) {
      if (object.kind === 'ResourceQuota' && object.metadata.namespace === namespace && isParam(object)) {
        throw new Error('its quota is malformed');
      }
    }
    const quotas = this.objects.inNamespace('ResourceQuota', namespace).filter(isParam);
    // The server copies a quota's caps into its status.
    return quotas.map((quota) => ({ ...quota, status: quota.spec }));
  }

  private isMarked({ account, namespace, name = '' }: Permission): boolean {
    if (namespace === undefined) {
      const rules = this.objects.get('ClusterRole', ROSTER.name)?.rules ?? [];
      const isBound = this.objects.get('ClusterRoleBinding', ROSTER.name) !== undefined;
      return isBound && rules.some(({ resourceNames }) => resourceNames?.includes(name));
    }
    return this.objects
      .inNamespace('RoleBinding', namespace)
      .some(
        (binding) => binding.roleRef?.name === MARK.role && subjectsOf(binding).includes(`ServiceAccount ${account}`),
      );
  }

  /** Policies of the user's own are left out, since they may use any part of CEL. */
  private boundPolicies(kind: 'MutatingAdmissionPolicy' | 'ValidatingAdmissionPolicy'): BoundPolicy[] {
    return this.objects.ofKind(`${kind}Binding`).flatMap((binding) => {
      const policy = this.objects.get(kind, binding.spec?.policyName ?? '');
      return policy && isOurs(policy) ? [{ policy, binding }] : [];
    });
  }

  /** One that something else creates is taken to be as its tenant requires. */
  private namespaceNamed(name: string): KubeObject {
    const quota = this.objects.find({ kind: 'ResourceQuota', namespace: name, name: quotaName(name) });
    const { labels, annotations } =
      (this.objects.find({ kind: 'Namespace', name }) ?? (quota && requiredNamespace(quota)))?.metadata ?? {};
    return {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name, labels: { ...labels, [LABELS.namespaceName]: name }, annotations },
    };
  }
}

/** A policy that cannot be run leaves the verdict undecided. */
function runMatching(
  policies: readonly BoundPolicy[],
  target: Target,
  { undecided }: Verdict,
  run: (bound: BoundPolicy) => void,
): void {
  for (const bound of policies) {
    const { policy, binding } = bound;
    try {
      if (matches(policy.spec?.matchConstraints, target) && matches(binding.spec?.matchResources, target)) {
        run(bound);
      }
    } catch (error) {
      const [cause] = (error instanceof Error ? error.message : String(error)).split('\n');
      undecided.push(`the policy ${policy.metadata.name} could not be run (${cause})`);
    }
  }
}

function missingQuotaRefusal(policy: string): Refusal {
  const reason = "the namespace lacks its tenant's quota, so nothing new is admitted there";
  const fix = 'ask the platform to restore the quota';
  return { rule: policy, policy, message: `[${policy}] ${reason}`, reason, fix };
}

function podSecurityRefusal({ level, faults }: PodSecurityBreach): Refusal {
  const forbidden = [...new Set(faults.map(({ what }) => what))].join(', ');
  const reason = `the ${level} level of Pod Security does not allow ${forbidden}`;
  const fix = [...new Set(faults.map((fault) => fault.fix))].join('; ');
  return { rule: 'pod-security', policy: 'PodSecurity', message: `[pod-security] ${reason}`, reason, fix, faults };
}
