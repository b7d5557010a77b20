// A search result quotes the sentence that has the most of the query's words.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const parse = html => new DOMParser().parseFromString(html, "text/html");
  const spell = (command, name) => parse(`&${name};`).body.textContent.match(/^.$/)?.[0] ?? command;
  const cutter = new Intl.Segmenter("en", {granularity: "sentence"});

  function sentences(part) {
    const extras = ".links, .advice, .toctree-wrapper, .cell, details";
    for (const extra of part.querySelectorAll(extras)) extra.remove();
    // A formula is still TeX. Show it if it is plain once its Greek letters are spelled.
    for (const formula of part.querySelectorAll(".math")) {
      const text = formula.textContent.trim().slice(2, -2).replace(/\\([A-Za-z]+)/g, spell);
      formula.replaceWith(/[\\{^_]/.test(text) ? "[formula]" : text);
    }
    const paragraphs = [...part.querySelectorAll("p:not(table *)"), ...part.querySelectorAll("td p")];
    return paragraphs
      .flatMap(it => [...cutter.segment(it.textContent.replace(/\s+/g, " "))])
      .map(it => it.segment.trim());
  }

  Search.makeSearchSummary = (html, stems, anchor) => {
    const page = parse(html), stemmer = new Stemmer();
    const score = sentence => {
      const words = splitQuery(sentence.toLowerCase()).map(word => stemmer.stemWord(word));
      return [...stems].filter(stem => words.includes(stem)).length;
    };
    const found = sentences(page.getElementById(anchor.slice(1)) ?? page.querySelector("article"));
    const best = found.reduce((a, b) => (score(b) > score(a) ? b : a), found[0] ?? "");
    return Object.assign(document.createElement("p"), {className: "context", textContent: best});
  };
});
