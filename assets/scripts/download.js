// The browser's half of transfers.Downloads.
export function render({ model }) {
  model.on("msg:custom", ({ name, data }) => {
    const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }))
    Object.assign(document.createElement("a"), { href, download: name }).click()
    setTimeout(() => URL.revokeObjectURL(href), 60_000)
  })
}
