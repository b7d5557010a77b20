// A search result quotes the sentence that has the most of the query's words.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const parse = html => new DOMParser().parseFromString(html, "text/html");
  const spell = (command, name) => parse(`&${name};`).body.textContent.match(/^.$/)?.[0] ?? command;

  function sentences(part) {
    const extras = ".links, .advice, .byline, .toctree-wrapper, .cell, details";
    for (const extra of part.querySelectorAll(extras)) extra.remove();
    // A formula is still TeX. Show it if it is plain once its Greek letters are spelled.
    for (const formula of part.querySelectorAll(".math")) {
      const text = formula.textContent.trim().slice(2, -2).replace(/\\([A-Za-z]+)/g, spell);
      formula.replaceWith(/[\\{^_]/.test(text) ? "[formula]" : text);
    }
    const paragraphs = [...part.querySelectorAll("p:not(table *)"), ...part.querySelectorAll("td p")];
    return paragraphs.flatMap(it => it.textContent.replace(/\s+/g, " ").trim().split(/(?<=[.?!]) /));
  }

  Search.makeSearchSummary = (html, stems, anchor) => {
    const page = parse(html), stemmer = new Stemmer();
    const score = sentence => {
      const words = splitQuery(sentence.toLowerCase()).map(word => stemmer.stemWord(word));
      const hits = [...stems].filter(stem => words.includes(stem)).length;
      return hits && hits + /^\p{Lu}.*[.?!]$/u.test(sentence) / 2;  // a list's item comes second
    };
    const found = sentences(page.getElementById(anchor.slice(1)) ?? page.querySelector("article"));
    const best = found.reduce((a, b) => (score(b) > score(a) ? b : a), found[0] ?? "");
    return Object.assign(document.createElement("p"), {className: "context", textContent: best});
  };
});
