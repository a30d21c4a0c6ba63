// What the report says of a run of `verify`.
import { Cell, Marked, paragraph, Section } from './blocks';
import { listSome, plural } from '../../../util/collections';
import { ClaimReport, ProofReport } from '../types';

const MOST_REASONS = 3;

const isProved = ({ proved, provedInPart, failed, unproved }: ClaimReport): boolean =>
  proved.length > 0 && provedInPart.length + failed.length + unproved.length === 0;

function when({ startedAt }: ProofReport): string {
  return `${startedAt.slice(0, 10)} at ${startedAt.slice(11, 16)} UTC`;
}

export function proofStatus(proof: ProofReport): Marked {
  const { claims, leftOut } = proof;
  const failed = claims.filter((claim) => claim.failed.length > 0).map(({ rule }) => rule);
  const proved = claims.filter(isProved).length;
  const scope = leftOut.length > 0 ? `, leaving out ${plural(leftOut.length, 'tenant')}` : '';
  const count = `${proved} of ${plural(claims.length, 'claim')}`;
  const text = `Tried on the cluster on ${when(proof)}${scope}: ${count} proved in full.`;
  if (failed.length > 0) {
    return { tone: 'bad', text: `${text} Failed: ${listSome(failed)}.` };
  }
  return { tone: proved === claims.length && leftOut.length === 0 ? 'good' : 'warn', text };
}

function resultOf(claim: ClaimReport): Cell {
  const endings = [
    ['failed for', claim.failed],
    ['not proved for', claim.unproved],
    ['proved in part for', claim.provedInPart],
    ['proved for', claim.proved],
  ] as const;
  const text = endings
    .filter(([, subjects]) => subjects.length > 0)
    .map(([lead, subjects]) => `${lead} ${listSome(subjects)}`)
    .join('; ');
  if (claim.failed.length > 0) {
    return { tone: 'bad', text };
  }
  return { tone: isProved(claim) ? 'good' : 'warn', text: text || 'not tried' };
}

const whyOf = ({ reasons }: ClaimReport): string =>
  reasons.length === 0
    ? 'every attempt ended as it should'
    : reasons.slice(0, MOST_REASONS).join('; ') +
      (reasons.length > MOST_REASONS ? "; verify's own output has more" : '');

export function proofSection(proof: ProofReport): Section {
  const { claims, leftOut } = proof;
  const rank = (claim: ClaimReport): number => Number(isProved(claim)) - Number(claim.failed.length > 0);
  const rows = [...claims]
    .sort((a, b) => rank(a) - rank(b))
    .map((claim) => [`${claim.rule}: ${claim.claim}`, resultOf(claim), whyOf(claim)]);
  const scope = leftOut.length > 0 ? ` It left out ${listSome(leftOut)}.` : '';
  return {
    id: 'proof',
    title: 'Proof from the cluster',
    blocks: [
      paragraph(`What gpu-tenancy verify found on ${when(proof)}, for this declaration.${scope}`),
      { kind: 'table', head: ['Claim', 'Result', 'Why'], rows },
    ],
  };
}
