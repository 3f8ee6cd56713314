// Steps through the games that `viewer.py` packs, which also describes the data.
//
// A frame is one player after one card. Two players get the same cards in the same order, whatever
// they do with them, so a step is one card, with a frame for each player that was dealt it.
"use strict";

const byId = (id) => document.getElementById(id);
const SUITS = { clubs: "♣", diamonds: "♦", hearts: "♥", spades: "♠" };
const VALUES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const LISTED = 5;
const BAR_PIXELS = 4;
const REACH_PIXELS = 12;
const LEFT_OUT = "left out";
const ADDRESS_DELAY_MS = 150; // Safari refuses more than 100 changes of the address in 10 s.

let data, steps, kinds, kind, timer, addressTimer;
let at = 0;

// Reading the data.

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

const afterDraw = ({ total, soft }, value) => data.afterDraw[`${total} ${+soft}`][value];

/** Give a run's frames, as a list for each stretch. */
function framesOf(run, textLines) {
  const texts = Object.assign({}, ...textLines.split("\n").filter(Boolean).map((line) => JSON.parse(line)));
  const empty = { hand: [], total: 0, soft: false };
  let move = 0;
  let score = 0;
  let lost = 0;
  return run.stretches.map((stretch, number) => {
    let { game, left } = stretch;
    let before = empty;
    return [...stretch.events].map((event, depth) => {
      const [rank, suit, value] = data.deck[stretch.cards.charCodeAt(depth) - "(".charCodeAt(0)];
      if (depth) left = left.map((count, each) => count - (each === value));
      const [total, soft] = afterDraw(before, value);
      const hand = [...before.hand, { rank, suit, value }];
      const frame = { run, stretch: number, game, event, hand, total, soft, left, said: "", cost: 0 };
      if (event !== "b") {
        Object.assign(frame, { move, said: run.said[move], text: texts[move], cost: run.cost[move] ?? 0 });
        move += 1;
      }
      const isOver = event === "s" || event === "b";
      frame.score = score += isOver ? data.rewards[total] : 0;
      frame.lost = lost += frame.cost;
      frame.played = game - !isOver;
      game += isOver;
      before = isOver ? empty : frame;
      return frame;
    });
  });
}

function stepsOf(runs) {
  const all = [];
  for (let number = 0; runs.some((stretches) => stretches[number]); number++) {
    for (let depth = 0; runs.some((stretches) => stretches[number]?.[depth]); depth++) {
      all.push(runs.map((stretches) => stretches[number]?.[depth]));
    }
  }
  return all;
}

const isMove = (frame) => frame?.event === "h" || frame?.event === "s";
const hasWorths = (frame) => frame.run.deck?.[frame.move] !== undefined;
const isSteps = (frame) => frame.run.isSteps[frame.move];
const leadOf = ({ run, move }) => run.handLead[move] + run.deckLead[move] + run.rounding[move];
const isPlan = (frame) => isMove(frame) && hasWorths(frame) && !frame.cost && !isSteps(frame) && leadOf(frame) !== 0;
const toneOf = (frame) => (frame.cost ? (isSteps(frame) ? "mild" : "bad") : isPlan(frame) ? "plan" : "good");
const sumOf = (left) => VALUES.reduce((sum, value) => sum + value * left[value], 0);
const sizeOf = (left) => VALUES.reduce((sum, value) => sum + left[value], 0);
const firstOf = (step) => step.find(Boolean);

