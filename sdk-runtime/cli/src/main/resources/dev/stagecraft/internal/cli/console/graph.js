// Puts live figures into the process's own drawing of the pipeline.
import {svg} from './dom.js';
import {rate, short} from './format.js';

/** Below this scale, text is hard to read. */
const SMALLEST = 0.78;
const LARGEST = 1.1;

export class GraphView {
  #host;
  #onChoose;
  #onToggle;
  #drawings = [];
  #room;

  constructor(host, onChoose, onToggle) {
    this.#host = host;
    this.#onChoose = onChoose;
    this.#onToggle = onToggle;
    new ResizeObserver(() => this.#fit()).observe(host.parentElement);
  }

  /** With every query as one box, but for the one that is open. */
  draw(run, openQuery) {
    this.#drawings = run.drawings[openQuery?.name ?? ''].map(text => this.#prepare(text, run));
    this.#fit();
    if (run.state) {
      this.update(run);
    }
  }

  choose(id) {
    this.#all('.step').forEach(step => step.setAttribute('aria-pressed', step.dataset.step === id));
  }

  /** Scrolls the drawing, and not the page, until a step is in view. One that takes the focus comes to the middle. */
  reveal(id, takesFocus) {
    const step = [...this.#host.querySelectorAll('.step')].find(box => box.dataset.step === id);
    if (!step) {
      return;
    }
    const box = step.getBoundingClientRect();
    const view = this.#host.getBoundingClientRect();
    this.#host.scrollBy(
      box.left < view.left || box.right > view.right ? (box.left + box.right - view.left - view.right) / 2 : 0,
      takesFocus || box.top < view.top || box.bottom > view.bottom ? (box.top + box.bottom - view.top - view.bottom) / 2 : 0);
    if (takesFocus) {
      step.focus({preventScroll: true});
    }
  }

  update({state}) {
    for (const box of this.#all('.step')) {
      const step = state.steps[box.dataset.step];
      const lag = state.lag[box.dataset.step];
      const sink = box.classList.contains('sink');
      const {width, height} = sizeOf(box.querySelector('.box'));
      box.classList.toggle('idle', !step.rates.in && !step.rates.out);
      box.querySelector('.detail tspan').textContent =
        sink ? `${rate(step.rates.in)}/s in` : `${rate(step.rates.in)}/s → ${rate(step.rates.out)}/s`;
      box.querySelector('.badges').replaceChildren(
        ...badges(width, 0, [step.failed > 0 && ['failed', `${short(step.failed)} failed`], lag > 0 && ['lag', `lag ${short(lag)}`]]),
        ...badges(width, height, [step.late > 0 && ['late', `${short(step.late)} late`]]));
    }
    for (const link of this.#all('.link')) {
      const {from, to} = link.dataset;
      link.classList.toggle('flowing', state.steps[from].rates.out > 0 && state.steps[to].rates.in > 0);
    }
  }

  #all(selector) {
    return this.#drawings.flatMap(drawing => [...drawing.root.querySelectorAll(selector)]);
  }

  #prepare(text, run) {
    const root = document.importNode(new DOMParser().parseFromString(text, 'image/svg+xml').documentElement, true);
    root.querySelectorAll('.line').forEach(line => line.after(svg('path', {class: 'pulse', d: line.getAttribute('d')})));
    for (const box of root.querySelectorAll('.step')) {
      const step = run.step(box.dataset.step);
      box.append(svg('g', {class: 'badges'}));
      box.classList.toggle('part', Boolean(step.query));
      makeButton(box, byKeyboard => this.#onChoose(step, byKeyboard));
      if (step.parts) {
        box.after(makeButton(openerOf(box, step), () => this.#onToggle(step)));
      }
    }
    return {root, ...sizeOf(root)};
  }

  /** Left to right where that fits, and otherwise whichever is narrower. What is still too large scrolls. */
  #fit() {
    const [right, down] = this.#drawings;
    if (!right || !this.#host.clientWidth) {
      return;
    }
    const room = this.#host.clientWidth - 16;
    const {root, width, height} = right.width * SMALLEST <= room || right.width < down.width ? right : down;
    const scale = Math.min(root === right.root ? LARGEST : 1, Math.max(SMALLEST, room / width));
    root.setAttribute('width', Math.floor(width * scale));
    root.setAttribute('height', Math.floor(height * scale));
    const isNew = root.parentNode !== this.#host;
    if (isNew) {
      this.#host.replaceChildren(root);
    }
    if (isNew || room !== this.#room) {
      this.#room = room;
      const wanted = ['.step:focus', '[aria-pressed=true]', '.step'].map(selector => root.querySelector(selector));
      this.reveal(wanted.find(step => step).dataset.step);
    }
  }
}

const sizeOf = element => ({width: Number(element.getAttribute('width')), height: Number(element.getAttribute('height'))});

function makeButton(element, press) {
  element.setAttribute('tabindex', 0);
  element.setAttribute('role', 'button');
  element.addEventListener('click', () => press(false));
  element.addEventListener('keydown', event => {
    if (event.key === 'Enter' || event.key === ' ') {
      event.preventDefault();
      press(true);
    }
  });
  return element;
}

/** In a query's box, beside its type. */
function openerOf(box, query) {
  const {width, height} = sizeOf(box.querySelector('.box'));
  return svg('g', {class: 'opener', transform: box.getAttribute('transform'), 'aria-label': `Open the query ${query.name}`},
    svg('rect', {x: width - 74, y: height - 43, width: 66, height: 17, rx: 5}),
    svg('text', {x: width - 41, y: height - 31}, `+ ${query.parts.length} steps`));
}

/** On an edge of a box, from its right end. */
function badges(boxWidth, y, wanted) {
  let x = boxWidth;
  return wanted.filter(badge => badge).map(([style, text]) => {
    const width = text.length * 5.6 + 12;
    x -= width + 4;
    return svg('g', {class: `badge ${style}`, transform: `translate(${x} ${y - 8.5})`},
      svg('rect', {width, height: 17, rx: 8.5}),
      svg('text', {x: width / 2, y: 12}, text));
  });
}
