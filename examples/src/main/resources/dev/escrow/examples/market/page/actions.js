// Sends the visitor's actions, and shows each answer in a notice that stays in view.
import { byId, fill } from './dom.js'

const PATIENCE_MILLIS = 500
const NOTICE_MILLIS = 8000
const MILLIS_PER_LETTER = 80
const REPEAT_MILLIS = 1000

let noticeTimer

const dismiss = () => notify('', '')
byId('toast').addEventListener('click', dismiss)

/** Resolves, once the answer is shown, to whether the market gave one. */
export async function send(action, body) {
  const request = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }
  const slow = setTimeout(() => notify('waiting', 'Waiting for the result…'), PATIENCE_MILLIS)
  const answer = await fetch(`api/${action}`, request).then((reply) => reply.json()).catch(() => null)
  clearTimeout(slow)
  const message = answer?.message ?? 'The market did not answer, so the result is unknown.'
  notify(answer?.ok ? 'done' : 'refused', message, answer?.title)
  noticeTimer = setTimeout(dismiss, Math.max(NOTICE_MILLIS, message.length * MILLIS_PER_LETTER))
  return answer !== null
}

/**
 * Sends the actions of one control. A press with the same key is a repeat if it follows closely, or
 * if the last has had no answer. A repeat sends the first request again, which the market does once.
 */
export function repeatable() {
  let last
  return {
    forget() {
      last = undefined
    },
    async send(key, action) {
      const now = performance.now()
      const repeat = last?.key === key && (!last.answered || now - last.time < REPEAT_MILLIS)
      const press = { key, action: repeat ? last.action : action, time: now, answered: false }
      last = press
      press.answered = await send(...press.action)
    },
  }
}

function notify(mood, sentence, title = '') {
  clearTimeout(noticeTimer)
  byId('toast').dataset.mood = mood
  fill(byId('toast'), { '.title': title, '.sentence': sentence })
}
