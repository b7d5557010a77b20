// The lecturer's keys, and the line at the foot of a slide.

const HELP = `Space, →, Page Down: forward     Shift+Space, ←, Page Up: back     Home, End
Shift+R: run the lesson     Shift+Enter: run this slide's code     I: stop
C: show a figure's code     1 to 9: open a poll's option     B: blank the screen
F: show the cell that failed     F5: full screen     Q: leave the slides     ?: hide this`;
const FORWARD = ["Space", "ArrowRight", "ArrowDown", "PageDown"];
const BACK = ["Shift+Space", "ArrowLeft", "ArrowUp", "PageUp"];

function keyName(event) {
  const key = event.key === " " ? "Space" : event.key.replace(/^[a-z]$/, (c) => c.toUpperCase());
  const shift = event.shiftKey && /^[A-Z]/.test(key); // a digit or ? may need Shift to be typed
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", shift && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

function add(tag, id, textContent = "") {
  const element = Object.assign(document.createElement(tag), { id, textContent });
  return document.body.appendChild(element);
}

export function present(app, Talk) {
  const talks = new WeakMap();
  const foot = add("div", "pdlib-status");
  const help = Object.assign(add("pre", "pdlib-help", HELP), { hidden: true });
  const blank = Object.assign(add("div", "pdlib-blank"), { hidden: true });
  const resume = Object.assign(add("button", "pdlib-resume", "Back to the slides"), { hidden: true });
  let talk = null; // that of the notebook in front

  const presenting = () => talk && resume.hidden;
  const editedCell = () => talk.shown.find((cell) => cell.editor?.hasFocus());

  function draw() {
    document.body.classList.toggle("pdlib-presenting", Boolean(presenting()));
    if (!presenting()) return;
    talk.draw();
    foot.textContent = editedCell() ? "Editing. Shift+Enter runs it, and Esc leaves." : talk.status;
    foot.dataset.number = `${talk.number} / ${talk.slides.length}`;
  }

  async function follow() {
    const panel = app.shell.currentWidget;
    const isNotebook = panel?.hasClass("jp-NotebookPanel");
    if (isNotebook) await panel.revealed;
    if (panel !== app.shell.currentWidget) return;
    if (isNotebook && !talks.has(panel)) talks.set(panel, new Talk(panel, draw));
    talk?.panel.removeClass("pdlib-talk");
    talk?.leave();
    talk = isNotebook ? talks.get(panel) : null;
    talk?.panel.addClass("pdlib-talk");
    draw();
  }

  function dropFocus() {
    talk.notebook.mode = "command";
    document.activeElement.blur();
  }

  function leave() {
    const cell = talk.showingFailure ? talk.failed : talk.step;
    resume.hidden = false;
    talk.leave();
    draw();
    talk.notebook.activeCellIndex = talk.notebook.widgets.indexOf(cell);
    cell?.node.scrollIntoView({ block: "center" });
    resume.focus(); // not the notebook, where the next stray X would cut a cell
  }

  function runSlide() {
    const cell = editedCell();
    talk.showingCode ||= Boolean(cell);
    talk.runWithEarlier(cell ? [cell] : talk.shown);
  }

  function action(key) {
    if (key === "B" || key === ".") return () => (blank.hidden = !blank.hidden);
    if (FORWARD.includes(key)) return () => (blank.hidden ? talk.move(1) : (blank.hidden = true));
    if (BACK.includes(key)) return () => (blank.hidden ? talk.move(-1) : (blank.hidden = true));
    if (key.endsWith("+Enter")) return runSlide;
    if (/^(Shift\+)?F5$/.test(key)) return () => document.documentElement.requestFullscreen();
    if (/^[1-9]$/.test(key)) return () => talk.options[key - 1]?.toggleAttribute("open");
    return {
      Home: () => talk.goTo(0),
      End: () => talk.goTo(Infinity),
      "Shift+R": () => talk.run(talk.notebook.widgets),
      I: () => talk.stop(),
      C: () => (talk.showingCode = !talk.showingCode),
      F: () => (talk.showingFailure = !talk.showingFailure),
      "?": () => (help.hidden = !help.hidden),
      Escape: () => (help.hidden = blank.hidden = true),
      Q: leave,
    }[key];
  }

  // Whether a key belongs to what has the focus. All others are kept from JupyterLab.
  function passes(key, target) {
    if (key === "Ctrl+S" || document.querySelector(".jp-Dialog, .lm-Menu")) return true;
    if (/\+Enter$|^Page|F5$/.test(key)) return false;
    const editor = editedCell()?.editor;
    if (!editor) {
      if (target.matches("[role=slider]")) return key.startsWith("Arrow");
      return target.matches("input, textarea, select") || target.isContentEditable;
    }
    if (document.querySelector(".jp-Completer:not(.lm-mod-hidden)")) return true;
    const { line } = editor.getCursorPosition(); // at an edge, an arrow would go to the next cell
    if (key === "ArrowUp") return line > 0;
    if (key === "ArrowDown") return line < editor.lineCount - 1;
    return key !== "Escape";
  }

  function onKey(event) {
    if (!presenting() || !event.key) return;
    const key = keyName(event);
    if (passes(key, event.target)) return;
    event.stopImmediatePropagation();
    const act = action(key);
    if (!act || (editedCell() && key.startsWith("Arrow"))) return;
    event.preventDefault();
    act();
    if (presenting()) dropFocus();
    draw();
  }

  addEventListener("keydown", onKey, true);
  addEventListener("dblclick", (event) => presenting() && event.stopPropagation(), true);
  for (const type of ["resize", "focusin", "focusout"]) {
    addEventListener(type, () => requestAnimationFrame(draw));
  }
  resume.onclick = () => {
    talk?.goToActiveCell();
    resume.hidden = true;
    draw();
  };
  app.shell.currentChanged.connect(follow);
  app.restored.then(follow);
}
