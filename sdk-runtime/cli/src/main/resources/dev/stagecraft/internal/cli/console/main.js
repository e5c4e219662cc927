// Asks the process how it stands once a second, and hands the answer to each part.
import {byId, setText} from './dom.js';
import {span} from './format.js';
import {GraphView} from './graph.js';
import {Inspector} from './inspector.js';
import {Plot} from './plot.js';
import {Run} from './run.js';
import {StepTable} from './table.js';
import {showTotals} from './totals.js';

const PATIENCE = 5000;
const PAGE = Math.random().toString(36).slice(2);

const PHASES = {
  starting: ['Starting'],
  rebalancing: ['Rebalancing'],
  running: ['Running'],
  waiting: ['Waiting', 'The pipeline is waiting out an outage.', 'Its log says what is down.'],
  stopping: ['Stopping'],
  finished: ['Finished', 'The pipeline has stopped at the end of its input.', 'These are its final counts.'],
  stopped: ['Stopped', 'The pipeline has stopped.', 'These are its final counts.'],
  failed: ['Failed', 'The pipeline has stopped, because it failed.', 'Its log says why.'],
  lost: ['No answer', 'The pipeline has stopped, or cannot be reached.', 'This is how it last stood. The page keeps trying.'],
};
const PHASES_WITHOUT_A_PLAN = {
  starting: ['Starting', 'The pipeline is being checked.', 'Its steps appear once its stages, topics and schemas are found.'],
  failed: ['Failed', 'The pipeline could not start.', 'Its log says why.'],
  lost: ['No answer', 'The pipeline has stopped, or cannot be reached.', 'The page keeps trying.'],
};
const ENDS = ['finished', 'stopped', 'failed', 'lost'];

class Refused extends Error {}

const plot = new Plot(byId('plot'));
const graph = new GraphView(byId('graph'), chooseByHand, toggle);
const table = new StepTable(byId('steps'), chooseByHand, toggle);
const inspector = new Inspector();
let run;
let chosen;
let openQuery;
let phase;
let isAsking = false;

async function ask() {
  const token = sessionStorage.getItem('token');
  const request = {page: PAGE, run: run?.id ?? '', step: chosen?.id ?? '', lastError: run?.lastError ?? 0, hidden: document.hidden};
  const response = await fetch(`api/state?${new URLSearchParams(request)}`, {
    headers: token ? {Authorization: `Bearer ${token}`} : {},
    signal: AbortSignal.timeout(PATIENCE),
  });
  if (!response.ok) {
    throw response.status === 401 ? new Refused() : new Error(`status ${response.status}`);
  }
  return response.json();
}

/** One question at a time, so that no answer is dropped: the one that tells of the end comes only once. */
async function poll() {
  if (isAsking || !byId('login').hidden) {
    return;
  }
  isAsking = true;
  const askedFor = chosen;
  const answer = await ask().catch(error => error);
  isAsking = false;
  if (answer instanceof Refused) {
    askForToken();
  } else if (!(answer instanceof Error)) {
    show(answer);
    if (chosen !== askedFor) {
      poll();
    }
  } else if (!ENDS.includes(phase)) {
    showPhase('lost');
  }
}

/** A hidden page is sent no figures before the end. */
function show(state) {
  if (state.outline) {
    start(new Run(state.run, state.outline));
  } else if (!state.run) {
    run = undefined;
    setText(byId('uptime'), '');
  }
  showPhase(state.phase, state.failure);
  if (state.steps) {
    run.take(state, phase === 'stopping' || ENDS.includes(phase));
    setText(byId('uptime'), `${ENDS.includes(phase) ? 'after' : 'for'} ${span(state.seconds)}`);
    showTotals(byId('totals'), run);
    [plot, graph, table, inspector].forEach(part => part.update(run));
  }
  byId('pipeline').hidden = !run?.state;
}

function start(next) {
  run = next;
  setText(byId('name'), run.name);
  table.draw(run);
  const step = run.step(location.hash.slice(1)) ?? run.steps[0];
  open(step.query);
  choose(step);
}

/** Shows the steps of one query, or of none. */
function open(query) {
  openQuery = query;
  byId('opened').hidden = !query;
  setText(byId('opened-name'), query?.name ?? '');
  graph.draw(run, query);
  table.open(query);
}

function toggle(query) {
  const wasInGraph = byId('drawing').contains(document.activeElement);
  open(query === openQuery ? undefined : query);
  choose(chosen.query && chosen.query !== openQuery ? chosen.query : chosen);
  graph.reveal(openQuery ? query.parts[0] : query.id, wasInGraph);
  if (wasInGraph) {
    byId('drawing').scrollIntoView({block: 'nearest'});
  }
  poll();
}

function choose(step) {
  chosen = step;
  graph.choose(step.id);
  table.choose(step.id);
  inspector.choose(run, step);
}

function chooseByHand(step, byKeyboard) {
  choose(step);
  history.replaceState(null, '', `#${step.id}`);
  graph.reveal(step.id);
  byId('step-id').scrollIntoView({block: 'nearest'});
  if (byKeyboard) {
    inspector.focus();
  }
  poll();
}

function showPhase(name, failure) {
  const [label, title, text] = (!run && PHASES_WITHOUT_A_PLAN[name]) || PHASES[name];
  phase = name;
  document.body.dataset.phase = name;
  document.body.classList.toggle('ended', ENDS.includes(name));
  document.title = `${byId('name').textContent} · ${label}`;
  setText(byId('phase'), label);
  byId('notice').hidden = !title;
  setText(byId('notice-title'), title ?? '');
  setText(byId('notice-text'), failure || (text ?? ''));
  byId('notice-text').classList.toggle('code', Boolean(failure));
}

function askForToken() {
  setText(byId('phase'), 'Locked');
  byId('login').hidden = false;
  byId('pipeline').hidden = true;
  byId('refused').hidden = !sessionStorage.getItem('token');
  sessionStorage.removeItem('token');
  byId('token').focus();
}

byId('login').addEventListener('submit', event => {
  event.preventDefault();
  sessionStorage.setItem('token', byId('token').value.trim());
  byId('token').value = '';
  byId('login').hidden = true;
  poll();
});
byId('fold').addEventListener('click', () => toggle(openQuery));
byId('skip').addEventListener('click', () => inspector.focus());
document.addEventListener('visibilitychange', poll);
new Worker('ticker.js').addEventListener('message', poll);
poll();
