// Polls the market's state, and sends the visitor's actions.
import { drawBoard, drawVerdict } from './board.js'
import { byId, setText } from './dom.js'
import { drawFeed } from './feed.js'

const POLL_MILLIS = 200
const TOAST_MILLIS = 4000

let actor = 'alice'
let state
let toastTimer
// Raised around each change of a setting, so that a poll that overlaps one does not undo it.
let settingsVersion = 0
let settingsInFlight = 0

async function poll() {
  if (!document.hidden) {
    const version = settingsVersion
    const fresh = await fetch('api/state').then((reply) => (reply.ok ? reply.json() : null)).catch(() => null)
    if (fresh) {
      state = fresh
      drawBoard(state, actor)
      drawFeed(state.feed)
      if (version === settingsVersion && settingsInFlight === 0) drawSettings()
    } else {
      drawVerdict('stale', 'The market is not answering', 'trying again')
    }
  }
  setTimeout(poll, POLL_MILLIS)
}

function drawSettings() {
  byId('bots').checked = state.bots
  byId('slow').checked = state.slow
  if (byId('sabotage').value !== state.sabotage) byId('sabotage').value = state.sabotage
  byId('sabotage').classList.toggle('armed', state.sabotage !== 'NONE')
}

async function send(action, body) {
  const request = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }
  const answer = await fetch(`api/${action}`, request)
    .then((reply) => reply.json())
    .catch(() => ({ ok: false, message: 'The market did not answer.' }))
  const toast = byId('toast')
  toast.classList.toggle('bad', !answer.ok)
  setText(toast, answer.message)
  clearTimeout(toastTimer)
  toastTimer = setTimeout(() => setText(toast, ''), TOAST_MILLIS)
}

async function change(setting, body) {
  settingsInFlight++
  await send(setting, body)
  settingsInFlight--
  settingsVersion++
}

/** Calls the handler with a form's fields. Both halves of a double click share a request id. */
function onSubmit(form, handler) {
  let request
  let repeat = false
  form.addEventListener('click', (event) => { repeat = event.detail > 1 })
  form.addEventListener('submit', (event) => {
    event.preventDefault()
    if (!repeat || !request) request = crypto.randomUUID()
    const fields = Object.fromEntries(new FormData(form))
    const goods = { coins: Number(fields.coins), items: fields.item ? [fields.item] : [] }
    handler({ ...fields, request, goods, button: event.submitter.value })
  })
}

/** Rows can shift under the pointer, so a double click stays with the row that it began on. */
function onButtonIn(list, handler) {
  let key
  list.addEventListener('click', ({ target, detail }) => {
    if (detail <= 1) key = target.closest('button')?.closest('li').dataset.key
    if (key) handler(key)
  })
}

onSubmit(byId('sell'), ({ item, price, note }) => send('offer', { player: actor, item, price: Number(price), note }))
onSubmit(byId('bank'), ({ button, request, goods }) => send(button, { request, player: actor, goods }))
onSubmit(byId('mail'), ({ request, to, goods, note }) => send('mail', { request, player: actor, to, goods, note }))
onButtonIn(byId('offers'), (offer) => send('accept', { player: actor, offer }))
onButtonIn(byId('servers'), (server) => send('kill', { server }))
byId('move').addEventListener('click', ({ detail }) => detail <= 1 && send('move', { player: actor }))
byId('sabotage').addEventListener('change', ({ target }) => change('sabotage', { sabotage: target.value }))
for (const setting of ['bots', 'slow']) {
  byId(setting).addEventListener('change', ({ target }) => change(setting, { on: target.checked }))
}
byId('players').addEventListener('change', ({ target }) => {
  actor = target.value
  drawBoard(state, actor)
})

poll()
