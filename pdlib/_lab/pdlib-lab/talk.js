// One notebook shown as slides: which cells are on screen, how large, and what is running.

const WIDTH = 1280; // a slide is laid out for this screen, and then scaled to the real one
const HEIGHT = 720;
const TALLEST = 1200; // a taller slide scrolls, since shrinking it further would be unreadable
const MARKDOWN = "text/markdown";

const isCode = (cell) => cell.model.type === "code";
const source = (cell) => cell.model.sharedModel.getSource();
const hasTag = (cell, tag) => cell.model.getMetadata("tags")?.includes(tag);

function slideType(cell) {
  const type = cell.model.getMetadata("slideshow")?.slide_type;
  if (type && type !== "-") return type === "subslide" ? "slide" : type;
  return !isCode(cell) && source(cell).startsWith("#") ? "slide" : "fragment";
}

export class Talk {
  step = null; // the last cell revealed
  failed = null; // the cell at which the last run stopped
  showingFailure = false;
  showingCode = false;
  progress = "";
  captions = new WeakMap(); // for a cell with words of its own, those words and their renderer

  constructor(panel, onChange) {
    this.panel = panel;
    this.notebook = panel.content;
    this.page = panel.content.node.querySelector(".jp-WindowedPanel-viewport");
    this.onChange = onChange;
    this.memory = `pdlib-step:${panel.context.path}`;
    this.step = this.steps[sessionStorage.getItem(this.memory)];
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(this.page);
    panel.sessionContext.statusChanged.connect(onChange);
    this.notebook.modelContentChanged.connect(onChange);
  }

  get slides() {
    const slides = [];
    for (const cell of this.notebook.widgets) {
      const type = slideType(cell);
      if (type === "skip" || type === "notes") continue;
      if (type === "slide" || !slides.length) slides.push([]);
      slides.at(-1).push(cell);
    }
    return slides;
  }

  get steps() {
    return this.slides.flat();
  }

  get shown() {
    return this.notebook.widgets.filter((cell) => cell.node.dataset.pdlib === "shown");
  }

  get options() {
    const folds = this.shown.flatMap((cell) => [...cell.node.querySelectorAll("details")]);
    return folds.filter((fold) => fold.offsetParent);
  }

  get number() {
    return this.slides.findIndex((slide) => slide.includes(this.step)) + 1;
  }

  get status() {
    if (this.progress) return `${this.progress} I interrupts.`;
    if (this.showingFailure) return `This cell failed. Space returns to slide ${this.number}.`;
    if (this.failed) return "The run stopped at a cell that failed. F shows it.";
    return this.panel.sessionContext.session?.kernel?.status === "busy" ? "Running…" : "";
  }

  goTo(index) {
    const steps = this.steps;
    const number = this.number;
    index = Math.max(0, Math.min(index, steps.length - 1));
    this.step = steps[index];
    this.showingFailure = false;
    this.showingCode &&= this.number === number;
    sessionStorage.setItem(this.memory, index);
  }

  move(by) {
    this.goTo(this.steps.indexOf(this.step) + (this.showingFailure ? 0 : by));
  }

  goToActiveCell() {
    const { widgets, activeCellIndex } = this.notebook;
    this.goTo(this.steps.findLastIndex((cell) => widgets.indexOf(cell) <= activeCellIndex));
  }

  draw() {
    if (!this.number) this.goTo(0);
    if (this.failed?.isDisposed) this.failed = null;
    this.showingFailure &&= Boolean(this.failed);
    const cells = this.showingFailure ? [this.failed] : (this.slides[this.number - 1] ?? []);
    const last = this.showingFailure ? 0 : cells.indexOf(this.step);
    for (const cell of this.notebook.widgets) {
      const index = cells.indexOf(cell);
      cell.node.dataset.pdlib = index < 0 ? "away" : index <= last ? "shown" : "coming";
      if (index >= 0 && !isCode(cell)) this.drawWords(cell);
      if (isCode(cell) && hasTag(cell, "reveal")) {
        cell.syncCollapse = false; // so that it stays folded in the file
        cell.outputHidden = false;
      }
    }
    this.notebook.toggleClass("pdlib-code", this.showingCode || this.showingFailure);
    this.fit();
  }

  drawWords(cell) {
    const words = cell.model.getMetadata("slideshow")?.words;
    cell.rendered = true;
    cell.toggleClass("pdlib-has-words", Boolean(words));
    if (!words || this.captions.get(cell)?.words === words) return;
    const { rendermime } = this.notebook;
    const renderer = this.captions.get(cell)?.renderer ?? rendermime.createRenderer(MARKDOWN);
    renderer.addClass("pdlib-words");
    if (!renderer.isAttached) renderer.constructor.attach(renderer, cell.node);
    renderer.renderModel(rendermime.createModel({ data: { [MARKDOWN]: words } }));
    this.captions.set(cell, { words, renderer });
  }

  // Give the notebook back as the file has it.
  leave() {
    for (const cell of this.notebook.widgets) cell.syncCollapse = true;
  }

  fit() {
    const height = Math.min(Math.max(HEIGHT, this.page.offsetHeight), TALLEST);
    const scale = Math.min(innerWidth / WIDTH, innerHeight / height);
    this.notebook.node.style.setProperty("--pdlib-scale", scale);
  }

  // One cell at a time, so that a failure leaves the saved pictures of the later slides in place.
  async run(cells) {
    if (this.progress) return;
    const session = this.panel.sessionContext;
    const code = cells.filter(isCode).filter((cell) => source(cell).trim());
    for (const [index, cell] of code.entries()) {
      this.progress = `Running cell ${index + 1} of ${code.length}…`;
      this.onChange();
      await session.ready;
      if (!session.session?.kernel) await session.startKernel();
      const reply = await cell.constructor.execute(cell, session).catch(() => null);
      if (cell === this.failed) this.failed = null;
      const excused = reply && hasTag(cell, "raises-exception");
      if (reply?.content.status !== "ok" && !excused) {
        this.failed = cell;
        this.showingFailure ||= !this.shown.includes(cell);
        break;
      }
    }
    this.progress = "";
    this.onChange();
  }
}
