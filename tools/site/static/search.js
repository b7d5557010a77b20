// Search results quote a page's source, where a formula is still TeX. Show those that are plain
// once their Greek letters are spelled, and leave out the rest.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const parse = html => new DOMParser().parseFromString(html, "text/html");
  const spell = (command, name) => parse(`&${name};`).body.textContent.match(/^.$/)?.[0] ?? command;
  const toText = Search.htmlToText;
  Search.htmlToText = (html, anchor) => {
    const page = parse(html);
    for (const formula of page.querySelectorAll(".math")) {
      const text = formula.textContent.trim().slice(2, -2).replace(/\\([A-Za-z]+)/g, spell);
      formula.replaceWith(/[\\{^_]/.test(text) ? "[formula]" : text);
    }
    for (const extra of page.querySelectorAll(".links, .advice")) extra.remove();
    return toText(page.documentElement.outerHTML, anchor);
  };
});
