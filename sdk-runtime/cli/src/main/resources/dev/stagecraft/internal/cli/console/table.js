// Every step's counts since the start.
import {html, setText} from './dom.js';
import {count, eventTime, FATES, nanos} from './format.js';

const counted = (name, meaning) => ({name, meaning, value: step => step[name], text: count});

const COLUMNS = [
  counted('in', 'Events that the step is done with'),
  ...Object.entries(FATES).map(([name, meaning]) => counted(name, meaning)),
  counted('out', 'Events that the step gave'),
  {...counted('late', 'Events that came after their window had closed'), needsTime: true},
  {
    name: 'watermark',
    meaning: 'How far event time has come at the step, in UTC',
    value: (figures, step) => step.timed && eventTime(figures.watermark),
    text: time => time,
    needsTime: true,
  },
  {name: 'each', meaning: 'Mean time for one event', value: step => step.in && step.busyNanos / step.in, text: nanos},
  {
    name: 'busy',
    meaning: 'Share of one thread, of late',
    value: step => step.rates.busy,
    text: share => share < 0.01 ? '<1%' : `${Math.round(share * 100)}%`,
  },
];
const ALARMING = ['failed', 'late'];

export class StepTable {
  #table;
  #onChoose;
  #onToggle;
  #columns = [];
  #rows = new Map();

  constructor(table, onChoose, onToggle) {
    this.#table = table;
    this.#onChoose = onChoose;
    this.#onToggle = onToggle;
  }

  draw({steps}) {
    this.#columns = COLUMNS.filter(column => !column.needsTime || steps.some(step => step.timed));
    this.#rows = new Map(steps.map(step => [step, this.#rowOf(step)]));
    this.#table.replaceChildren(
      html('thead', {}, html('tr', {},
        html('th', {scope: 'col'}, 'step'),
        this.#columns.map(column => html('th', {scope: 'col', title: column.meaning}, column.name)))),
      html('tbody', {}, [...this.#rows.values()]));
  }

  open(query) {
    this.#rows.forEach((row, step) => {
      row.hidden = Boolean(step.query) && step.query !== query;
      row.querySelector('.opener')?.setAttribute('aria-expanded', step === query);
    });
  }

  choose(id) {
    this.#rows.forEach((row, step) => row.classList.toggle('chosen', step.id === id));
  }

  update({state}) {
    this.#columns.forEach((column, i) => {
      let isEmpty = true;
      this.#rows.forEach((row, step) => {
        const value = column.value(state.steps[step.id], step);
        setText(row.cells[i + 1], value ? column.text(value) : '–');
        row.cells[i + 1].className = !value ? 'none' : ALARMING.includes(column.name) ? 'bad' : '';
        isEmpty &&= !value;
      });
      [...this.#table.rows].forEach(row => row.cells[i + 1].classList.toggle('unused', isEmpty && i > 0));
    });
  }

  #rowOf(step) {
    const row = html('tr', step.query ? {class: 'part'} : {},
      html('th', {scope: 'row'}, html('div', {},
        html('button', {class: `choice ${step.kind}`}, step.name),
        step.parts && html('button', {class: 'opener'}, `${step.parts.length} steps`))),
      this.#columns.map(() => html('td', {})));
    row.addEventListener('click', event =>
      event.target.matches('.opener') ? this.#onToggle(step) : this.#onChoose(step, event.detail === 0));
    return row;
  }
}
