// On a phone, the theme leaves its Contents drawer over the section that was chosen from it.
addEventListener("click", ({target}) => target.closest("dialog a[href]")?.closest("dialog").close());
