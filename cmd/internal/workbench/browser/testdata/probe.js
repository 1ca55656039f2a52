// What the tests ask of the page. They find things as a person does, by the words on them.
window.probe = {
  all: (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility()),

  texts: (selector) => probe.all(selector).map((element) => element.textContent.replace(/\s+/g, " ").trim()),

  /** A control that is ready for use. A card is named by its title. A dialog hides what is behind it. */
  named(name, within = "body") {
    const names = (e) => [e.ariaLabel, e.title, e.textContent, e.querySelector("b")?.textContent];
    const scope = document.querySelector("dialog[open]") ? "dialog[open]" : within;
    return probe
      .all(`${scope} :is(button, a, label, input, select, summary):not(:disabled)`)
      .find((element) => names(element).some((text) => text?.trim() === name));
  },

  /** A cell of the table that edits. */
  cell(name, title) {
    const row = probe.all(".sheet-row").find((row) => row.firstChild.textContent === name);
    return row?.children[probe.texts(".sheet-head > div").indexOf(title)];
  },

  centre(element) {
    element?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const box = element?.getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2];
  },

  /** Makes a control's value what a person would by picking, or by dragging. */
  set(element, value) {
    if (!element || (element.options && ![...element.options].some((option) => option.value === value))) return false;
    element.value = value;
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  },

  transfer(type, fill) {
    const data = new DataTransfer();
    fill(data);
    const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    document.activeElement.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, options));
    return data.getData("text/plain");
  },

  frame: () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),

  /** What the content security policy blocked. */
  blocked: [],
};
addEventListener("securitypolicyviolation", (event) => probe.blocked.push(event.violatedDirective));
