// Gives each <div class="live-explorer" data-src="FOLDER/"><img></div> the sliders that
// recording.py wrote to FOLDER. The picture stays until the first frame is drawn.
(() => {
  "use strict";

  const RETRY_MS = 2000;
  const SLIDER_KEYS = /^(Arrow.*|Home|End)$/;
  const FOCUS_KEYS = /^(Tab|Shift|Control|Alt|Meta)$/;

  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }
  const html = (tag, attributes = {}, ...children) =>
    fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  async function load(address) {
    const script = html("script", { src: address });
    await new Promise((resolve, reject) => {
      script.onload = resolve;
      script.onerror = () => reject(new Error(`Could not load ${address}`));
      document.head.append(script);
    }).finally(() => script.remove());
    const bytes = Uint8Array.from(atob(script.recording), (letter) => letter.charCodeAt(0));
    const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(text).json();
  }

  // Returns a function from the sliders' positions to a promise of their frame.
  function frameSource(folder, { controls, files }) {
    const requests = new Map();
    return async (positions) => {
      const number = positions.reduce((sum, at, i) => sum * controls[i].names.length + at, 0);
      const { name, first } = files.findLast((file) => file.first <= number);
      if (!requests.has(name)) {
        requests.set(name, load(folder + name));
        requests.get(name).catch(() => requests.delete(name));
      }
      const { styles, shapes, frames } = await requests.get(name);
      const [caption, drawn] = frames[number - first];
      return { caption, styles, shapes: drawn.map((i) => shapes[i]) };
    };
  }

  function shapeElement(styles, [style, data, places]) {
    const [[x, y, width, height], tag, attributes] = styles[style];
    const box = { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` };
    const group = svg("g", tag === "path" ? Object.fromEntries(attributes) : {});
    const own = tag === "path" ? { d: data } : { href: data, ...Object.fromEntries(attributes) };
    for (let i = 0; i < places.length; i += 2) {
      group.append(svg(tag, { ...own, transform: `translate(${places[i]} ${places[i + 1]})` }));
    }
    return svg("svg", box, group); // an inner <svg> clips what it holds
  }

  // Returns the figure, and a function that draws a frame in it.
  function figureOf({ size: [width, height], units, background }, description) {
    const layer = svg("g", { transform: `matrix(${1 / units} 0 0 ${-1 / units} 0 ${height})` });
    const label = `The figure that the sliders change. At the start: ${description}`;
    const about = { class: "live-figure", role: "img", "aria-label": label };
    const figure = svg("svg", { ...about, viewBox: `0 0 ${width} ${height}` }, layer);
    figure.style.backgroundImage = `url("data:image/svg+xml,${encodeURIComponent(background)}")`;
    const draw = ({ styles, shapes }) =>
      layer.replaceChildren(...shapes.map((shape) => shapeElement(styles, shape)));
    return [figure, draw];
  }

  // On a narrow screen a caption breaks at its wide gaps, and keeps each number beside its name.
  const phrases = (caption) =>
    caption.match(/\n|.+?(?: {2,}|$)/gm)?.map((it) => (it === "\n" ? it : html("span", {}, it))) ?? [];

  function sliderRow({ label, names, start }) {
    const range = { type: "range", min: 0, max: names.length - 1, value: start };
    const slider = html("input", { ...range, "aria-label": label, autocomplete: "off" });
    const readout = html("span", { class: "live-value", "aria-hidden": true });
    readout.style.width = `${Math.max(...names.map((name) => name.length)) + 0.5}ch`;
    const name = () => {
      readout.textContent = names[slider.value];
      slider.setAttribute("aria-valuetext", names[slider.value]);
    };
    name();
    slider.addEventListener("input", name);
    slider.addEventListener("keydown", shareKeys);
    return [html("span", { "aria-hidden": true }, label), slider, readout];
  }

  // reveal.js ignores every key while an input has the focus, so give the focus up for its keys.
  function shareKeys(event) {
    if (SLIDER_KEYS.test(event.key)) return event.stopPropagation();
    if (!event.target.closest(".reveal") || FOCUS_KEYS.test(event.key)) return;
    event.target.blur();
    if (event.key === "Escape") event.stopPropagation();
    if (event.key.startsWith("Page")) event.preventDefault(); // it would move the slider too
  }

  async function upgrade(holder) {
    const index = await load(`${holder.dataset.src}index.js`);
    if (index === null) return; // the build could not record this one
    const frameAt = frameSource(holder.dataset.src, index);
    const first = await frameAt(index.controls.map((control) => control.start));

    const rows = index.controls.flatMap(sliderRow);
    const controls = html("div", { class: "live-controls", "data-prevent-swipe": "" }, ...rows);
    const sliders = [...controls.querySelectorAll("input")];
    const caption = html("div", { role: "status" });
    const room = html("div", { class: "live-room" }, ...phrases(index.longest)); // nothing jumps
    const words = html("div", { class: "live-caption" }, caption, room);
    const [figure, draw] = figureOf(index, holder.querySelector("img")?.alt ?? "");
    // MathJax must not read a caption with two dollar signs as a formula.
    const about = { class: "live-player mathjax_ignore", role: "group", "aria-label": "Explorer" };
    const panel = html("div", { class: "live-panel" }, controls, words);
    const player = html("div", about, panel, html("div", { class: "live-view" }, figure));
    player.style.setProperty("--live-natural-width", `${index.size[0]}px`);

    const positions = () => sliders.map((slider) => slider.valueAsNumber);
    let latest = 0;

    function show(frame) {
      draw(frame);
      caption.replaceChildren(...phrases(frame.caption));
      player.classList.remove("live-waiting");
    }

    function fetchNeighbors() {
      sliders.forEach((slider, i) => {
        for (const at of [slider.valueAsNumber - 1, slider.valueAsNumber + 1]) {
          if (at >= 0 && at <= slider.max) frameAt(positions().with(i, at)).catch(() => {});
        }
      });
    }

    async function move() {
      const request = ++latest;
      player.classList.add("live-waiting");
      const frame = await frameAt(positions()).catch(() => null);
      if (request !== latest) return;
      if (frame) {
        show(frame);
        fetchNeighbors();
      } else {
        caption.textContent = "This picture did not load. Trying again…";
        setTimeout(() => request === latest && move(), RETRY_MS);
      }
    }

    controls.addEventListener("input", move);
    controls.addEventListener("focusin", fetchNeighbors);
    show(first);
    holder.append(player);
    holder.classList.add("live-ready");
    holder.dispatchEvent(new Event("live-explorer-ready", { bubbles: true }));
  }

  // Loads an explorer when it comes near the screen. After a failure, waits longer each time.
  function watch(holder, pause = RETRY_MS) {
    const near = (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      upgrade(holder).catch((error) => {
        console.warn(error);
        setTimeout(() => watch(holder, 2 * pause), pause);
      });
    };
    const observer = new IntersectionObserver(near, { rootMargin: "600px" });
    observer.observe(holder);
  }

  const start = () => document.querySelectorAll(".live-explorer").forEach((it) => watch(it));
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
