// An answer for an 80-column terminal, and for a script.
import { Answer } from './answer';
import { describeRef } from '../../kube/object';
import { describeCharge } from '../../kube/quota';
import { listSome } from '../../util/collections';
import { toJson } from '../../util/escapes';
import { wrapped } from '../../util/wrap';

const WIDTH = 80;
const HEADLINES = { placed: 'is not waiting', waiting: 'is not running', unknown: 'is not running' };

export function whyText({ object, status, message, facts = [], held, fix, quoted, gaps }: Answer): string {
  const holders = held?.by.map(({ name, amount }) => `${name} (${describeCharge(held.resource, amount)})`) ?? [];
  const headline = status === 'unknown' ? `could not tell why; ${message}` : message;
  const paragraph = (text: string): string => wrapped('  ', text, { width: WIDTH, hang: 2 });
  return [
    wrapped('', `${describeRef(object)} ${HEADLINES[status]}: ${headline}.`, { width: WIDTH }),
    ...facts.map(paragraph),
    ...(holders.length > 0 ? [paragraph(`Held${held?.node ? ` on ${held.node}` : ''} by ${listSome(holders)}.`)] : []),
    ...(quoted ? [paragraph(`${quoted.source} says: ${quoted.words.replace(/\s+/g, ' ')}`)] : []),
    ...(fix ? [wrapped('To end the wait: ', `${fix.replace(/\.$/, '')}.`, { width: WIDTH })] : []),
    ...gaps.map((gap) => wrapped('Not seen: ', `${gap}.`, { width: WIDTH })),
  ].join('\n');
}

export function whyJson({ object, status, cause, message, facts = [], held, fix, quoted, gaps }: Answer): string {
  const optional = { held: held ?? null, fix: fix ?? null, quoted: quoted ?? null };
  return toJson({ object, status, cause: cause ?? null, message, facts, ...optional, gaps }, 2);
}
