// Shrink a wide formula only while it stays legible, and mark whatever has to scroll.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  for (const formula of document.querySelectorAll("div.math > mjx-container > svg")) {
    formula.style.minWidth = `calc(0.62 * ${formula.getAttribute("width")})`;
  }
  const observer = new ResizeObserver(entries => requestAnimationFrame(() => {
    for (const {target} of entries) {
      target.classList.remove("too-wide");  // the sign changes what is measured
      target.classList.toggle("too-wide", target.scrollWidth > target.clientWidth + 1);
    }
  }));
  const scrolling = "div.math > mjx-container, pre, .text_html, .pst-scrollable-table-container";
  for (const box of document.querySelectorAll(`article :is(${scrolling})`)) observer.observe(box);
});
