// Shows the scenes that the narrator sends, and sends back the sentence on whatever is tapped.
// It knows no rules and no words: both come with the scene.

import { patch } from "./patch.js";

const RETRY_MS = 1000;
const SILENCE_MS = 4000; // the narrator sends a pulse several times a second
const SETTLE_MS = 400; // a finger already on its way down must not land on the next step's button
const ARMED_MS = 6000;
const TOAST_MS = 6000;

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const main = one("main");
const sheet = one("dialog");

let socket, scene, deadline, armed;
const timeouts = {};

function later(name, action, ms) {
  clearTimeout(timeouts[name]);
  timeouts[name] = setTimeout(action, ms);
}

// The line to the narrator

function connect() {
  socket = new WebSocket(new URL("live", location).href.replace("http", "ws"));
  socket.onclose = dropOut;
  socket.onmessage = ({ data }) => {
    later("line", dropOut, SILENCE_MS);
    const message = JSON.parse(data);
    if (message.scene) show(message.scene, message.left);
    if (message.toast) toast(message.toast);
    if ("level" in message) showLevel(message.level);
  };
  later("line", dropOut, SILENCE_MS);
}

function dropOut() {
  socket.onclose = socket.onmessage = null;
  socket.close();
  setOnline(false);
  later("line", connect, RETRY_MS);
}

function setOnline(online) {
  one("#offline").hidden = online;
  document.body.classList.toggle("offline", !online);
  if (!online) sheet.close();
}

const online = () => one("#offline").hidden;

// Showing

function show(next, left) {
  const moved = scene && (next.version !== scene.version || !online());
  const spoke = next.said !== scene?.said;
  if (moved) {
    document.body.classList.add("settling");
    later("settle", () => document.body.classList.remove("settling"), SETTLE_MS);
    forgetChoices();
  }
  if (spoke) one("#announcer").textContent = next.said;
  const grew = moved || !scene;
  const phase = main.dataset.phase;
  scene = next;
  deadline = left === null ? null : performance.now() + left * 1000;
  patch(main, scene.main);
  main.dataset.version = scene.version;
  if (main.matches(".night")) sheet.close();
  if (sheet.open) fillSheet();
  setOnline(true);
  tick();
  // These need the layout, which the frame works out anyway.
  requestAnimationFrame(() => {
    if (phase !== main.dataset.phase) backToTop();
    if (spoke) one(".said").scrollTo(0, 0);
    if (grew) one(".grid")?.scrollTo(one(".grid").scrollWidth, 0);
    // The button that had the focus may have gone with the last step.
    if (moved && document.activeElement === document.body) one("h1").focus({ preventScroll: true });
  });
}

function backToTop() {
  for (const scrolled of [window, one(".side")]) scrolled?.scrollTo(0, 0);
}

function tick() {
  const timer = one(".timer");
  if (!timer) return;
  const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  timer.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  timer.toggleAttribute("data-ending", left <= 10);
  later("tick", tick, 200);
}

function showLevel(level) {
  const microphone = one(".microphone");
  microphone?.toggleAttribute("hidden", level === null);
  microphone?.style.setProperty("--level", level ?? 0);
}

function toast(text) {
  one("#toast").textContent = text;
  later("toast", () => one("#toast").replaceChildren(), TOAST_MS);
}

// Choosing seats

const pickOf = (seat) => seat.closest(".pick") ?? one(".pick[data-ring]");
const chosen = (pick) =>
  all('[data-seat][aria-pressed="true"]', pick.matches("[data-ring]") ? one(".seats") : pick);
const sentences = (pick) => JSON.parse(pick.dataset.lines);

function choose(seat) {
  const pick = pickOf(seat);
  const wasChosen = seat.getAttribute("aria-pressed") === "true";
  if (Object.keys(sentences(pick)).every((count) => count === "1")) chosen(pick).forEach(release);
  seat.setAttribute("aria-pressed", !wasChosen);
  offer(pick);
}

function release(seat) {
  seat.setAttribute("aria-pressed", false);
}

function offer(pick) {
  const seats = chosen(pick).map((seat) => seat.dataset.seat);
  const sentence = sentences(pick)[seats.length];
  const send = one(".send", pick);
  send.disabled = !sentence;
  send.dataset.count = seats.length;
  send.dataset.line = sentence ? fill(sentence.line, seats) : "";
  send.dataset.again = sentence?.again ?? "";
}

function forgetChoices() {
  disarm();
  all('[data-seat][aria-pressed="true"]').forEach(release);
  all(".pick").forEach(offer);
}

const fill = (line, values) => line.replace(/\{(\d)\}/g, (_, at) => values[at]);

// Sending

function send(line) {
  if (!online()) return false;
  socket.send(JSON.stringify({ line, version: scene.version }));
  one("#toast").replaceChildren();
  forgetChoices();
  if (sheet.open) backToTop(); // where the answer will be
  sheet.close();
  return true;
}

function tap(button) {
  if (document.body.matches(".settling")) return;
  if (!button.dataset.again) return send(button.dataset.line);
  if (armed?.button === button) {
    // A bounce of the finger is not a second thought.
    return performance.now() - armed.at > SETTLE_MS && send(button.dataset.line);
  }
  disarm();
  armed = { button, at: performance.now() };
  button.setAttribute("data-armed", "");
  one("#announcer").textContent = button.dataset.again;
  later("disarm", disarm, ARMED_MS);
}

function disarm() {
  armed?.button.removeAttribute("data-armed");
  armed = null;
}

async function fillSheet() {
  const asked = scene;
  const tree = await fetch("more").then((reply) => reply.json()).catch(() => null);
  if (asked !== scene) return fillSheet();
  if (tree) patch(sheet.firstChild, tree);
  return tree !== null;
}

async function openSheet() {
  if (!(await fillSheet()) || main.matches(".night")) return;
  for (const fold of all("details", sheet)) fold.open = false;
  sheet.showModal();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button !== armed?.button) disarm();
  if (target === sheet || button?.matches(".close")) sheet.close();
  else if (button?.matches(".more")) openSheet();
  else if (button?.dataset.seat) choose(button);
  else if (button?.dataset.line) tap(button);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (send(fill(form.dataset.line, [one("input", form).value]))) form.reset();
});

// A key that is held down presses its button once.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});

// Names pasted one to a line stay apart.
document.addEventListener("paste", (event) => {
  const lines = event.clipboardData.getData("text").trim().split(/\s*[\r\n]\s*/);
  if (lines.length < 2 || !event.target.matches("input")) return;
  event.preventDefault();
  const box = event.target;
  box.setRangeText(lines.join(", "), box.selectionStart, box.selectionEnd, "end");
});

// The laptop in the middle is never touched, and must not dim for that.
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
connect();
