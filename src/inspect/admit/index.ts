// Admission's verdict on a new object, without a server: it runs the policies that are among the manifests.
import { asStored, withoutEmpty } from './as-stored';
import { Authorizer, Bindings, Permission, toCel } from './cel';
import { PodSecurityFault, podSecurityRefusals } from './pod-security';
import { failedValidations, matches, meetsConditions, mutate, Target } from './policy-run';
import { Requester } from './requesters';
import { ruleInMessage } from '../../admission/rules';
import { groupOf, KubeObject } from '../../model/kube-object';
import { LABELS, MARK, quotaName } from '../../model/names';
import { requiredNamespace } from '../external-namespace';
import { at, listAt, textAt } from '../fields';
import { pluralOf } from '../live/kinds';
import { isOurs, ObjectIndex } from '../objects';
import { subjectsOf } from '../role-bindings';
import { selectsLabels } from '../selectors';
import { Synthesized } from '../synthesized';

export interface Refusal {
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

export interface Admitted extends Verdict {
  /** As the policies saw it: with the server's defaults, and after mutation. */
  readonly object: KubeObject;
}

/** Stands in for mutating webhooks, which the server calls between its mutating and its validating policies. */
export type Webhooks = (object: KubeObject) => KubeObject;

interface BoundPolicy {
  readonly policy: KubeObject;
  readonly binding: KubeObject;
}

export class Admission {
  private readonly objects: ObjectIndex;
  private readonly mutating: readonly BoundPolicy[];
  private readonly validating: readonly BoundPolicy[];
  private readonly byResource = new Map<string, BoundPolicy[][]>();

  constructor(private readonly output: Synthesized) {
    this.objects = new ObjectIndex(output.objects);
    this.mutating = this.boundPolicies('MutatingAdmissionPolicy');
    this.validating = this.boundPolicies('ValidatingAdmissionPolicy');
  }

  /** Quota is not judged, since it depends on the other pods. */
  public admit(written: KubeObject, requester: Requester, webhooks?: Webhooks): Admitted {
    const { kubernetesVersion, defaultPriorityClass } = this.output.model.settings;
    const verdict: Verdict = { refusals: [], warnings: [], undecided: [] };
    const namespace = this.namespaceNamed(written.metadata.namespace ?? 'default');
    const namespaceLabels = namespace.metadata.labels ?? {};
    const target = { group: groupOf(written), resource: pluralOf(written.kind), labels: written.metadata.labels ?? {}, namespaceLabels };
    const shared = requestBindings(target, namespace, {
      ...requester,
      may: (permission) => (permission.account ? this.isMarked(permission) : requester.may(permission)),
    });
    const requestFor = (current: KubeObject): Bindings => ({ ...shared, object: toCel(current) });
    const forEachMatching = (policies: readonly BoundPolicy[], run: (bound: BoundPolicy) => void): void => {
      for (const { policy, binding } of policies) {
        try {
          if (matches(at(policy, 'spec', 'matchConstraints'), target) && matches(at(binding, 'spec', 'matchResources'), target)) {
            run({ policy, binding });
          }
        } catch (error) {
          verdict.undecided.push(`the policy ${policy.metadata.name} could not be run (${(error as Error).message.split('\n')[0]})`);
        }
      }
    };

    const [mutating, validating] = this.policiesOn(target);
    if (validating.length === 0 && written.kind !== 'Pod') {
      return { ...verdict, object: written };
    }
    const stored = asStored(written, {
      priorityClass: defaultPriorityClass,
      runtimeClassNamed: (name) => this.objects.find({ kind: 'RuntimeClass', name }),
    });
    forEachMatching(mutating, ({ policy }) => mutate(policy, stored, requestFor));
    const object = withoutEmpty(webhooks?.(stored) ?? stored) as KubeObject;

    if (object.kind === 'Pod') {
      verdict.refusals.push(...podSecurityRefusals(object, namespaceLabels, 'enforce', kubernetesVersion));
      verdict.warnings.push(...verdict.refusals.length > 0 ? [] : podSecurityRefusals(object, namespaceLabels, 'warn', kubernetesVersion));
    }
    const request = requestFor(object);
    forEachMatching(validating, (bound) => {
      const denies = listAt(bound.binding, 'spec', 'validationActions').includes('Deny');
      (denies ? verdict.refusals : verdict.warnings).push(...this.refusalsBy(bound, namespace.metadata.name, request));
    });
    return { ...verdict, object };
  }

  /** The mutating and the validating policies whose rules name the resource, whatever their selectors say. */
  private policiesOn(target: Target): BoundPolicy[][] {
    const key = `${target.group}/${target.resource}`;
    const found = this.byResource.get(key) ?? [this.mutating, this.validating].map((policies) => policies.filter(({ policy }) => (
      matches({ resourceRules: at(policy, 'spec', 'matchConstraints', 'resourceRules') }, target)
    )));
    this.byResource.set(key, found);
    return found;
  }

  private refusalsBy({ policy, binding }: BoundPolicy, namespace: string, request: Bindings): Refusal[] {
    const { name } = policy.metadata;
    const paramRef = at(binding, 'spec', 'paramRef');
    const params = paramRef === undefined ? [null] : this.objects.inNamespace(textAt(policy, 'spec', 'paramKind', 'kind'), namespace)
      .filter(({ metadata }) => selectsLabels(at(paramRef, 'selector'), metadata.labels ?? {}));
    if (params.length === 0 && at(paramRef, 'parameterNotFoundAction') === 'Deny') {
      return [{ rule: name, policy: name, message: `[${name}] the namespace lacks its tenant's quota, so nothing new is admitted there` }];
    }
    // The server copies a quota's caps into its status.
    return params.map((param) => ({ ...request, params: toCel(param && { ...param, status: param.spec }) }))
      .flatMap((bindings) => (meetsConditions(policy, bindings) ? failedValidations(policy, bindings) : []))
      .map((message) => ({ rule: ruleInMessage(message) ?? name, policy: name, message }));
  }

  private isMarked({ account, namespace = '' }: Permission): boolean {
    return this.objects.inNamespace('RoleBinding', namespace).some((binding) => (
      textAt(binding, 'roleRef', 'name') === MARK.role && subjectsOf(binding).includes(`ServiceAccount ${account}`)
    ));
  }

  /** Policies of the user's own are left out, since they may use any part of CEL. */
  private boundPolicies(kind: string): BoundPolicy[] {
    return this.objects.ofKind(`${kind}Binding`).flatMap((binding) => {
      const policy = this.objects.find({ kind, name: textAt(binding, 'spec', 'policyName') });
      return policy && isOurs(policy) ? [{ policy, binding }] : [];
    });
  }

  /** One that something else creates is taken to be as its tenant requires. */
  private namespaceNamed(name: string): KubeObject {
    const quota = this.objects.find({ kind: 'ResourceQuota', namespace: name, name: quotaName(name) });
    const { labels, annotations } = (this.objects.find({ kind: 'Namespace', name }) ?? (quota && requiredNamespace(quota)))?.metadata ?? {};
    return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { ...labels, [LABELS.namespaceName]: name }, annotations } };
  }
}

function requestBindings({ group, resource }: Target, namespace: KubeObject, { username, groups, may }: Requester): Bindings {
  return {
    oldObject: null,
    namespaceObject: toCel(namespace),
    request: toCel({ operation: 'CREATE', namespace: namespace.metadata.name, resource: { group, resource }, userInfo: { username, groups } }),
    authorizer: new Authorizer(may),
  };
}