/** List the kinds of move that the strip can show. `weigh` gives 0 for a move of another kind. */
function kindsOf() {
  const parts = (_, [a, b]) => isMove(a) && isMove(b) && a.hand.length === b.hand.length && a.event !== b.event;
  const step = `step ${data.lastStep}`;
  return [
    { id: "parting", name: "Where they part", weigh: parts, isParting: true },
    { id: "costly", name: "Costly moves", weigh: (frame) => frame.cost },
    { id: "unlike", name: `Costly, unlike ${step}`, tone: "bad", weigh: (frame) => frame.cost && !isSteps(frame) && frame.cost },
    { id: "wrong", name: "Wrong numbers", tone: "bad", weigh: (frame) => frame.said.includes("-"), describe: firstWrong },
    { id: "better", name: `Better than ${step}`, tone: "plan", weigh: (frame) => isPlan(frame) && Math.abs(leadOf(frame)) },
  ].map((each) => {
    const found = [];
    steps.forEach((frames, index) => frames.forEach((frame, player) => {
      const weight = frame && +each.weigh(frame, frames);
      if (weight) found.push({ index, player, frame, weight });
    }));
    return { ...each, found };
  }).filter(({ found }) => found.length);
}

// Words. Whatever a player wrote goes in through `append`, so it stays text.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

function styled(made, style) {
  Object.assign(made.style, style);
  return made;
}

const row = (className, head, ...cells) => element("tr", className, element("th", "text", head), ...cells);
const cell = (content, className) => element("td", className, content);
const percent = (share) => `${100 * share}%`;
const whole = (number) => number.toLocaleString("en");
const count = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const figure = (hundredths) => (Math.round(hundredths) / 100).toFixed(2).replace("-", "−");
const amount = (points) => (points < 0.005 ? "less than 0.01" : figure(100 * points));
const held = ({ total, soft }) => `${soft ? "soft" : "hard"} ${total}`;
const whose = (run) => (data.runs.length > 1 ? element("small", "", ` ${run.name}`) : "");

function deed(frame) {
  const reward = `${data.rewards[frame.total]}`.replace("-", "−");
  return {
    h: `Hits on ${held(frame)}`,
    s: `Stands on ${held(frame)}, for ${reward}`,
    b: `Busts with ${frame.total}, for ${reward}`,
    q: `The run ends on ${held(frame)}, with no move`,
  }[frame.event];
}

function judgement(frame) {
  if (!isMove(frame) || !hasWorths(frame)) return "";
  const step = `step ${data.lastStep}`;
  if (!frame.cost) return isPlan(frame) ? `The best move, and better than ${step}` : "The best move";
  return `Costs ${amount(frame.cost)}, ${isSteps(frame) ? `but follows ${step}` : `and is unlike ${step}`}`;
}

function reason(hand, deck, lead) {
  if (!lead) return "The two moves are worth about the same.";
  const [better, sign] = lead > 0 ? ["Hitting", 1] : ["Standing", -1];
  const by = (part) => `${figure(Math.abs(part))} ${sign * part < 0 ? "less" : "more"}`;
  if (!deck) return `${better} pays ${by(hand)} in this hand, and the deck left makes no difference.`;
  return `${better} pays ${by(hand)} in this hand, ${hand * deck < 0 ? "but" : "and"} leaves a deck worth ${by(deck)}.`;
}

// The stage.

function cardView({ rank, suit }, isNew) {
  const symbol = `${SUITS[suit]}\uFE0E`; // Not as an emoji.
  const card = element("span", `card ${suit}${isNew ? " dealt" : ""}`, rank, element("b", "", symbol));
  card.setAttribute("role", "img");
  card.setAttribute("aria-label", `${rank} of ${suit}`);
  return element("span", "", card);
}

function handView(frame, run) {
  const name = data.runs.length > 1 ? `${run.name} · ` : "";
  if (!frame) {
    const goesOn = run.stretches[firstOf(steps[at]).stretch + 1];
    const why = goesOn ? "It has reached the shuffle, and waits." : "Its run is over.";
    return element("section", "felt", element("small", "", run.name), element("p", "deed", why));
  }
  const { hand, played, score, lost } = frame;
  const scores = [
    `Score ${whole(score)}`,
    played && `average ${(score / played).toFixed(2)}`,
    run.deck && `mistakes cost ${lost.toFixed(2)}`,
  ];
  return element("section", "felt",
    element("small", "", `${name}Game ${whole(frame.game)}`, data.whole && `, shuffle ${whole(frame.stretch + 1)}`),
    element("div", "hand", hand.map((card) => cardView(card, card === hand.at(-1)))),
    element("p", "deed", deed(frame)),
    data.whole && element("small", "score", scores.filter(Boolean).map((text) => element("span", "", text))));
}

