// Draws the offers. A row that has the focus or the pointer keeps its offer and its place.
import { byId, fill, fromTemplate, sync } from './dom.js'
import { drawCoins, drawItems } from './goods.js'

let shown = []

export function drawOffers(stalls, actor) {
  const list = byId('offers')
  shown = arrange(stalls, [...list.children].map((row) => row.matches(':hover, :focus-within')))
  sync(list, shown, idOf, () => fromTemplate('offer'), (row, stall) => drawOffer(row, stall, actor))
}

const idOf = (stall) => stall.offer.id

/** An offer that has gone stays, marked, while it is held or would let a held row slide up. */
function arrange(stalls, held) {
  const arrivals = stalls.filter((stall) => !shown.some((old) => idOf(old) === idOf(stall)))
  const places = shown.flatMap((old, index) => {
    const current = stalls.find((stall) => idOf(stall) === idOf(old))
    if (current) return [current]
    if (!held[index] && arrivals.length > 0) return [arrivals.shift()]
    return held.includes(true, index) ? [{ ...old, gone: true }] : []
  })
  return [...places, ...arrivals]
}

function drawOffer(row, { offer, buyer, gone = false }, actor) {
  const verb = gone ? 'Gone' : buyer ? 'Buy again' : 'Buy'
  row.classList.toggle('sold', buyer !== null)
  row.classList.toggle('gone', gone)
  fill(row, {
    '.seller': buyer ? `${offer.seller} sold it to ${buyer}` : `from ${offer.seller}`,
    '.note': offer.note,
    button: verb,
  })
  row.querySelector('.note').title = offer.note
  row.querySelector('button').setAttribute('aria-label', `${verb}: ${offer.item}, as ${actor}`)
  row.querySelector('button').setAttribute('aria-disabled', gone)
  drawItems(row.querySelector('.items'), [offer.item])
  drawCoins(row.querySelector('.coins'), offer.price)
}
