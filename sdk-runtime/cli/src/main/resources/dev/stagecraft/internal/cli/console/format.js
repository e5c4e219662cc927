const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});

export const sum = numbers => numbers.reduce((total, number) => total + number, 0);

export const count = number => number.toLocaleString('en');

export const short = number => compact.format(number);

/** Slow rates keep a decimal, so that a trickle does not read as nothing. */
export const rate = number => short(number < 10 ? Math.round(number * 10) / 10 : Math.round(number));

export const clock = millis => new Date(millis).toLocaleTimeString('en-GB');

export function span(seconds) {
  const parts = [[seconds / 86400, 'd'], [seconds / 3600 % 24, 'h'], [seconds / 60 % 60, 'min'], [seconds % 60, 's']];
  const first = parts.findIndex(([amount, unit]) => amount >= 1 || unit === 's');
  return parts.slice(first, first + 2).map(([amount, unit]) => `${Math.floor(amount)} ${unit}`).join(' ');
}

/** Where input has ended, the watermark is at or just before the last time that nanoseconds can count to. */
const END_OF_TIME = Date.UTC(2262, 0);

/** A watermark, in UTC. */
export const eventTime = millis => millis === undefined ? 'none yet'
  : millis >= END_OF_TIME ? 'end of input' : new Date(millis).toISOString().slice(0, 19).replace('T', ' ');

/** How a watermark stands to the clock; empty if it is no real time. */
export const behind = (millis, now) => millis < END_OF_TIME
  ? `${span(Math.abs(now - millis) / 1000)} ${millis > now ? 'ahead' : 'behind'}` : '';

export function nanos(amount) {
  const [size, unit] = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs']].find(([least]) => amount >= least) ?? [1, 'ns'];
  return `${short(amount / size)} ${unit}`;
}

/** What can become of an event in a step. */
export const FATES = {
  passed: 'Gave one event or more, or was taken by a sink',
  dropped: 'Gave nothing',
  merged: 'Went into the state, or into a later output',
  failed: 'Made its record a bad one',
  undone: 'Its record failed in a later step, or at another event',
};
