// The chosen step: what became of its events, samples of them, its errors, specs and options.
import {byId, html, setText} from './dom.js';
import {behind, clock, count, eventTime, FATES} from './format.js';
import {Tabs} from './tabs.js';
import {preview, tree} from './tree.js';

const TABS = {out: 'Output', in: 'Input', errors: 'Errors', spec: 'Spec', options: 'Options'};
const LISTS = ['out', 'in', 'errors'];

export class Inspector {
  #tabs = new Tabs(byId('tabs'), byId('panel'), TABS, name => this.#open(name));
  #run;
  #step;
  #tab = 'out';
  #paused = false;
  /** What the panel holds, so that it is rebuilt only when that changes. */
  #shown;
  /** Where the focus came from. */
  #origin;

  constructor() {
    byId('panel').addEventListener('click', event => event.target.closest('.event') && this.#pause());
    byId('inspector').addEventListener('keydown', event => event.key === 'Escape' && this.#origin?.focus());
  }

  choose(run, step) {
    this.#run = run;
    this.#step = step;
    setText(byId('step-id'), step.name);
    setText(byId('step-type'), [step.type, step.parts ? `${step.parts.length} steps` : step.subject].filter(part => part).join(' · '));
    byId('tab-in').hidden = step.kind === 'source';
    const givesNothing = this.#tab === 'out' && step.kind === 'sink' && !run.state?.steps[step.id].out;
    this.#open(givesNothing ? 'in' : this.#tab === 'in' && step.kind === 'source' ? 'out' : this.#tab);
  }

  focus() {
    this.#origin = document.activeElement;
    this.#tabs.focus();
  }

  update() {
    const panel = byId('panel');
    const state = this.#run.state;
    const figures = state?.steps[this.#step.id];
    // A list must not move under someone who reads, points at or selects from it, nor be pushed by the figures above it.
    const isPointedAt = Boolean(panel.querySelector('.list:hover'));
    const held = isPointedAt || this.#paused || panel.querySelector('.list:focus-within')
      || (!getSelection().isCollapsed && panel.contains(getSelection().anchorNode));
    byId('fates').style.height = isPointedAt ? `${byId('fates').getBoundingClientRect().height}px` : '';
    if (figures) {
      byId('fates').replaceChildren(...fatesOf(this.#step, figures, state.now));
      setText(byId('tab-errors').lastChild, figures.failed ? count(figures.failed) : '');
    }
    const items = LISTS.includes(this.#tab) ? this.#run.listOf(this.#step, this.#tab) : [];
    const content = items?.map(item => item.number).join() ?? null;
    if (this.#shown === undefined || (content !== this.#shown && !held)) {
      const hadFocus = document.activeElement.id === 'pause';
      this.#shown = content;
      panel.replaceChildren(...this.#contentOf(items).filter(part => part));
      if (hadFocus) {
        (byId('pause') ?? panel).focus();
      }
    }
    panel.classList.toggle('outdated', content !== this.#shown);
  }

  #open(name) {
    this.#tab = name;
    this.#paused = false;
    this.#shown = undefined;
    this.#tabs.select(name);
    this.update();
  }

  #contentOf(items) {
    const step = this.#step;
    if (this.#tab === 'spec') {
      return step.specs.map(specOf);
    }
    if (this.#tab === 'options') {
      const hasOptions = step.options.children.length > 0;
      return [
        hasOptions && html('div', {class: 'code'}, tree(step.options)),
        step.sql && html('section', {class: 'sql'}, html('h3', {}, step.query ? 'Part of this query' : 'The query'), html('pre', {class: 'code'}, step.sql)),
        !hasOptions && !step.sql && empty('The planner has added this step, and it has no options.'),
      ];
    }
    if (!items) {
      return [html('p', {class: 'empty quiet gone'}, 'Events are kept by the process, which no longer answers.')];
    }
    if (this.#tab === 'errors') {
      return items.length
        ? this.#list('The latest, newest first', items.map(error => errorOf(error, step)))
        : [empty('No record has failed here.')];
    }
    return items.length
      ? this.#list('A sample, newest first', items.map(sample => eventOf(sample, step)))
      : [empty(`No event has ${this.#tab === 'in' ? 'reached' : 'left'} this step while this page was in view.`)];
  }

  #list(title, items) {
    const button = html('button', {id: 'pause'}, 'Pause');
    button.addEventListener('click', () => this.#paused ? this.#open(this.#tab) : this.#pause());
    return [
      html('div', {class: 'toolbar quiet'}, html('span', {class: 'current'}, title), html('span', {class: 'held'}, 'Held, and there are newer ones'), button),
      html('div', {class: 'list'}, items),
    ];
  }

  #pause() {
    this.#paused = true;
    setText(byId('pause'), 'Resume');
  }
}

const empty = text => html('p', {class: 'empty quiet'}, text);

/** The fates of a query's steps do not add up to one whole, so it has no bar. */
function fatesOf(step, figures, now) {
  const fates = Object.keys(FATES).filter(fate => figures[fate] > 0);
  const part = fate => {
    const element = html('i', {class: fate});
    element.style.flexGrow = figures[fate] / figures.in * 1000;
    return element;
  };
  const item = (name, value, attributes) => html('li', attributes, html('b', {}, count(value)), ` ${name}`);
  const counters = {...figures.late && {late: figures.late}, ...figures.counters};
  return [
    !step.parts && html('div', {class: 'bar'}, fates.map(part)),
    html('ul', {class: 'legend'},
      step.parts ? ['in', 'out'].map(name => item(name, figures[name], {class: name})) : [],
      fates.map(fate => item(fate, figures[fate], {class: fate, title: FATES[fate]}))),
    html('ul', {class: 'counters'}, Object.entries(counters).map(([name, value]) => item(name, value, {}))),
    step.timed && html('p', {class: 'time quiet'},
      'Watermark ', html('b', {}, eventTime(figures.watermark)), behind(figures.watermark, now) && ` UTC, ${behind(figures.watermark, now)}`),
  ].filter(element => element);
}

function eventOf(sample, step) {
  const failedHere = (step.parts ?? [step.id]).includes(sample.failedIn);
  return eventWith(sample, [
    html('time', {}, clock(sample.seenAt)),
    sample.failedIn && (failedHere ? tag('failed', 'failed') : tag('undone', 'undone')),
    sample.output && tag('', sample.output),
  ], sample.failedIn && html('p', {class: 'cause'}, sample.message ?? `Its record failed in the step ${sample.failedIn}.`));
}

const tag = (style, text) => html('span', {class: `tag ${style}`}, text);

const eventWith = (sample, marks, cause) => html('details', {class: 'event code'},
  html('summary', {}, marks, sample.delete && tag('merged', 'delete'), preview(sample.value)),
  cause,
  tree(sample.value),
  html('div', {class: 'envelope'}, tree(sample.envelope)));

const errorOf = (error, step) => html('article', {class: 'error'},
  html('p', {class: 'code'}, error.message),
  html('p', {class: 'quiet'}, [clock(error.seenAt), step.parts && error.step, error.position].filter(part => part).join(' · ')),
  error.value && eventWith(error));

const specOf = spec => html('section', {class: 'spec'},
  html('h3', {}, spec.title, html('span', {class: 'quiet'}, spec.note)),
  attributesOf(spec));

const attributesOf = ({attributes}) => attributes.length > 0 && html('ul', {class: 'code'},
  attributes.map(attribute => html('li', {},
    html('span', {class: 'name'}, attribute.name), ' ', html('span', {class: 'type'}, attribute.type),
    attributesOf(attribute))));
