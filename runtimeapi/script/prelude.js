// This gives a script its functions, and talks to the server in the lines that package scriptwire describes.
// Its value is a function that child.go calls once, and that returns the function for each turn.
(function (sendNow, encodeBase64, decodeBase64, mostRequests, logBytes) {
  "use strict";
  const { parse, stringify } = JSON;

  let outbox = "";
  let requestCount = 0;
  const unanswered = new Map();
  const failedCalls = [];
  let outcome; // {value} or {error}, once the script's own function has ended
  let logged = 0;

  const frame = (kind, json) => "\x1e" + kind + json + "\n";

  // Large integers are strings here, as they are in replies.
  BigInt.prototype.toJSON = function () {
    return this.toString();
  };

  // toJSON converts or refuses what JSON.stringify turns into null or {} without a word.
  function toJSON(value) {
    const json = stringify(value);
    const mayHaveLostSomething = json !== undefined && (json.includes("null") || json.includes("{}"));
    return mayHaveLostSomething ? stringify(value, carefully) : json;
  }

  function carefully(key, member) {
    const name = key || "the value";
    if (typeof member === "number" && !Number.isFinite(member)) throw new TypeError(`${name} is ${member}, which JSON cannot hold`);
    if (typeof member !== "object") return member;
    if (member instanceof Promise) throw new TypeError(`${name} is a promise; put await before it`);
    if (member instanceof Map) return Object.fromEntries(member);
    if (member instanceof Set) return [...member];
    if (member instanceof Error) return String(member);
    return member;
  }

  // request asks the server for something, and gives its answer to one of two functions.
  // The error is made before it is needed, so that its stack has the script's line.
  function request(kind, name, argumentsJSON, error, onAnswer, onError) {
    if (typeof name !== "string") throw new TypeError(`the first argument of ${kind} must be a string`);
    if (requestCount >= mostRequests) throw new RangeError(`a script can make at most ${mostRequests} calls`);
    const id = ++requestCount;
    unanswered.set(id, { error, onAnswer, onError });
    outbox += frame("Q", `{"id":${id},"function":"${kind}","name":${stringify(name)},"arguments":${argumentsJSON}}`);
  }

  // await and then both read a promise's constructor, which shows that the script waits for it.
  const awaited = new WeakSet();
  const watchedPromise = Object.create(Promise.prototype, {
    constructor: {
      get() {
        awaited.add(this);
        return Promise;
      },
    },
  });

  // watched returns a promise whose failure fails the script, unless the script waits for it.
  function watched(start) {
    const error = new Error();
    const promise = new Promise((resolve, reject) => start(error, resolve, (cause) => {
      // Once the script has returned, nothing shows whether a failure was caught.
      const late = outcome !== undefined;
      failedCalls.push(() => (late || !awaited.has(promise) ? cause : undefined));
      reject(cause);
    }));
    return Object.setPrototypeOf(promise, watchedPromise);
  }

  function single(kind, name, args) {
    return watched((error, resolve, reject) => {
      try {
        request(kind, name, args == null ? "{}" : toJSON(args), error, (answer) => resolve(answer.data), reject);
      } catch (cause) {
        reject(cause);
      }
    });
  }

  globalThis.call = (name, args) => single("call", name, args);
  globalThis.held = (handle) => single("held", handle);
  globalThis.pages = (name, args) => watched((error, resolve, reject) => {
    const all = [];
    const seen = new Set();
    const fetchPage = (pageArguments) => {
      try {
        const json = toJSON(pageArguments);
        if (seen.has(json)) throw Object.assign(error, { message: `the pages of ${name} go round in a circle` });
        seen.add(json);
        request("pages", name, json, error, (answer) => {
          if (answer.data !== undefined) all.push(answer.data); // a page past the end has none
          if (answer.next) fetchPage(answer.next);
          else resolve(all);
        }, reject);
      } catch (cause) {
        reject(cause);
      }
    };
    fetchPage(args ?? {});
  });

  function forLog(value) {
    try {
      return typeof value === "object" ? toJSON(value) : String(value);
    } catch {
      return String(value);
    }
  }

  // A line is sent at once, so that it is not lost if the script is killed.
  function log(...values) {
    if (logged > logBytes) return;
    const line = values.map(forLog).join(" ").slice(0, logBytes + 1 - logged);
    logged += line.length + 1;
    sendNow(frame("L", stringify(line + "\n")));
  }
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  globalThis.btoa = (text) => encodeBase64(String(text));
  globalThis.atob = (text) => decodeBase64(String(text));

  function failure(error) {
    const isError = error instanceof Error;
    const line = /<eval>:(\d+)/.exec(isError ? error.stack : "")?.[1] ?? 0;
    const message = (isError ? String(error.message) : forLog(error)).slice(0, 2 * logBytes);
    return frame("F", stringify({ name: isError ? String(error.name) : "", message, line: Number(line) }));
  }

  function endTurn() {
    if (outcome && "error" in outcome) return failure(outcome.error);
    // A script that has returned must not pass over a call that failed unseen.
    if (outcome) {
      const unseen = failedCalls.splice(0).map((check) => check()).find((error) => error !== undefined);
      if (unseen) return failure(unseen);
    }
    if (unanswered.size > 0) {
      const lines = outbox + frame("W", outcome ? "true" : "");
      outbox = "";
      return lines;
    }
    if (!outcome) return failure(new Error("the script waits for a promise that nothing can settle"));
    try {
      return frame("R", toJSON(outcome.value) ?? "");
    } catch (error) {
      return failure(error);
    }
  }

  function receive(json) {
    const answer = parse(json);
    const { error, onAnswer, onError } = unanswered.get(answer.id);
    unanswered.delete(answer.id);
    if (answer.error === undefined) return onAnswer(answer);
    error.message = answer.error;
    if (answer.status) error.status = answer.status;
    onError(error);
  }

  return function turn(step, value, argumentsJSON) {
    switch (step) {
      case "start":
        if (argumentsJSON) globalThis.args = parse(argumentsJSON);
        value().then((returned) => (outcome = { value: returned }), (error) => (outcome = { error }));
        return;
      case "receive":
        receive(value);
        return;
      case "end":
        return endTurn();
    }
  };
})
