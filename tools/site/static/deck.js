const HEIGHT = 700;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const options = slide => all("details:not(.notes *)", slide);

// Slides hang from the top. Centered ones would move under the pointer as a poll unfolds.
Reveal.initialize({
  width: 1200, height: HEIGHT, margin: 0.07, center: false, hash: true, transition: "none",
  slideNumber: "c/t", controlsLayout: "edges", controlsTutorial: false,
  scrollActivationWidth: null, plugins: [RevealNotes],
});

function fit() {
  const slide = Reveal.getCurrentSlide();
  for (let percent = 100; slide && percent >= 50; percent -= 2) {
    slide.firstElementChild.style.zoom = percent / 100;
    if (slide.offsetHeight <= HEIGHT && slide.scrollWidth <= slide.clientWidth) break;
  }
}
for (const event of ["ready", "slidechanged"]) Reveal.on(event, fit);
for (const event of ["toggle", "live-explorer-ready"]) addEventListener(event, fit, true);

addEventListener("load", async () => {
  await MathJax.startup.promise;
  // The speaker's window gets the notes without the style that hides a formula's spoken copy.
  for (const copy of all(".notes mjx-assistive-mml")) copy.remove();
  fit();
});

// The room's window and the speaker's each hold the deck. They share polls and sliders.
const channel = new BroadcastChannel(location.pathname);
const SLIDER = "input[type=range]";

function share(slide) {
  channel.postMessage({
    slide: Reveal.getSlides().indexOf(slide),
    open: options(slide).map(option => option.open),
    positions: all(SLIDER, slide).map(slider => slider.value),
  });
}

const forSpeaker = location.search.includes("receiver");
if (forSpeaker) {  // it opens later, and must catch up with the room
  const ask = () => channel.postMessage("ask");
  ask();
  document.querySelector("nav").style.display = "none";
  addEventListener("live-explorer-ready", ask);
}

// The speaker's window outlives a link to the next deck. Its previews must follow the room there.
addEventListener("message", ({data, source}) => {
  if (forSpeaker && source === parent.opener && data.deck && data.deck !== location.pathname) {
    location.replace(data.deck + location.search + data.hash);
  } else if (String(data).includes('"heartbeat"')) {
    const place = {deck: location.pathname, hash: location.hash};
    for (let i = 0; i < source.length; i++) source[i].postMessage(place, "*");
  }
});
addEventListener("click", event => {
  const link = event.target.closest("a[href$='.slides.html']");
  if (!forSpeaker || !link) return;
  event.preventDefault();
  channel.postMessage({next: link.href});
});

channel.onmessage = ({data}) => {
  if (data.next) return forSpeaker || location.assign(data.next);
  if (data === "ask") return forSpeaker || Reveal.getSlides().forEach(share);
  const slide = Reveal.getSlides()[data.slide];
  options(slide).forEach((option, i) => { option.open = data.open[i]; });
  all(SLIDER, slide).forEach((slider, i) => {
    if (slider.value === (data.positions[i] ?? slider.value)) return;
    slider.value = data.positions[i];
    slider.dispatchEvent(new Event("input", {bubbles: true}));
  });
};

function toggle(option) {
  if (!option) return;
  option.open = !option.open;
  share(option.closest("section"));
}

addEventListener("input", ({isTrusted, target}) => {
  if (isTrusted && target.matches(SLIDER)) share(target.closest("section"));
});
addEventListener("click", event => {
  const summary = event.target.closest("summary");
  if (!summary) return;
  event.preventDefault();
  if (event.detail < 2) toggle(summary.parentElement);
  if (event.detail) summary.blur();
});

for (let digit = 1; digit <= 9; digit++) {
  Reveal.addKeyBinding(48 + digit, () => toggle(options(Reveal.getCurrentSlide())[digit - 1]));
}
Reveal.registerKeyboardShortcut("1 to 9", "Open or close that option of a poll");
document.getElementById("keys").onclick = event => { Reveal.toggleHelp(); event.target.blur(); };
