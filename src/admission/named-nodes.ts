// CEL that finds the pool that names a node. A policy sees only the name of the node that a pod is bound to.
// The server builds a constant map once, when it compiles the policy, so a look-up costs the same in any fleet.
import { cel, list, lit } from './cel';
import { ClusterModel } from '../model/types';
import { listsItsNodes, namedNodes } from '../model/units';
import { groupBy, memoize } from '../util/collections';

/**
 * The server parses no expression of over 100,000 characters, and a table is at most two runs long. A full run of one
 * family ends its table, so no table has a family twice.
 */
const RUN_CHARACTERS = 45_000;

/**
 * All named nodes must fit one object, so what their names have in common is written once. They tend to differ in the
 * last word of the host: `ip-10-0-1-23.ec2.internal` is member `23` of the family `ip-10-0-1-.ec2.internal`.
 */
function partsOf(name: string): { family: string; member: string } {
  const [host] = name.split('.');
  const start = host.lastIndexOf('-') + 1;
  return { family: host.slice(0, start) + name.slice(host.length), member: host.slice(start) };
}

/** The same parts in CEL. */
const partVariables = (node: string): Record<string, string> => ({
  nodeHost: `${node}.split('.')[0]`,
  nodeMember: "variables.nodeHost.split('-')[size(variables.nodeHost.split('-')) - 1]",
  nodeFamily: cel`
    variables.nodeHost.substring(0, size(variables.nodeHost) - size(variables.nodeMember))
      + ${node}.substring(size(variables.nodeHost))`,
});

/** Joins the entries of a map with commas, in runs that end at the first entry past this length. */
function inRuns(entries: readonly string[], length: number): string[] {
  const runs: string[] = [];
  for (const entry of entries) {
    const last = runs.length - 1;
    if (last >= 0 && runs[last].length < length) {
      runs[last] += `,${entry}`;
    } else {
      runs.push(entry);
    }
  }
  return runs;
}

/** Each maps a family, and then a member, to a place in `listedPools`, which is shorter than the pool's name. */
const tablesOf = memoize(({ pools }: ClusterModel): string[] => {
  const nodes = pools
    .filter(listsItsNodes)
    .flatMap((pool, place) => namedNodes(pool).map((name) => ({ ...partsOf(name), place })));
  const families = [...groupBy(nodes, ({ family }) => family)].flatMap(([family, members]) => {
    const entries = members.map(({ member, place }) => `${lit(member)}:${place}`);
    return inRuns(entries, RUN_CHARACTERS).map((run) => `${lit(family)}:{${run}}`);
  });
  return inRuns(families, RUN_CHARACTERS).map((table) => `{${table}}`);
});

/**
 * `listedPools` are those whose nodes the declaration names, and `namingPool` is the one that names this node, or ''.
 * @param node CEL for the node's name
 */
export function namedNodeVariables(model: ClusterModel, node: string): Record<string, string> {
  const tables = tablesOf(model).map((table, index) => [`namedNodes${index}`, table]);
  const lookUps = tables.map(([table]) => {
    const members = `variables.${table}[variables.nodeFamily]`;
    const isNamed = `variables.nodeFamily in variables.${table} && variables.nodeMember in ${members}`;
    return `${isNamed} ? variables.listedPools[${members}[variables.nodeMember]] : `;
  });
  return {
    listedPools: list(model.pools.filter(listsItsNodes).map(({ name }) => name)),
    ...partVariables(node),
    ...Object.fromEntries(tables),
    namingPool: `${lookUps.join('')}''`,
  };
}
