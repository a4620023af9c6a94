// The browser's half of markup.Html.
export function render({ model, el }) {
  const root = el.getRootNode()
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, window.paretoscopeStyle]
  el.classList.add("html")

  const draw = () => {
    const focused = root.activeElement?.dataset.key
    el.innerHTML = model.html
    model.get_child("parts").forEach((part, index) => {
      el.querySelector(`[data-slot="${model.slots[index]}"]`)?.append(part)
    })
    el.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest" })
    const address = el.querySelector("[data-address]")?.dataset.address
    if (address) history.replaceState(null, "", address)
    if (focused) el.querySelector(`[data-key="${focused}"]`)?.focus()
  }
  // A redraw between press and release would swallow the click, so it waits for the release.
  let pressed = false
  let stale = false
  el.addEventListener("pointerdown", ({ target }) => {
    if (target.matches("select")) return
    pressed = true
    const release = () => setTimeout(() => {
      pressed = false
      if (stale) draw()
      stale = false
    })
    window.addEventListener("pointerup", release, { once: true })
  })
  el.addEventListener("click", ({ target }) => {
    const action = target.closest("[data-action]")?.dataset.action
    if (action) model.send_msg(action)
  })
  for (const kind of ["input", "change"]) {
    el.addEventListener(kind, ({ target }) => {
      const action = target.dataset[kind]
      if (action) model.send_msg(`${action}:${target.validity.badInput ? "?" : target.value}`)
    })
  }
  const shortcut = (event) => {
    const taken = event.composedPath()[0].matches("input, select, textarea, [role=slider], [role=combobox]")
    if (taken || event.altKey || event.ctrlKey || event.metaKey) return
    const button = el.querySelector(`[data-shortcut~="${event.code}"]`)
    if (button?.checkVisibility()) {
      event.preventDefault()
      button.click()
    }
  }
  window.addEventListener("keydown", shortcut)
  model.on("remove", () => window.removeEventListener("keydown", shortcut))
  model.on("html", () => (pressed ? (stale = true) : draw()))
  draw()
}
