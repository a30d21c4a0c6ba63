// What the report makes of conformance.
import { Exception, Gap } from './types';
import { rulesIn } from '../../admission/rules';
import { isPolicyKind } from '../../kube/kinds';
import { describeRef } from '../../kube/object';
import { Area } from '../../model/promises';
import { Conformance } from '../../readings/conformance';
import { Difference, isFault } from '../../readings/conformance/difference';
import { policyIdOf } from '../../readings/conformance/policies';
import { groupBy, listSome, sortedUnique } from '../../util/collections';

interface Shortfalls {
  readonly gaps: Gap[];
  readonly unchecked: string[];
  readonly stricter: Gap[];
  readonly exceptions: Exception[];
}

const CONSEQUENCES: Record<Area, string> = {
  'admission': 'admission may not be as declared for',
  'pod-security': 'pods may be more privileged than declared in',
  'quota': 'the grants may not be as declared for',
  'network': 'traffic may not be limited as declared for',
  'nodes': 'nodes may not be set up as declared for',
  'access': 'access is not as declared for',
  'integrity': 'the declaration may not hold for',
};

function consequenceOf({ object, effect, promise, tenants, owner, undoes }: Difference): string {
  const policy = isPolicyKind(object.kind) ? policyIdOf(object.name) : undefined;
  if (policy) {
    const rules = rulesIn(policy).map(({ id }) => id);
    return `nothing shows that admission enforces the ${rules.length === 1 ? 'rule' : 'rules'} ${listSome(rules, 30)}`;
  }
  if (promise === 'access' && effect === 'looser' && undoes.restraint?.length) {
    return `tenant ${listSome(undoes.restraint)} can run pods outside its namespaces`;
  }
  const pools = undoes['set-up'] ?? (owner?.pool ? [owner.pool] : []);
  if (promise === 'nodes' && pools.length > 0) {
    return `the nodes of pool ${listSome(pools)} are not set up as declared`;
  }
  return `${CONSEQUENCES[promise]} ${tenants.length > 0 ? `tenant ${listSome(tenants)}` : 'this cluster'}`;
}

/** One entry for each object and promise. */
function entries(differences: readonly Difference[], withConsequence: boolean): Gap[] {
  return [...groupBy(differences, ({ object, promise }) => `${describeRef(object)} ${promise}`).values()].map(
    (group) => {
      const problems = group.map(({ problem }) => problem);
      const listed =
        problems.length > 3 ? [...problems.slice(0, 3), `has ${problems.length - 3} more differences`] : problems;
      const problem = `${listed.join(', and ')}${withConsequence ? `, so ${consequenceOf(group[0])}` : ''}`;
      return { area: group[0].promise, object: describeRef(group[0].object), problem };
    },
  );
}

/** A right to read that the declaration does not know is shown like a declared way out. */
export function shortfallsOf({ differences }: Conformance): Shortfalls {
  return {
    unchecked: sortedUnique(
      differences.filter(({ isUnchecked }) => isUnchecked).map(({ object }) => describeRef(object)),
    ),
    gaps: entries(
      differences.filter((difference) => isFault(difference) && !difference.readOnly && !difference.isUnchecked),
      true,
    ),
    stricter: entries(
      differences.filter((difference) => !isFault(difference)),
      false,
    ),
    exceptions: differences
      .filter(({ readOnly }) => readOnly)
      .map(({ object, tenants, problem }) => ({
        subject: `tenant ${listSome(tenants)}`,
        setting: describeRef(object),
        detail: problem,
      })),
  };
}