function worthView(frame, run) {
  if (!frame || !hasWorths(frame)) {
    const why = run.deck ? "There is no move to make." : "What the moves are worth is not known for these cards.";
    return element("section", "worth", frame && element("p", "aside", why));
  }
  const pays = 100 * data.rewards[frame.total];
  const deck = run.deck[frame.move];
  const handLead = run.handLead[frame.move];
  const deckLead = run.deckLead[frame.move];
  const lead = leadOf(frame);
  const widest = Math.max(100, ...[handLead, deckLead, lead].map(Math.abs));
  const line = (className, name, stand, more) => {
    const bar = styled(element("i"), { width: percent(Math.abs(more) / widest / 2), [more > 0 ? "right" : "left"]: "50%" });
    return row(className, name, cell(figure(stand + more)), cell(figure(stand)), cell(element("div", "lean", bar)));
  };
  const heads = [element("th", "", "Hit"), element("th", "", "Stand"), element("th", "leans", "hit · stand")];
  return element("section", "worth",
    element("h3", `judgement ${toneOf(frame)}`, judgement(frame), whose(run)),
    element("table", "",
      element("thead", "", row("", "", heads)),
      element("tbody", "",
        line("", "This hand", pays, handLead),
        line("", "Deck left", deck, deckLead),
        line("total", "Worth", pays + deck, lead))),
    element("p", "", reason(handLead, deckLead, lead)),
    run === data.runs[0] && element("p", "aside", `Both assume perfect play afterwards, which averages ${data.average.toFixed(2)}. A deck is worth what its hands pay above that, until the shuffle.`));
}

function deckView(frames) {
  const { left, hand } = firstOf(frames);
  const pile = (value) => {
    const cards = data.deck.filter((card) => card[2] === value);
    const isDrawn = (place) => value === hand.at(-1).value && place === left[value];
    return element("div", "pile", cards.map((_, place) => element("i", place < left[value] ? "left" : isDrawn(place) && "drawn")));
  };
  const told = frames.map((frame) => {
    if (!frame?.said.includes("left")) return "";
    const counts = frame.said.includes("+left") ? left : frame.text?.left;
    const name = frames.length > 1 ? frame.run.name : "Its counts";
    return row("told", name, VALUES.map((value) => cell(counts?.[value] ?? "?", counts?.[value] !== left[value] && "wrong")));
  });
  const sum = sumOf(left);
  const limit = data.shuffleAt;
  const full = data.deck.reduce((total, card) => total + card[2], 0);
  const distance = sum > limit ? `the shuffle at ${limit} is ${sum - limit} away` : "the shuffle follows this hand";
  return element("section", "deck",
    element("h3", "", `${count(sizeOf(left), "card")} left`),
    element("table", "", element("tbody", "",
      row("", "", VALUES.map((value) => cell(pile(value)))),
      row("total", "Card", VALUES.map((value) => element("th", "", value === 1 ? "A" : value))),
      row("counts", "Left", VALUES.map((value) => cell(left[value]))),
      told)),
    element("div", "meter", styled(element("i"), { width: percent(Math.min(1, (full - sum) / (full - limit))) })),
    element("p", "aside", `They add up to ${sum}, so ${distance}.`));
}

/** Give each part of the working that the dealer knows, as its name and its right number. */
function rightNumbers(frame) {
  const { run, move, left } = frame;
  const paid = VALUES.reduce((sum, value) => sum + left[value] * data.rewards[afterDraw(frame, value)[0]], 0);
  const known = (hundredths) => (hundredths ?? null) !== null && figure(hundredths);
  return {
    sum: ["Sum", held(frame)],
    pays: ["Standing pays", `${data.rewards[frame.total]}`],
    mean: ["Mean after a hit", figure((100 * paid) / sizeOf(left))],
    search: ["Search of this hand", known(run.search?.[move])],
    deck: ["Value of this deck", known(run.deck?.[move])],
  };
}

