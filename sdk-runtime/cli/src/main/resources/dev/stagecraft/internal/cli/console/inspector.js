// The chosen step: what became of its events, samples of them, its errors, specs and options.
import {byId, html, setText} from './dom.js';
import {clock, count, FATES} from './format.js';
import {preview, tree} from './tree.js';

const TABS = {out: 'Output', in: 'Input', errors: 'Errors', spec: 'Spec', options: 'Options'};

export class Inspector {
  #step;
  #state;
  #tab = 'out';
  #paused = false;
  /** What the panel holds, so that it is rebuilt only when that changes. */
  #shown;

  constructor() {
    byId('tabs').append(...Object.entries(TABS).map(([name, title]) => {
      const tab = html('button', {id: `tab-${name}`, role: 'tab'}, title, html('span', {class: 'tally'}));
      tab.addEventListener('click', () => this.#open(name));
      return tab;
    }));
    byId('panel').addEventListener('click', event => event.target.closest('.event') && this.#pause());
  }

  choose(step) {
    this.#step = step;
    setText(byId('step-id'), step.id);
    setText(byId('step-type'), [step.type, step.subject].filter(part => part).join(' · '));
    byId('inspector').dataset.kind = step.kind;
    byId('tab-in').hidden = step.kind === 'source';
    const counts = this.#state?.steps[step.id];
    const givesNothing = this.#tab === 'out' && step.kind === 'sink' && !counts?.out;
    this.#open(givesNothing ? 'in' : this.#tab === 'in' && step.kind === 'source' ? 'out' : this.#tab);
  }

  update(state) {
    this.#state = state;
    this.#render();
  }

  #open(name) {
    this.#tab = name;
    this.#paused = false;
    this.#shown = undefined;
    Object.keys(TABS).forEach(tab => byId(`tab-${tab}`).setAttribute('aria-selected', tab === name));
    this.#render();
  }

  #render() {
    const counts = this.#state?.steps[this.#step.id];
    if (counts) {
      byId('fates').replaceChildren(...fatesOf(counts));
      setText(byId('tab-errors').lastChild, counts.failed ? count(counts.failed) : '');
    }
    const samples = this.#state?.chosen?.id === this.#step.id ? this.#state.chosen[this.#tab] : undefined;
    const content = samples?.map(sample => sample.number).join() ?? null;
    const panel = byId('panel');
    // A list must not move under someone who reads, points at or selects from it.
    const held = this.#paused || panel.querySelector('.events:hover, .event:focus-within')
      || (!getSelection().isCollapsed && panel.contains(getSelection().anchorNode));
    if (this.#shown === undefined || (samples && content !== this.#shown && !held)) {
      const hadFocus = document.activeElement.id === 'pause';
      this.#shown = content;
      panel.replaceChildren(...this.#contentOf(samples));
      if (hadFocus) {
        byId('pause')?.focus();
      }
    }
  }

  /** Only the chosen step's samples are sent, so there are none before the next answer, which may never come. */
  #contentOf(samples) {
    if (this.#tab === 'spec') {
      return this.#step.specs.map(specOf);
    }
    if (this.#tab === 'options') {
      return [html('div', {class: 'code'}, tree(this.#step.options))];
    }
    if (!samples) {
      return [html('p', {class: 'empty quiet gone'}, 'Events and errors are kept by the process, which no longer answers.')];
    }
    if (this.#tab === 'errors') {
      return samples.length ? samples.map(errorOf) : [empty('No record has been skipped or dead-lettered here.')];
    }
    return samples.length
      ? [this.#toolbar(), html('div', {class: 'events'}, samples.map(eventOf))]
      : [empty('No event has passed here while this page was in view.')];
  }

  #toolbar() {
    const button = html('button', {id: 'pause'}, 'Pause');
    button.addEventListener('click', () => this.#paused ? this.#open(this.#tab) : this.#pause());
    return html('div', {class: 'toolbar quiet'}, 'A sample, newest first', button);
  }

  #pause() {
    this.#paused = true;
    setText(byId('pause'), 'Resume');
  }
}

const empty = text => html('p', {class: 'empty quiet'}, text);

function fatesOf(counts) {
  const fates = Object.keys(FATES).filter(fate => counts[fate] > 0);
  const part = fate => {
    const element = html('i', {class: fate});
    element.style.flexGrow = counts[fate] / counts.in * 1000;
    return element;
  };
  const item = (name, value, attributes) => html('li', attributes, html('b', {}, count(value)), ` ${name}`);
  return [
    html('div', {class: 'bar'}, fates.map(part)),
    html('ul', {class: 'legend'}, fates.map(fate => item(fate, counts[fate], {class: fate, title: FATES[fate]}))),
    html('ul', {class: 'counters'}, Object.entries(counts.counters).map(([name, value]) => item(name, value, {}))),
  ];
}

const eventOf = sample => html('details', {class: 'event code'},
  html('summary', {},
    html('time', {}, clock(sample.seenAt)),
    sample.delete && html('span', {class: 'tag failed'}, 'delete'),
    sample.output && html('span', {class: 'tag'}, sample.output),
    preview(sample.value)),
  tree(sample.value),
  html('div', {class: 'envelope'}, tree(sample.envelope)));

const errorOf = sample => html('article', {class: 'error'},
  html('p', {class: 'code'}, sample.message),
  html('p', {class: 'quiet'}, `${clock(sample.seenAt)} · ${sample.position}`));

const specOf = spec => html('section', {class: 'spec'},
  html('h3', {}, spec.title, html('span', {class: 'quiet'}, spec.note)),
  html('dl', {class: 'code'}, spec.attributes.flatMap(([name, type]) => [html('dt', {}, name), html('dd', {}, type)])));
