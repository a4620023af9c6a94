// The browser's half of transfers.FilePicker. Pieces go one at a time, each after the server has taken the last.
export function render({ model, el }) {
  const root = el.getRootNode()
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, window.paretoscopeStyle]
  el.classList.add("html")
  el.innerHTML = `<button class="plain outlined"><span class="icon" aria-hidden="true">upload_file</span><span></span></button>
    <input type="file" hidden>`
  const [button, input] = el.children
  const label = button.lastChild
  label.textContent = model.label
  button.title = model.hint
  input.multiple = model.multiple
  input.ariaLabel = model.label

  let latest = 0
  let taken = () => {}
  model.on("msg:custom", ({ batch, more }) => batch === latest && taken(more))
  const ask = (message) => new Promise((resolve) => {
    taken = resolve
    model.send_msg(message)
  })
  const encode = (blob) => new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject })
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1))
    reader.readAsDataURL(blob)
  })

  const send = async (files) => {
    if (!files.length) return
    const batch = ++latest
    const whole = new Blob(files)
    try {
      let more = await ask({ batch, files: files.map(({ name, size }) => ({ name, size })) })
      for (let sent = 0; more; sent += model.piece_bytes) {
        label.textContent = `Uploading ${Math.floor((100 * sent) / whole.size)}%`
        const piece = await encode(whole.slice(sent, sent + model.piece_bytes))
        if (batch !== latest) return
        more = await ask({ batch, piece })
      }
    } catch {
      model.send_msg({ batch, unreadable: true })
    }
    label.textContent = model.label
  }

  button.onclick = () => input.click()
  input.onchange = () => {
    send([...input.files])
    input.value = "" // So that the same file can be chosen again.
  }
  // Every button takes what is dropped on it, before the page as a whole does.
  for (const kind of ["dragover", "drop"]) {
    (model.droppable ? window : el).addEventListener(kind, (event) => {
      const forAnother = event.composedPath().some((element) => element.matches?.("input[type=file]"))
      if (forAnother || event.defaultPrevented || !event.dataTransfer.types.includes("Files")) return
      event.preventDefault()
      if (kind === "drop") send([...event.dataTransfer.files])
    })
  }
}