function firstWrong(frame) {
  if (frame.said.includes("-left")) return "Its counts are wrong";
  const part = frame.said.match(/-(\w+)/)[1];
  const [name, right] = rightNumbers(frame)[part];
  return `${name}: ${frame.text?.[part] ?? LEFT_OUT}, and it should be ${right}`;
}

function workingView(frame, run) {
  if (!frame) return element("section", "working");
  const signs = Object.fromEntries(frame.said.split(" ").map((word) => [word.slice(1), word[0]]));
  const reports = Object.keys(signs).some((part) => part && part !== "left" && part !== "printed");
  const line = ([part, [name, right]]) => {
    const sign = signs[part];
    const text = frame.text?.[part] ?? LEFT_OUT;
    const own = { "+": cell(`${right} ✓`), "-": cell(`${text} ✗`, "wrong"), "?": cell(text) }[sign];
    const isShown = sign || (right && (part === "mean" || part === "search"));
    return isShown && row("", name, reports && (own ?? cell("")), cell(right || "–"));
  };
  const printed = (title, text) => text && [element("h3", "", title), element("pre", "", text)];
  const isLast = frame === run.lastFrame;
  const lacksText = /[-?]/.test(frame.said) && !frame.text;
  return element("section", "working",
    frame.event !== "b" && [
      element("h3", "", reports ? "Its working" : "This hand alone", whose(run)),
      element("table", "numbers",
        reports && element("thead", "", row("", "", element("th", "", "It reported"), element("th", "", "Right"))),
        element("tbody", "", Object.entries(rightNumbers(frame)).map(line))),
    ],
    lacksText && element("p", "aside", `What it wrote here is left out, to keep the page small. Watch it again with this seed and --game ${frame.game}.`),
    printed("It printed", frame.text?.printed),
    isLast && printed("It printed at the end", run.lastWords));
}

function show() {
  const frames = steps[at];
  const forEach = (view) => data.runs.map((run, player) => view(frames[player], run));
  byId("stage").replaceChildren(...forEach(handView), ...forEach(worthView), deckView(frames), ...forEach(workingView));
  byId("game").value = firstOf(frames).game;
  byId("playhead").style.left = percent((at + 0.5) / steps.length);
  const spoken = (frame) => `Game ${frame.game}, ${frame.hand.at(-1).rank}. ${deed(frame)}. ${judgement(frame)}`;
  if (!timer) byId("spoken").textContent = frames.filter(Boolean).map(spoken).join(". ");
  for (const button of document.querySelectorAll(".jumps button")) {
    button.setAttribute("aria-current", +button.value === at);
  }
}

// The strip, and the list of its weightiest moves.

/** Give the weightiest move under each bar, for each player. */
function barsOf(bars) {
  const tallest = new Map();
  for (const each of kind?.found ?? []) {
    const bar = Math.floor((each.index * bars) / steps.length);
    const key = `${each.player} ${bar}`;
    if (each.weight > (tallest.get(key)?.weight ?? 0)) tallest.set(key, { ...each, bar });
  }
  return [...tallest.values()];
}

const barCount = () => Math.min(steps.length, Math.ceil(byId("strip").clientWidth / BAR_PIXELS));

function showStrip() {
  const bars = barCount();
  const all = barsOf(bars);
  const most = Math.max(...all.map(({ weight }) => weight));
  const view = ({ bar, frame, weight }) => styled(element("i", kind.tone ?? toneOf(frame)), {
    left: percent(bar / bars), width: percent(0.75 / bars), height: percent((0.9 * weight) / most),
  });
  const rows = data.runs.map((_, number) => element("div", "", all.filter(({ player }) => player === number).map(view)));
  byId("bars").replaceChildren(...rows);
}

