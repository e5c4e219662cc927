// Shows a value as JSON that can be folded. The process sends each scalar as text, so numbers keep their digits.
import {html} from './dom.js';
import {count} from './format.js';

const OPEN_LEVELS = 3;
const IN_A_PREVIEW = 30;

/** The children of an object or array, one below the other. */
export function tree(node, level = 0) {
  return html('ul', {class: 'tree'},
    node.children.map(([name, child], i) => html('li', {}, branch(node.kind === 'array' ? `${i}` : name, child, level))),
    node.more > 0 && html('li', {class: 'quiet'}, `… and ${count(node.more)} more`));
}

function branch(name, node, level) {
  const label = html('span', {class: 'name'}, `${name}: `);
  return node.children?.length
    ? html('details', level < OPEN_LEVELS ? {open: ''} : {},
      html('summary', {}, label, html('span', {class: 'quiet'}, outline(node))),
      tree(node, level + 1))
    : [label, leaf(node)];
}

/** The first values of an object, on one line. Nested ones are spelt out too, or all events of a step might look alike. */
export function preview(root) {
  let left = IN_A_PREVIEW;
  const inside = node => node.children.flatMap(([name, child], i) => left-- <= 0 ? [] : [
    html('span', {class: 'name'}, i ? ', ' : '', name && `${name}: `),
    ...!child.children?.length ? [leaf(child)] : child.kind === 'array' ? ['[', ...inside(child), ']'] : ['{', ...inside(child), '}'],
  ]);
  return inside(root);
}

const leaf = node => html('span', {class: node.kind},
  node.children ? outline(node) : node.kind === 'string' ? JSON.stringify(node.text) : node.text);

function outline(node) {
  const size = node.children.length + node.more;
  return node.kind === 'array' ? `[${size ? count(size) : ''}]` : `{${size ? '…' : ''}}`;
}
