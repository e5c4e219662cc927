// Runs as a worker, since a browser slows the timers of a hidden page to as little as one a minute.
setInterval(() => postMessage('tick'), 1000);
