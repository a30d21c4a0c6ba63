import { Marked, Provisioner, quote, Section, taintSpecs } from './marks';
import { checked } from '../../model/input';
import { poolSelector } from '../../model/membership';
import { dnsSubdomain } from '../../model/syntax';
import { namedNodes } from '../../model/units';
import { keyValuePairs } from '../../util/collections';

/** @param given nodes to mark, in place of those that the pool names or selects */
export function kubectl(given: readonly string[]): Provisioner {
  return {
    header: '# These commands set only the keys that they name, and can be run again.',
    canSetLabel: () => true,
    section: (marked) => section(marked, given),
  };
}

function section({ settings, pool, labels, taints }: Marked, given: readonly string[]): Section {
  const { nodes } = pool;
  const names = (given.length > 0 ? given : namedNodes(pool)).map((name) =>
    checked(`pool '${pool.name}'`, 'a node', name, dnsSubdomain),
  );
  const selector = poolSelector(settings, pool);
  const target = names.length > 0 ? names : [`--selector=${keyValuePairs(selector).join(',')}`];
  // The labels and taints that existing nodes came with belong to whatever set them.
  const isAdopted = nodes.kind === 'existing' && given.length === 0;
  const ownLabels = Object.fromEntries(
    Object.entries(labels).filter(([key]) => !isAdopted || !Object.hasOwn(selector, key)),
  );
  const command = (verb: string, marks: string[]): string[] =>
    marks.length === 0 ? [] : [`kubectl ${verb} nodes ${[...target, ...marks].map(quote).join(' ')} --overwrite`];
  // Taints first, so that a node is protected before its label attracts pods.
  const commands = [
    ...command('taint', taintSpecs(isAdopted ? pool.extraTaints : taints)),
    ...command('label', keyValuePairs(ownLabels)),
  ];
  const notes = [
    ...(commands.length === 0 ? ['its nodes already have all that they need'] : []),
    ...(nodes.kind === 'named'
      ? ['its NodeFeatureRule sets the same; run this only where Node Feature Discovery does not']
      : []),
    ...(names.length === 0 && !isAdopted
      ? [`this updates nodes that are in the pool; add one with --pool ${pool.name} --node NAME`]
      : []),
    ...(pool.division.kind === 'mig' ? ['drain a node before it gets a new MIG config'] : []),
  ];
  return { notes, body: commands.join('\n') };
}
