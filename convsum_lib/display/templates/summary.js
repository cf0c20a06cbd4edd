// Opens what a link points into, and keeps the reader's place over a reload. It stores numbers, never text.
const folds = () => [...document.querySelectorAll("details")];
const key = "convsum " + location.pathname;

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let fold = target; (fold = fold?.closest("details")); fold = fold.parentElement) fold.open = true;
  return target;
}

function keptPlace() {
  try {
    const returning = performance.getEntriesByType("navigation")[0].type !== "navigate";
    const place = JSON.parse(sessionStorage.getItem(key));
    return returning && place.hash === location.hash ? place : null;
  } catch {
    return null; // nothing is kept, or storage is turned off
  }
}

addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.closest("details:not([open])")) reveal(location.hash).scrollIntoView();
});
addEventListener("pagehide", () => {
  const open = folds().flatMap((fold, number) => (fold.open ? [number] : []));
  try {
    sessionStorage.setItem(key, JSON.stringify({ hash: location.hash, open, top: scrollY }));
  } catch {}
});

const place = keptPlace();
if (place) {
  const open = new Set(place.open);
  folds().forEach((fold, number) => (fold.open = open.has(number)));
}
addEventListener("load", () => (place ? scrollTo(0, place.top) : reveal(location.hash)?.scrollIntoView()));
