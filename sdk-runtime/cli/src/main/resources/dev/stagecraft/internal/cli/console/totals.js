// The pipeline's figures above the plot, which are also its legend.
import {html} from './dom.js';
import {behind, count, eventTime, rate, short, sum} from './format.js';

export function showTotals(list, run) {
  const {state} = run;
  const steps = run.steps.filter(step => !step.parts);
  const tile = (style, title, kind, name) => {
    const counted = steps.filter(step => !kind || step.kind === kind).map(step => state.steps[step.id]);
    const total = sum(counted.map(step => step[name]));
    return figure(style, title, rate(sum(counted.map(step => step.rates[name]))), '/s', `${count(total)} in all`);
  };
  list.replaceChildren(
    tile('in', 'In', 'source', 'in'),
    tile('out', 'Out', 'sink', 'passed'),
    tile('failed', 'Failed', null, 'failed'),
    state.totalLag === undefined
      ? figure('lag', 'Lag', '–', '', 'no reading')
      : figure('lag', 'Lag', short(state.totalLag), '', 'records behind'),
    ...steps.some(step => step.timed) ? [
      watermark(run.watermarkOf(steps), state.now),
      figure('late', 'Late', short(sum(steps.map(step => state.steps[step.id].late))), '', 'events in all'),
    ] : []);
}

function watermark(millis, now) {
  const [day, time] = eventTime(millis).split(/ (?=\d)/);
  return time
    ? figure('watermark', 'Watermark', time, 'UTC', [html('span', {}, `${day},`), ' ', html('span', {}, behind(millis, now))])
    : figure('watermark', 'Watermark', '–', '', day);
}

const figure = (style, title, value, unit, note) =>
  html('div', {class: style},
    html('dt', {}, title),
    html('dd', {class: 'figure'}, value, html('small', {}, unit)),
    html('dd', {class: 'quiet'}, note));