/** A click goes to the nearest bar within reach, or else to that place in the run. */
function clickStrip({ clientX, clientY }) {
  const box = byId("strip").getBoundingClientRect();
  const bars = barCount();
  const x = clientX - box.left;
  const player = Math.floor(((clientY - box.top) / box.height) * data.runs.length);
  const distance = (each) => Math.abs(((each.bar + 0.375) / bars) * box.width - x) + (each.player !== player) * BAR_PIXELS;
  const [nearest] = barsOf(bars).sort((a, b) => distance(a) - distance(b));
  jump(nearest && distance(nearest) <= REACH_PIXELS ? nearest.index : Math.floor((x / box.width) * steps.length));
  if (kind?.id === "wrong") reveal();
}

function chooseKind(chosen) {
  kind = chosen;
  kind.radio.checked = true;
  const found = kind.found.filter(({ frame }) => !kind.isParting || frame.run === data.runs[0]);
  const item = ({ index, frame }) => {
    const about = [(kind.describe ?? judgement)(frame), `${count(sizeOf(frame.left), "card")} left`, data.runs.length > 1 && frame.run.name];
    const button = element("button", "", `Game ${whole(frame.game)}: ${deed(frame)}`, element("small", "", about.filter(Boolean).join(" · ")));
    button.value = index;
    return element("li", "", button);
  };
  const order = found.every(({ weight }) => weight === 1) ? "first" : "largest";
  byId("listed").textContent = `${kind.name}: the ${order}`;
  document.querySelector(".jumps").replaceChildren(...found.sort((a, b) => b.weight - a.weight).slice(0, LISTED).map(item));
  showStrip();
}

function kindView(each) {
  const radio = Object.assign(element("input"), { type: "radio", name: "kind" });
  each.radio = radio;
  radio.onchange = () => {
    chooseKind(each);
    go(at);
  };
  const moves = each.isParting ? each.found.length / 2 : each.found.length;
  return element("label", "", radio, `${each.name} `, element("b", each.tone, whole(moves)));
}

// The address, as in #game=12&card=2&strip=costly. Only a whole run keeps its place there.

function address() {
  const { game } = firstOf(steps[at]);
  const place = new URLSearchParams({ game, card: at - startOfGame(game) + 1 });
  if (kind) place.set("strip", kind.id);
  return `#${place}`;
}

function writeAddress() {
  clearTimeout(addressTimer);
  history.replaceState(null, "", address());
}

/** Go to the place in the address, or else to where the page opens. */
function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  const counted = (name) => Math.max(1, parseInt(place.get(name)) || 1);
  if (kinds.length) chooseKind(kinds.find(({ id }) => id === place.get("strip")) ?? kinds[0]);
  moveTo(place.has("game") ? startOfGame(counted("game")) + counted("card") - 1 : openingStep());
}

function openingStep() {
  if (data.start) return startOfGame(data.start);
  const failure = steps.findIndex((frames) => frames.some((frame) => frame?.event === "q"));
  if (failure >= 0) return failure;
  return kind?.isParting ? kind.found[0].index : 0;
}

// Moving.

function go(index) {
  at = Math.max(0, Math.min(steps.length - 1, index ?? at));
  show();
  if (!data.whole) return;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MS);
}

/** Move by hand, without an entry in the browser's history. */
function moveTo(index) {
  pause();
  go(index);
}

/** Move far, so that Back returns to where the reader was. */
function jump(index) {
  if (!data.whole || (index ?? at) === at) return moveTo(index);
  writeAddress();
  moveTo(index);
  history.pushState(null, "", address());
}

/** Scroll to what a listed move is listed for. On a phone, the working lies below the screen. */
function reveal() {
  const wrong = kind?.id === "wrong" && byId("stage").querySelector(".wrong");
  if (wrong) wrong.scrollIntoView({ block: "center" });
  else byId("stage").firstChild.scrollIntoView({ block: "nearest" });
}

