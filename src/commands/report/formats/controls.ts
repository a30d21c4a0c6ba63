// The controls at a glance, and the objects behind them, each once.
import { Card, Listing, paragraph, Section, Tone } from './blocks';
import { groupBy, plural, sortedBy } from '../../../util/collections';
import { ControlReport, Evidence, Report } from '../types';

const TONES: Record<ControlReport['status'], Tone> = {
  supported: 'good',
  partial: 'warn',
  unsupported: 'bad',
  failed: 'bad',
};

export function controlsSection({ controls }: Report): Section {
  return {
    id: 'controls',
    title: 'Controls',
    blocks: [
      paragraph('This is evidence for an assessor. It does not claim compliance or certification.'),
      { kind: 'cards', cards: controls.map(controlCard) },
    ],
  };
}

function controlCard({ framework, id, title, scope, status, missing }: ControlReport): Card {
  const lacks = missing.length > 1 ? [{ lead: plural(missing.length, 'shortfall'), items: missing }] : missing;
  return {
    title: `${id} ${title}`,
    note: framework,
    mark: { text: status, tone: TONES[status] },
    folded: missing.length === 0,
    facts: [['Looks for', [scope]], ...(lacks.length > 0 ? [['Missing', lacks] as const] : [])],
  };
}

/** One object, with what it does for one control. */
interface Use extends Evidence {
  readonly control: string;
  readonly name: string;
}

export function evidenceSection({ controls }: Report): Section {
  const uses = controls.flatMap(({ id, evidence }) =>
    evidence.flatMap((entry) => entry.names.map((name): Use => ({ ...entry, control: id, name }))),
  );
  const kinds = sortedBy(
    groupBy(uses, ({ kind }) => kind),
    ([kind]) => kind,
  );
  return { id: 'evidence', title: 'Evidence', blocks: [{ kind: 'cards', cards: kinds.map(evidenceCard) }] };
}

function evidenceCard([kind, uses]: [string, Use[]]): Card {
  const objects = [...groupBy(uses, ({ name }) => name).values()];
  const byControls = groupBy(objects, (same) => same.map(({ control }) => control).join(', '));
  const listings = (some: readonly Use[]): Listing[] => {
    // Several policies can carry one rule.
    const rules = [...new Set(some.flatMap((use) => use.rules))];
    return rules.length > 0
      ? [{ lead: `The rules of ${some.map(({ name }) => name).join(', ')}`, items: rules }]
      : [...groupBy(some, ({ purpose }) => purpose)].map(([lead, same]) => ({
          lead,
          items: same.map(({ name }) => name),
        }));
  };
  return {
    title: kind,
    note: plural(objects.length, 'object'),
    folded: true,
    facts: [...byControls].map(([controls, some]) => [`For ${controls}`, listings(some.map(([first]) => first))]),
  };
}
