// What the page knows of one run. It outlives the process, which may end at any moment.
import {sum} from './format.js';

const ERRORS_KEPT = 15;

export class Run {
  /** The process's latest answer, with figures for each query beside those of the steps. */
  state;
  lastError = 0;
  #errors = new Map();
  #samples = new Map();

  constructor(id, {name, drawings, steps}) {
    Object.assign(this, {id, name, drawings, steps});
    this.queries = steps.filter(step => step.parts);
    for (const query of this.queries) {
      const parts = query.parts.map(part => this.step(part));
      parts.forEach(part => part.query = query);
      query.timed = parts.some(part => part.timed);
    }
  }

  step(id) {
    return this.steps.find(step => step.id === id);
  }

  take(state, isEnding) {
    if (isEnding) {
      // A step that has closed no longer reports one.
      Object.entries(state.steps).forEach(([id, step]) => step.watermark ??= this.state?.steps[id].watermark);
    }
    this.state = state;
    state.totalLag = Object.keys(state.lag).length ? sum(Object.values(state.lag)) : undefined;
    for (const query of this.queries) {
      state.steps[query.id] = this.#figuresOf(query);
      state.lag[query.id] = sum(query.parts.map(part => state.lag[part] ?? 0));
    }
    Object.entries(state.samples).forEach(([id, samples]) => this.#samples.set(id, samples));
    for (const error of state.errors.filter(error => error.number > this.lastError)) {
      this.#errors.set(error.step, [error, ...this.#errors.get(error.step) ?? []].slice(0, ERRORS_KEPT));
      this.lastError = error.number;
    }
  }

  /** The newest first. Those of `in` and `out` are undefined until the process has sent them. */
  listOf(step, name) {
    return name === 'errors'
      ? (step.parts ?? [step.id]).flatMap(id => this.#errors.get(id) ?? [])
        .sort((one, other) => other.number - one.number).slice(0, ERRORS_KEPT)
      : this.#samples.get(step.id)?.[name];
  }

  /** The lowest; undefined while any of the steps that follow event time has none. */
  watermarkOf(steps) {
    const times = steps.filter(step => step.timed).map(step => this.state.steps[step.id].watermark);
    return times.length && !times.includes(undefined) ? Math.min(...times) : undefined;
  }

  #figuresOf(query) {
    const {steps} = this.state;
    const total = read => sum(query.parts.map(part => read(steps[part])));
    return {
      in: sum(query.feeds.map(([id, count]) => steps[id][count])),
      out: steps[query.result].out,
      failed: total(part => part.failed),
      late: total(part => part.late),
      busyNanos: total(part => part.busyNanos),
      watermark: this.watermarkOf(query.parts.map(part => this.step(part))),
      counters: {},
      rates: {
        in: sum(query.feeds.map(([id, count]) => steps[id].rates[count])),
        out: steps[query.result].rates.out,
        busy: total(part => part.rates.busy),
      },
    };
  }
}
