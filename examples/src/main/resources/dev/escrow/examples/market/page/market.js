// Polls the market's state, and sends the visitor's actions.
import { repeatable, send } from './actions.js'
import { drawBoard, drawVerdict } from './board.js'
import { byId } from './dom.js'
import { drawFeed } from './feed.js'
import { drawHistory } from './history.js'
import { drawOffers } from './offers.js'

const POLL_MILLIS = 200

let actor = sessionStorage.getItem('actor')
let state
// Raised around each change of a setting, so that a poll that overlaps one does not undo it.
let settingsVersion = 0
let settingsInFlight = 0

async function poll() {
  if (!document.hidden) {
    const version = settingsVersion
    const fresh = await fetch('api/state').then((reply) => (reply.ok ? reply.json() : null)).catch(() => null)
    if (fresh) {
      state = fresh
      draw()
      if (version === settingsVersion && settingsInFlight === 0) drawSettings()
    } else {
      drawVerdict('stale', 'The market is not answering', 'trying again')
    }
  }
  setTimeout(poll, POLL_MILLIS)
}

function draw() {
  if (!state.players.some((player) => player.name === actor)) actor = state.players[0].name
  drawBoard(state, actor)
  drawOffers(state.offers, actor)
  drawFeed(state.feed)
  drawHistory(actor, state.totals.reading)
}

function drawSettings() {
  byId('bots').checked = state.bots
  byId('slow').checked = state.slow
  if (byId('sabotage').value !== state.sabotage) byId('sabotage').value = state.sabotage
  byId('sabotage').classList.toggle('armed', state.sabotage !== 'NONE')
}

async function change(setting, body) {
  settingsInFlight++
  await send(setting, body)
  settingsInFlight--
  settingsVersion++
}

/** Sends the action that `toAction` makes of a form's fields. An edit makes the next one new. */
function onSubmit(form, toAction) {
  const presses = repeatable()
  form.addEventListener('input', presses.forget)
  form.addEventListener('submit', (event) => {
    event.preventDefault()
    const button = event.submitter.value
    const fields = Object.fromEntries(new FormData(form))
    const goods = { coins: Number(fields.coins), items: fields.item ? [fields.item] : [] }
    presses.send(`${actor} ${button}`, toAction({ ...fields, request: crypto.randomUUID(), goods, button }))
  })
}

/** Calls the handler with the key of the row whose button was pressed. */
function onButtonIn(list, handler) {
  list.addEventListener('click', ({ target }) => {
    const key = target.closest('button')?.closest('li').dataset.key
    if (key) handler(key)
  })
}

onSubmit(byId('sell'), ({ item, price, note }) => ['offer', { player: actor, item, price: Number(price), note }])
onSubmit(byId('bank'), ({ button, request, goods }) => [button, { request, player: actor, goods }])
onSubmit(byId('mail'), ({ request, to, goods, note }) => ['mail', { request, player: actor, to, goods, note }])
onButtonIn(byId('offers'), (offer) => send('accept', { player: actor, offer }))
onButtonIn(byId('servers'), (server) => send('kill', { server }))
const moves = repeatable()
byId('move').addEventListener('click', ({ target }) => moves.send(actor, ['move', { player: actor, to: target.value }]))
for (const action of ['exploit', 'restore']) {
  // The second click of a double click would only be refused, and hide the first one's answer.
  byId(action).addEventListener('click', ({ detail }) => detail < 2 && send(action, { player: actor }))
}
byId('sabotage').addEventListener('change', ({ target }) => change('sabotage', { sabotage: target.value }))
for (const setting of ['bots', 'slow']) {
  byId(setting).addEventListener('change', ({ target }) => change(setting, { on: target.checked }))
}
byId('players').addEventListener('change', ({ target }) => {
  actor = target.value
  sessionStorage.setItem('actor', actor)
  draw()
})

poll()
