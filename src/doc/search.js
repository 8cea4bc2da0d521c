// Lists the names that hold every word in the search box, the nearest first. `?search=WORDS` fills the box.
"use strict";
const MOST = 60;
const box = document.getElementById("search");
const list = document.getElementById("found");

function distance(path, word) {
  const name = path.slice(path.lastIndexOf(".") + 1);
  return (name === word ? 0 : name.startsWith(word) ? 1000 : name.includes(word) ? 2000 : 3000) + path.length;
}

function row([path, kind, address]) {
  const [item, link, note] = ["li", "a", "span"].map((name) => document.createElement(name));
  link.href = address;
  link.textContent = path;
  note.className = "kind";
  note.textContent = kind;
  item.append(link, " ", note);
  return item;
}

function search() {
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  const rank = ([path]) => distance(path.toLowerCase(), words.at(-1));
  const found = words.length ? NAMES.filter(([path]) => words.every((word) => path.toLowerCase().includes(word))) : [];
  list.replaceChildren(...found.sort((one, other) => rank(one) - rank(other)).slice(0, MOST).map(row));
  if (!found.length) list.append("No name matches.");
  list.hidden = !words.length;
}

box.addEventListener("input", search);
list.addEventListener("click", () => (list.hidden = true));
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && document.activeElement !== box) {
    event.preventDefault();
    box.focus();
  } else if (event.key === "Enter" && document.activeElement === box) {
    list.querySelector("a")?.click();
  }
});
box.value = new URLSearchParams(location.search).get("search") ?? "";
search();
