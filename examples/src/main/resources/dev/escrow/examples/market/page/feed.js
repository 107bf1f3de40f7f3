// Draws each trade's storage calls as a waterfall.
import { byId, fill, fromTemplate, sync } from './dom.js'

const STATUS = {
  RUNNING: 'Running',
  COMMITTED: 'Committed',
  DUPLICATE: 'Duplicate',
  ABORTED: 'Aborted',
  CUT_OFF: 'Cut off',
  ROLLED_BACK: 'Rolled back',
  DONE: 'Done',
}

export function drawFeed(traces) {
  sync(byId('feed'), traces, (trace) => trace.id, () => fromTemplate('trace'), drawTrace)
}

function drawTrace(element, trace) {
  element.dataset.status = trace.status
  element.querySelector('.server').dataset.server = trace.server
  fill(element, {
    '.status': STATUS[trace.status],
    h3: trace.title,
    '.server': trace.server,
    'header .units': `${trace.writeUnits} WU`,
    '.message': trace.message,
  })
  const length = Math.max(1, ...trace.calls.map((call) => call.span?.end ?? 0))
  const draw = (row, call) => drawCall(row, call, length, trace.server)
  sync(element.querySelector('.rows'), trace.calls, (call, index) => index, () => fromTemplate('row'), draw)
}

function drawCall(row, call, length, host) {
  row.dataset.step = call.step
  row.querySelector('.by').dataset.server = call.server
  row.classList.toggle('broken', call.broken)
  row.classList.toggle('free', !call.span)
  fill(row, {
    '.step': call.step,
    '.target': call.target,
    '.note': call.note,
    '.by': call.server === host ? '' : `by ${call.server}`,
    '.units': call.span ? call.writeUnits || '' : 'free',
  })
  if (call.span) {
    const bar = row.querySelector('.bar')
    bar.style.left = `${(100 * call.span.start) / length}%`
    bar.style.width = `${(100 * (call.span.end - call.span.start)) / length}%`
    bar.parentElement.title = `${call.span.end - call.span.start} ms`
  }
}
