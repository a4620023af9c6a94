// Every Bokeh plot takes the focus. This shows it, and lets the keyboard do what dragging and scrolling do.
const focusedPlot = (event) => {
  const [element] = event.composedPath()
  return element.matches?.(".bk-events") && Bokeh.index.query_one((view) => view.canvas_view?.events_el === element && view.frame)
}

// Bokeh's own outline would also appear on a click.
window.addEventListener("keyup", (event) => {
  const plot = event.code === "Tab" && focusedPlot(event)
  if (!plot) return
  const element = plot.canvas_view.events_el
  Object.assign(element, { role: "img", ariaLabel: plot.model.name })
  element.style.outline = "2px solid var(--accent)"
  element.style.outlineOffset = "-2px"
  element.addEventListener("blur", () => (element.style.outline = ""), { once: true })
})

window.addEventListener("keydown", (event) => {
  const zoom = { "+": 0.7, "=": 0.7, "-": 1 / 0.7 }[event.key]
  const pan = event.shiftKey && { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[event.key]
  const plot = (zoom || pan) && !event.ctrlKey && !event.metaKey && focusedPlot(event)
  if (!plot?.model?.toolbar.tools.some((tool) => tool.type === "WheelZoomTool")) return
  for (const [axis, range] of [plot.model.x_range, plot.model.y_range].entries()) {
    const span = range.end - range.start
    const centre = range.start + span * (0.5 + (pan ? 0.2 * pan[axis] : 0))
    const half = (span * (zoom ?? 1)) / 2
    range.setv({ start: centre - half, end: centre + half })
  }
  plot.trigger_ranges_update_event()
  event.preventDefault()
  event.stopPropagation()
}, { capture: true })
