// The browser's half of components.html.Html.

// Changes the children of `parent` into those of `wanted` in place, so that focus, hover, scrolling and a click
// under way all survive a redraw.
function patch(parent, wanted) {
  const nodes = [...wanted.childNodes]
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove()
  nodes.forEach((node, index) => {
    const old = parent.childNodes[index]
    if (!old) return parent.append(node)
    if (old.nodeName !== node.nodeName || old.dataset?.slot !== node.dataset?.slot) return old.replaceWith(node)
    if (old.nodeType !== Node.ELEMENT_NODE) return old.data === node.data || (old.data = node.data)

    const { value, checked } = node
    const inUse = old.matches("input:active, input:focus:not([type=range], [type=checkbox], [type=radio])")
    for (const { name } of [...old.attributes]) if (!node.hasAttribute(name)) old.removeAttribute(name)
    for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value)
    if (!node.dataset.slot) patch(old, node)
    if (old.matches("select, input:not([type=file])") && !inUse) Object.assign(old, { value, checked })
  })
}

export function render({ model, el, view }) {
  const root = el.getRootNode()
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, window.paretoscopeStyle]
  el.classList.add("html")

  // The browser keeps the focus inside a modal dialog, and it goes back to where it was.
  let opener = null
  const showModal = () => {
    const dialog = el.querySelector("dialog[data-modal]")
    if (!dialog) {
      opener?.focus()
      opener = null
    } else if (dialog.isConnected && !dialog.matches(":modal")) {
      opener = document.activeElement
      while (opener.shadowRoot?.activeElement) opener = opener.shadowRoot.activeElement
      dialog.open = false
      dialog.showModal()
      dialog.oncancel = () => model.send_msg([dialog.dataset.modal])
    }
    // A button that had the focus may just have gone.
    if (dialog && !dialog.contains(root.activeElement)) dialog.querySelector("[autofocus]")?.focus()
  }

  // Bokeh misses a plot's change of size unless its parent's size changes too.
  const stale = ({ layout, bbox }) => layout && (layout.bbox.width !== bbox.width || layout.bbox.height !== bbox.height)
  const sizes = new ResizeObserver(() => view.child_views.some(stale) && view.compute_layout())

  const draw = () => {
    const focused = root.activeElement?.dataset.key
    patch(el, Object.assign(document.createElement("template"), { innerHTML: model.html }).content)
    model.get_child("parts").forEach((part, index) => {
      const slot = el.querySelector(`[data-slot="${model.slots[index]}"]`)
      if (slot && part.parentNode !== slot) sizes.observe(slot.appendChild(part))
    })
    showModal()
    el.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest" })
    const address = el.querySelector("[data-address]")?.dataset.address
    if (address) history.replaceState(null, "", address)
    const theme = el.querySelector("[data-theme]")?.dataset.theme
    if (theme) document.documentElement.dataset.theme = theme
    if (focused) el.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus()
  }
  el.addEventListener("click", ({ target }) => {
    const action = target.closest("[data-action]")?.dataset.action
    if (action) model.send_msg(action.split(":"))
  })
  for (const kind of ["input", "change"]) {
    el.addEventListener(kind, ({ target }) => {
      const action = target.dataset[kind]
      if (action) model.send_msg([...action.split(":"), target.validity.badInput ? "?" : target.value])
    })
  }
  const shortcut = (event) => {
    const taken = event.composedPath()[0].matches("input, select, textarea, [role=slider], [role=combobox]")
    if ((taken && event.code !== "Escape") || event.altKey || event.ctrlKey || event.metaKey) return
    const button = el.querySelector(`[data-shortcut~="${event.code}"]`)
    if (button?.checkVisibility()) {
      event.preventDefault()
      button.click()
    }
  }
  window.addEventListener("keydown", shortcut)
  model.on("remove", () => {
    window.removeEventListener("keydown", shortcut)
    sizes.disconnect()
  })
  model.on("html", draw)
  draw()
}
