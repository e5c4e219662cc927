// Events a second, over the last minutes.
import {svg} from './dom.js';
import {clock, rate} from './format.js';

const SERIES = ['in', 'out', 'failed'];
const MARGIN = {left: 40, right: 6, top: 10, bottom: 22};
const SHORTEST_SPAN = 60_000;

export class Plot {
  #host;
  #points = [];
  #pointer = null;

  constructor(host) {
    this.#host = host;
    new ResizeObserver(() => this.#draw()).observe(host);
    host.addEventListener('pointermove', event => this.#point(event.clientX - host.getBoundingClientRect().left));
    host.addEventListener('pointerleave', () => this.#point(null));
  }

  update({state}) {
    this.#points = state.plot;
    this.#draw();
  }

  #point(x) {
    this.#pointer = x;
    this.#draw();
  }

  #draw() {
    const {clientWidth: width, clientHeight: height} = this.#host;
    const points = this.#points;
    if (!width) {
      return;
    }
    const end = points.at(-1)?.at ?? Date.now();
    const start = Math.min(points[0]?.at ?? end, end - SHORTEST_SPAN);
    const top = roundUp(Math.max(1, ...points.flatMap(point => SERIES.map(name => point[name]))));
    const x = time => MARGIN.left + (time - start) / (end - start) * (width - MARGIN.left - MARGIN.right);
    const y = value => height - MARGIN.bottom - value / top * (height - MARGIN.top - MARGIN.bottom);
    const line = name => points.map(point => `${x(point.at).toFixed(1)},${y(point[name]).toFixed(1)}`).join(' ');

    this.#host.replaceChildren(svg('svg', {width, height, role: 'img', 'aria-label': 'Events a second, over time'},
      [0, top / 2, top].flatMap(value => [
        svg('line', {class: 'grid', x1: x(start), x2: x(end), y1: y(value), y2: y(value)}),
        svg('text', {x: MARGIN.left - 8, y: y(value) + 4, 'text-anchor': 'end'}, rate(value)),
      ]),
      ticksBetween(start, end, width)
        .filter(time => x(time) < width - 28)
        .map(time => svg('text', {x: x(time), y: height - 4, 'text-anchor': 'middle'}, clock(time))),
      points.length && svg('polygon', {class: 'area in', points: `${x(points[0].at)},${y(0)} ${line('in')} ${x(end)},${y(0)}`}),
      SERIES.filter(name => name !== 'failed' || points.some(point => point.failed > 0))
        .reverse()
        .map(name => svg('polyline', {class: `series ${name}`, points: line(name)})),
      points.length && this.#pointer !== null && this.#readout(x, y, width)));
  }

  /** The values under the pointer. */
  #readout(x, y, width) {
    const distance = point => Math.abs(x(point.at) - this.#pointer);
    const point = this.#points.reduce((nearest, other) => distance(other) < distance(nearest) ? other : nearest);
    const at = x(point.at);
    return svg('g', {class: 'readout'},
      svg('line', {x1: at, x2: at, y1: MARGIN.top, y2: y(0)}),
      SERIES.map(name => svg('circle', {class: name, cx: at, cy: y(point[name]), r: 3})),
      svg('g', {transform: `translate(${at > width / 2 ? at - 114 : at + 10} ${MARGIN.top})`},
        svg('rect', {width: 104, height: 76, rx: 6}),
        svg('text', {x: 10, y: 17}, clock(point.at)),
        SERIES.map((name, i) => svg('text', {class: name, x: 10, y: 34 + 16 * i}, `${rate(point[name])}/s ${name}`))));
  }
}

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find(step => step * power >= value);
}

function ticksBetween(start, end, width) {
  const gap = 1000 * ([15, 30, 60, 120].find(seconds => seconds * 1000 / (end - start) * width >= 100) ?? 300);
  const first = Math.ceil(start / gap) * gap;
  return Array.from({length: Math.min(20, Math.floor((end - first) / gap) + 1)}, (unused, i) => first + i * gap);
}
