// Draws the totals, the players and the servers, and fills the forms' choices.
import { byId, fill, fromTemplate, setText, sync } from './dom.js'
import { count, drawCoins, drawItems, inWords } from './goods.js'

const STALE_MILLIS = 5000
const HEALTH = { DEAD: 'dead, locks held', RESTARTING: 'restarting' }

export function drawBoard(state, actor) {
  drawTotals(state.totals)
  drawPlayers(state, actor)
  drawCoins(byId('guild-coins'), state.guild.coins)
  drawItems(byId('guild-items'), state.guild.items)
  drawServers(state)
  drawChoices(state, actor)
}

export function drawVerdict(mood, verdict, detail) {
  byId('totals').dataset.mood = mood
  setText(byId('verdict'), verdict)
  setText(byId('reading'), detail)
}

function drawTotals({ coins, items, fakes, reading, ageMillis, problems }) {
  setText(byId('total-coins'), coins.toLocaleString('en'))
  setText(byId('total-items'), items)
  if (problems.length > 0) {
    drawVerdict('bad', 'The totals are wrong', problems.join('; '))
  } else if (ageMillis > STALE_MILLIS) {
    drawVerdict('stale', 'Reading storage', `count ${reading} is ${Math.round(ageMillis / 1000)} s old`)
  } else if (fakes > 0) {
    drawVerdict('good', 'Nothing duplicated, nothing lost', `storage also holds ${count(fakes, 'fake gem')}`)
  } else {
    drawVerdict('good', 'Nothing duplicated, nothing lost', `counted in storage ${count(reading, 'time')}`)
  }
}

function drawPlayers({ players, servers }, actor) {
  sync(byId('players'), players, (player) => player.name, () => fromTemplate('player'), (card, player) => {
    const stranded = servers.some(({ name, health }) => name === player.server && health !== 'UP')
    const inbox = inWords(player.inbox)
    const mail = player.lastMail
    Object.assign(card.querySelector('input'), { value: player.name, checked: player.name === actor })
    card.classList.toggle('stranded', stranded)
    card.querySelector('.server').dataset.server = stranded ? 'down' : player.server ?? 'none'
    fill(card, {
      '.name': player.name,
      '.server': player.server ?? 'offline',
      '.inbox': inbox && `Unopened mail: ${inbox}`,
      '.letter': mail ? `From ${mail.sender}: ${mail.note || inWords(mail.contents)}` : '',
    })
    drawCoins(card.querySelector('.coins'), player.goods.coins)
    drawItems(card.querySelector('.items'), player.goods.items)
  })
}

function drawServers({ servers, players }) {
  sync(byId('servers'), servers, (server) => server.name, () => fromTemplate('server'), (box, { name, health }) => {
    const here = players.filter((player) => player.server === name).length
    box.dataset.server = health === 'UP' ? name : 'down'
    box.querySelector('button').setAttribute('aria-label', `Kill ${name}`)
    box.querySelector('button').setAttribute('aria-disabled', servers.some((server) => server.health !== 'UP'))
    fill(box, { '.name': name, '.health': HEALTH[health] ?? `up, ${count(here, 'player')}` })
  })
}

function drawChoices({ players, servers, guild }, actor) {
  const me = players.find((player) => player.name === actor)
  const choose = (selector, values, label = (value) => value || 'no item') =>
    sync(document.querySelector(selector), values, (value) => value, (value) => new Option('', value),
      (option, value) => setText(option, label(value)))
  choose('#sell [name=item]', me.goods.items)
  choose('#bank [name=item]', ['', ...me.goods.items, ...guild.items],
    (item) => (guild.items.includes(item) ? `${item} (in bank)` : item || 'no item'))
  choose('#mail [name=item]', ['', ...me.goods.items])
  choose('#mail [name=to]', players.map((player) => player.name).filter((name) => name !== actor))
  for (const name of document.querySelectorAll('.actor')) setText(name, actor)
  byId('move').value = servers.find((server) => server.name !== me.server).name
  setText(byId('move'), `Move to ${byId('move').value}`)
}
