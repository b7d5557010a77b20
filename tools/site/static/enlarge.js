// A tap on a figure or an explorer fills the screen with it, at a size at which its text can be read.
addEventListener("DOMContentLoaded", () => {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function enlarge(figure) {
    const room = make("div"), dialog = make("dialog", {className: "enlarged", ariaLabel: "Figure"});
    const advice = make("span", {textContent: "Drag it, or turn your phone."});
    const foot = make("footer"), view = make("div", {className: "enlarged-view"});
    room.style.height = `${figure.offsetHeight}px`;  // the page must not move behind it
    figure.replaceWith(room);
    view.append(figure);
    foot.append(advice, make("button", {textContent: "Close", onclick: () => dialog.close()}));
    dialog.append(view, foot);
    dialog.onclose = () => {
      room.replaceWith(figure);
      dialog.remove();
    };
    document.body.append(dialog);
    dialog.showModal();
  }

  // Sphinx takes Esc for itself, to clear a search's highlights.
  addEventListener("keydown", ({key}) => key === "Escape" && document.querySelector(".enlarged")?.close());

  for (const picture of document.querySelectorAll(".live-explorer, .cell_output > img")) {
    const figure = make("div", {className: "enlargeable"});
    const sign = make("button", {className: "enlarge", textContent: "Tap to enlarge"});
    picture.replaceWith(figure);
    figure.append(picture);
    figure.after(sign);
    sign.onclick = () => enlarge(figure);
    figure.onclick = ({target}) => {
      if (target.closest("img, .live-figure") && !figure.closest("dialog")) enlarge(figure);
    };
  }
});
