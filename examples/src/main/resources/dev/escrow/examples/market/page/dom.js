// Players' text reaches the page only through textContent. The page's policy forbids markup sinks.

export const byId = (id) => document.getElementById(id)

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true)

/** Sets an element's text if it differs, and says whether it did. */
export function setText(element, text) {
  const differs = element.textContent !== String(text)
  if (differs) element.textContent = text
  return differs
}

/** Sets the text of several descendants, by selector. */
export function fill(parent, texts) {
  for (const [selector, text] of Object.entries(texts)) setText(parent.querySelector(selector), text)
}

/** Keeps one child for each value. Children that stay are not moved, so focus and clicks survive. */
export function sync(parent, values, keyOf, create, update) {
  const keys = values.map((value, index) => String(keyOf(value, index)))
  for (const child of [...parent.children]) {
    if (!keys.includes(child.dataset.key)) child.remove()
  }
  values.forEach((value, index) => {
    const child = [...parent.children].slice(index).find((it) => it.dataset.key === keys[index]) ?? create(value)
    child.dataset.key = keys[index]
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null)
    update(child, value)
  })
}
