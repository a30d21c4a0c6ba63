// Parts that many kinds have.
import { Of } from './shape';

export const TEXTS = { '*': 'text' } as const;
export const QUANTITIES = { '*': 'quantity' } as const;
export const ENV = [{ name: 'text', value: 'text', valueFrom: 'any' }] as const;
export const OWNERS = [{ kind: 'text', name: 'text', controller: 'flag' }] as const;
export const REQUIREMENT = { key: 'text', operator: 'text', values: ['text'] } as const;
export const SELECTOR = { matchLabels: TEXTS, matchExpressions: [REQUIREMENT] } as const;
export const TAINT = { key: 'text', value: 'text', effect: 'text' } as const;
export const TOLERATION = { key: 'text', operator: 'text', value: 'text', effect: 'text' } as const;

export type LabelRequirement = Of<typeof REQUIREMENT>;
export type LabelSelector = Of<typeof SELECTOR>;
export type NodeTaint = Of<typeof TAINT>;
export type Quantities = Of<typeof QUANTITIES>;
export type Toleration = Of<typeof TOLERATION>;
