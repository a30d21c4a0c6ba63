import { printable } from '../../../util/escapes';

type Child = Node | string | false | undefined;
type Attributes = Readonly<Record<string, string | undefined>>;

/** The only way in which the page makes elements. Strings become text, never markup. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) {
      made.setAttribute(name, name === 'value' ? value : printable(value));
    }
  }
  return fill(made, ...children);
}

export function fill<T extends Element>(parent: T, ...children: Child[]): T {
  parent.replaceChildren(...children.flatMap((child) => (typeof child === 'string' ? printable(child) : child || [])));
  return parent;
}

/** Like `fill`, and the keyboard stays on the control with the same `data-key`, or else goes to `fallback`. */
export function refill(parent: HTMLElement, children: Child[], fallback?: HTMLElement): void {
  const active = document.activeElement;
  const key = active instanceof HTMLElement && parent.contains(active) ? active.dataset.key : undefined;
  fill(parent, ...children);
  if (key !== undefined) {
    (
      [...parent.querySelectorAll<HTMLElement>('[data-key]')].find(({ dataset }) => dataset.key === key) ?? fallback
    )?.focus();
  }
}

export function button(label: Child, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const made = element('button', { type: 'button', ...attributes }, label);
  made.addEventListener('click', onClick);
  return made;
}

/** Takes the first click of a double click only: by the second, another pod's button is under the pointer. */
export function removeButton(name: string, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const made = element('button', { 'type': 'button', 'aria-label': `Remove ${name}`, ...attributes }, 'Remove');
  made.addEventListener('click', ({ detail }) => detail <= 1 && onClick());
  return made;
}

export function field(label: string, control: HTMLElement): HTMLElement {
  control.id = `field-${label.toLowerCase().replace(/\W+/g, '-')}`;
  return element('div', { class: 'field' }, element('label', { for: control.id }, label), control);
}
