// Draws what the chosen player's latest transactions moved, as the ledger has it.
import { byId, fill, fromTemplate, sync } from './dom.js'
import { inWords } from './goods.js'

let shown = {}

/** Reads the ledger once for each count of the totals, and when another player is chosen. */
export async function drawHistory(player, reading) {
  if (player !== shown.player) byId('history').replaceChildren()
  else if (reading === shown.reading || shown.waiting) return
  const asked = { player, reading, waiting: true }
  shown = asked
  const history = await fetch(`api/history/${player}`).then((reply) => (reply.ok ? reply.json() : null)).catch(() => null)
  asked.waiting = false
  if (history && shown === asked) sync(byId('history'), history, (_, index) => index, () => fromTemplate('movement'), drawMovement)
}

function drawMovement(row, { time, what, gained, lost }) {
  const signed = (sign, goods) => inWords(goods) && `${sign} ${inWords(goods)}`
  fill(row, {
    time: new Date(time).toLocaleTimeString('en-GB'),
    '.what': what,
    '.gained': signed('+', gained),
    '.lost': signed('−', lost) || (inWords(gained) ? '' : 'nothing moved'),
  })
}
