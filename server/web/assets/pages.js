// Every page works without this script. It keeps live pages up to date, and helps in the editor.

const shortestPause = 2000;
const longestPause = 30000;

/**
 * Whether replacing the part would take something from the reader: the focus, a selection or what they typed.
 * @param {Element} part
 */
function inUse(part) {
  const selection = getSelection();
  if (selection && !selection.isCollapsed && selection.containsNode(part, true)) return true;
  if (part.contains(document.activeElement) && document.activeElement?.matches("input, textarea, select")) return true;
  return [...part.querySelectorAll("input")].some((input) => input.value !== input.defaultValue);
}

/**
 * What finds an element again after an update.
 * @param {Element} element
 */
function keyOf(element) {
  return `${element.tagName} ${element.id || element.getAttribute("href") || element.parentElement?.id}`;
}

/**
 * Replaces the part, keeping the focus, what is unfolded and how far it is scrolled.
 * @param {Element} part
 * @param {Element} fresh
 * @returns {boolean} false if it did not, since the focus would have had nowhere to go
 */
function replace(part, fresh) {
  /** @type {Element | undefined} */
  let successor;
  const focused = document.activeElement;
  if (focused && part.contains(focused)) {
    const alike = (/** @type {Element} */ within) =>
      [...within.querySelectorAll(focused.tagName)].filter((element) => keyOf(element) === keyOf(focused));
    successor = alike(fresh)[alike(part).indexOf(focused)];
    if (!successor && focused.matches(":focus-visible")) return false;
  }
  const kept = [...part.querySelectorAll("details[id], .scroll[id]")].map((element) => ({
    id: element.id,
    open: element.hasAttribute("open"),
    left: element.scrollLeft,
    top: element.scrollTop,
  }));
  part.replaceWith(fresh);
  for (const { id, open, left, top } of kept) {
    document.getElementById(id)?.toggleAttribute("open", open);
    document.getElementById(id)?.scrollTo(left, top);
  }
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
  return true;
}

/** The markup of each live part as the service last sent it, by id. @type {Map<string, string>} */
const shown = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.outerHTML]));

/** @returns {Promise<boolean>} whether anything was new */
async function update() {
  const response = await fetch(location.href, { redirect: "error", signal: AbortSignal.timeout(longestPause) });
  if (!response.ok) throw new Error(`The service answered ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  let changed = false;
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    const markup = fresh.outerHTML;
    if (!part || shown.get(fresh.id) === markup) continue;
    changed = true;
    if (!inUse(part) && replace(part, fresh)) shown.set(fresh.id, markup);
  }
  return changed;
}

/** Asks less and less often while nothing changes, and not at all while the tab is hidden. */
async function keepUpdating() {
  const warning = document.getElementById("stale");
  let pause = shortestPause;
  for (;;) {
    await new Promise((resume) => {
      if (!document.hidden) setTimeout(resume, pause);
      document.onvisibilitychange = resume;
    });
    if (document.hidden) continue;
    const changed = await update().catch(() => null);
    warning?.toggleAttribute("hidden", changed !== null);
    pause = changed ? shortestPause : Math.min(pause * 1.2, longestPause);
  }
}

/**
 * Numbers the lines, and lets an error's button go to its line.
 * @param {HTMLTextAreaElement} editor
 * @param {HTMLElement} gutter
 */
function assistEditor(editor, gutter) {
  const number = () => {
    gutter.textContent = editor.value.split("\n").map((_, index) => index + 1).join("\n");
    gutter.scrollTop = editor.scrollTop;
  };
  number();
  editor.addEventListener("input", number);
  editor.addEventListener("scroll", () => (gutter.scrollTop = editor.scrollTop));

  for (const button of document.querySelectorAll("[data-line]")) {
    button.addEventListener("click", () => {
      const line = Number(button.getAttribute("data-line"));
      const lines = editor.value.split("\n");
      const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
      editor.focus();
      editor.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
      editor.scrollTop = (line - 5) * parseFloat(getComputedStyle(editor).lineHeight);
    });
  }
}

/**
 * Keeps the draft in this tab, with the version that it began from, until it is saved or discarded.
 * @param {HTMLTextAreaElement} editor
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement} version
 */
function keepDraft(editor, form, version) {
  const key = `draft ${location.pathname}`;
  const keep = () => sessionStorage.setItem(key, JSON.stringify({ text: editor.value, version: version.value }));
  const forget = () => sessionStorage.removeItem(key);
  const kept = JSON.parse(sessionStorage.getItem(key) ?? "null");
  const { holds } = form.dataset;
  // A rollback, reviewed or saved, leaves the draft alone.
  if (holds === "draft") {
    keep();
  } else if (holds === "unchanged" || (holds === "stored" && kept?.text === editor.defaultValue)) {
    forget();
  } else if (holds === "stored" && kept && !editor.readOnly) {
    ({ text: editor.value, version: version.value } = kept);
    document.getElementById("restored")?.removeAttribute("hidden");
  }
  // Back and Reload then ask for the editor, which has the draft, and not for a form to be sent again.
  const asked = new URL(location.href);
  asked.searchParams.delete("saved");
  history.replaceState(null, "", asked);

  editor.addEventListener("input", keep);
  let leavingOnPurpose = false;
  addEventListener("submit", () => (leavingOnPurpose = true));
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a[href]");
    if (link && link.hasAttribute("data-discard")) forget();
    leavingOnPurpose = Boolean(link);
  });
  // Only closing the tab would lose it.
  addEventListener("beforeunload", (event) => {
    if (!leavingOnPurpose && sessionStorage.getItem(key)) event.preventDefault();
  });
}

const editor = document.getElementById("text");
const gutter = document.getElementById("gutter");
const version = document.querySelector("#editor [name=version]");
if (editor instanceof HTMLTextAreaElement && editor.form && gutter && version instanceof HTMLInputElement) {
  keepDraft(editor, editor.form, version);
  assistEditor(editor, gutter);
}
document.querySelector("form[action$='/logout']")?.addEventListener("submit", () => sessionStorage.clear());
if (document.body.hasAttribute("data-updates")) keepUpdating();
