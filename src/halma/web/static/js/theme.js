// A plain script, not a module, so that a chosen theme applies before the first paint.
try {
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("halma.theme") ?? '""');
} catch {
  // Without storage the page follows the system.
}
