import { isHarmless, planOf } from '../../src/commands/plan';
import { output } from '../commands/plan/support';
import { EXAMPLES, loadExample } from '../support/examples';

test.each(EXAMPLES)('example %s has no changes from itself, and nothing in it passes for a patch', (name) => {
  for (const cluster of loadExample(name).clusters) {
    const plan = planOf(output(cluster), output(cluster));
    expect([plan.changes, isHarmless(plan)]).toEqual([[], true]);
    expect(
      planOf(undefined, output(cluster)).changes.filter(({ id }) =>
        ['object-patched', 'guard-removed', 'guard-changed'].includes(id),
      ),
    ).toEqual([]);
  }
});
