import { locationOf } from '../../../kube/files';
import { UNREADABLE } from '../../../model/input';
import { Mistake, mistakesOf, sentenceOf } from '../../../model/mistakes';
import { FieldPath } from '../../../util/data';

/** A mistake whose path starts at the top of the file's document. */
type Placed = Omit<Mistake, 'where'>;

/** The mistakes in a file, each with its line. */
export class FileMistakes {
  private readonly found: Placed[] = [];

  constructor(private readonly document: object) {}

  /** In the order of the file. What an alias repeats is told once. */
  public get lines(): string[] {
    const located = this.found.map((mistake) => ({ mistake, place: locationOf(this.document, mistake.path) }));
    located.sort((a, b) => (a.place?.line ?? 0) - (b.place?.line ?? 0));
    return [...new Set(located.map(({ mistake, place }) => `${place?.file}:${place?.line}: ${sentenceOf(mistake)}`))];
  }

  /** Such as `tenants.yaml:12`. */
  public placeOf(path: FieldPath): string {
    const { file, line } = locationOf(this.document, path) ?? {};
    return `${file}:${line}`;
  }

  public add(mistake: Placed): void {
    this.found.push(mistake);
  }

  /** Notes what the action reports about the value at this path. It then has no result. */
  public attempt<T>(path: FieldPath, action: () => T): T | typeof UNREADABLE {
    let result: T | typeof UNREADABLE = UNREADABLE;
    const mistakes = mistakesOf(() => {
      result = action();
    });
    mistakes?.forEach((mistake) => this.add({ ...mistake, path: [...path, ...mistake.path] }));
    return result;
  }
}