function moveAlong(found) {
  moveTo(found?.index);
  if (kind?.id === "wrong") reveal();
}

function pause() {
  timer = clearTimeout(timer);
  byId("play").textContent = "Play";
}

function play() {
  if (at === steps.length - 1) return pause();
  byId("play").textContent = "Pause";
  timer = setTimeout(() => {
    go(at + 1);
    play();
  }, +byId("speed").value);
}

function nextGame(direction) {
  let index = at + direction;
  while (steps[index] && firstOf(steps[index]).hand.length > 1) index += direction;
  return index;
}

function startOfGame(number) {
  const index = steps.findIndex((frames) => firstOf(frames).game >= number);
  return index < 0 ? steps.length - 1 : index;
}

const ACTIONS = {
  "previous-card": () => moveTo(at - 1),
  "next-card": () => moveTo(at + 1),
  "previous-game": () => moveTo(nextGame(-1)),
  "next-game": () => moveTo(nextGame(1)),
  "previous-found": () => moveAlong(kind?.found.findLast(({ index }) => index < at)),
  "next-found": () => moveAlong(kind?.found.find(({ index }) => index > at)),
  play: () => (timer ? pause() : play()),
};

function pressKey(event) {
  const { key, target } = event;
  // A control keeps the keys that it has a use for. The strip's choices keep only up and down.
  const isTaken = key === " " ? target.matches("button, select, summary") : key.startsWith("Arrow") && target.matches("#game, select");
  if (isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  const unit = event.shiftKey ? "game" : "card";
  const name = { arrowleft: `previous-${unit}`, arrowright: `next-${unit}`, p: "previous-found", n: "next-found", " ": "play" }[key.toLowerCase()];
  // In a report, the space bar goes on scrolling.
  if (!name || (name === "play" && !data.whole)) return;
  event.preventDefault();
  ACTIONS[name]();
}

function startWholeRun() {
  kinds = kindsOf();
  byId("kinds").append(...kinds.map(kindView));
  if (data.runs.length > 1 && !kinds[0]?.isParting) byId("kinds").append(element("p", "", "The two never part."));
  const hasMoved = steps.some((frames) => frames.some(isMove));
  if (!hasMoved) byId("kinds").append(element("p", "", "It made no move."));
  else if (!kinds.length && data.runs[0].deck) byId("kinds").append(element("p", "", "Every move was the best one."));
  byId("strip").onclick = clickStrip;
  window.onresize = showStrip;
  byId("games").textContent = `of ${whole(firstOf(steps.findLast(([first]) => first)).game)}`;
  byId("game").onfocus = pause;
  byId("game").onchange = ({ target }) => jump(startOfGame(+target.value));
  byId("game").onkeyup = ({ key, target }) => key === "Enter" && target.blur();
  window.onhashchange = followAddress;
  followAddress();
}

function startCitedGames() {
  byId("overview").hidden = byId("go").hidden = true;
  const buttons = document.querySelectorAll(".jumps button");
  buttons.forEach((button, number) => (button.value = steps.findLastIndex(([frame]) => frame.stretch === number)));
  go(+buttons[0].value);
}

async function start() {
  const [about, ...texts] = await Promise.all(byId("viewer").dataset.packed.split(" ").map(unpack));
  data = JSON.parse(about);
  const runs = data.runs.map((run, player) => framesOf(run, texts[player]));
  data.runs.forEach((run, player) => (run.lastFrame = runs[player].at(-1).at(-1)));
  steps = stepsOf(runs);
  byId("viewer").hidden = false;
  byId("stage").classList.toggle("two", runs.length > 1);
  for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
  document.onkeydown = pressKey;
  document.querySelector(".jumps").onclick = ({ target }) => {
    jump(+(target.closest("button")?.value ?? at));
    reveal();
  };
  if (data.whole) startWholeRun();
  else startCitedGames();
}

start();
