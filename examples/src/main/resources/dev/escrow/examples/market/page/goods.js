// Draws coins and items, and puts them in words.
import { fromTemplate, setText, sync } from './dom.js'

export const count = (number, noun) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`
export const inWords = ({ coins, items }) => [...(coins ? [count(coins, 'coin')] : []), ...items].join(', ')

export function drawCoins(element, coins) {
  const shown = element.textContent !== ''
  element.setAttribute('role', 'img')
  element.setAttribute('aria-label', count(coins, 'coin'))
  const changed = setText(element, coins.toLocaleString('en'))
  if (shown && changed) element.animate({ color: ['#fff', '#fff'], textShadow: ['0 0 12px #f5c451', 'none'] }, 900)
}

export function drawItems(parent, items) {
  sync(parent, items, (item) => item, () => fromTemplate('item'), (chip, item) => {
    if (setText(chip.lastElementChild, item)) {
      chip.dataset.kind = item.split(' ')[1]
      chip.classList.toggle('fake', item.startsWith('fake '))
      chip.querySelector('use').setAttribute('href', `items.svg#${chip.dataset.kind}`)
    }
  })
}
