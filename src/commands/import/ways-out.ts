// The exceptions that a namespace's objects rely on, under the names of a tenant's props.
import { isOfKind } from '../../kube/decode';
import { Kind, kindOf } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { Allowance, allowedThings, ExceptionProp, EXCEPTIONS, NO_EXCEPTIONS } from '../../model/exceptions';
import { passes } from '../../model/input';
import { sortedBy, sortedUnique } from '../../util/collections';

const SWITCHES = new Set(EXCEPTIONS.filter(({ field }) => NO_EXCEPTIONS[field] === false).map(({ prop }) => prop));

/** The kinds whose objects can show that an exception is in use. */
export const KINDS_WITH_EXCEPTIONS = sortedUnique(
  EXCEPTIONS.flatMap(({ usedBy = {} }) => Object.keys(usedBy)),
) as Kind[];

/** The namespace that relies on an object. */
const userOf = (object: KubeObject): string | undefined =>
  isOfKind(object, 'PersistentVolume') ? object.spec?.claimRef?.namespace : object.metadata.namespace;

/** What no prop allows is left out here. The audit then names the pods that hold up enforcement. */
export class WaysOut {
  private readonly needs = new Map<string, Map<ExceptionProp, Set<string>>>();

  public readonly add = (object: KubeObject): void => {
    const [kind, namespace] = [kindOf(object), userOf(object) ?? 'default'];
    for (const { prop, usedBy, check } of EXCEPTIONS) {
      const usedByKind = (kind && usedBy?.[kind]) as ((object: KubeObject) => Allowance) | undefined;
      for (const thing of allowedThings(usedByKind?.(object) ?? false, 'on')) {
        const isKnown = this.needs.get(namespace)?.get(prop)?.has(thing);
        if (!isKnown && (SWITCHES.has(prop) || passes([thing], check))) {
          this.need(namespace, prop, thing);
        }
      }
    }
  };

  public listsOf(namespace: string): Partial<Record<ExceptionProp, string[]>> {
    const lists = this.needsOf(namespace).filter(([prop]) => !SWITCHES.has(prop));
    return Object.fromEntries(lists.map(([prop, things]) => [prop, sortedUnique(things)]));
  }

  public flagsOf(namespace: string): Partial<Record<ExceptionProp, true>> {
    const switches = this.needsOf(namespace).filter(([prop]) => SWITCHES.has(prop));
    return Object.fromEntries(switches.map(([prop]) => [prop, true]));
  }

  private needsOf(namespace: string): Array<[ExceptionProp, Set<string>]> {
    return sortedBy([...(this.needs.get(namespace) ?? [])], ([prop]) => prop);
  }

  private need(namespace: string, prop: ExceptionProp, thing: string): void {
    const needs = this.needs.get(namespace) ?? new Map<ExceptionProp, Set<string>>();
    needs.set(prop, (needs.get(prop) ?? new Set<string>()).add(thing));
    this.needs.set(namespace, needs);
  }
}
