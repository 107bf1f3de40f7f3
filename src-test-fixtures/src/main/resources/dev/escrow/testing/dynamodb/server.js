// Dynalite's own command line binds every interface and cannot pick a free port.
const dynalite = require('dynalite')

const server = dynalite({ createTableMs: 0, deleteTableMs: 0, updateTableMs: 0 })
// Longer than the SDK keeps an idle connection, so that it never reuses one that is closing.
server.keepAliveTimeout = 10 * 60 * 1000
// Dynalite's handler rethrows when a client hangs up in mid-request, which would end the process.
server.on('request', request => request.removeAllListeners('error').on('error', () => {}))
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)))

// Standard input closes when the JVM ends, even by SIGKILL.
process.stdin.on('end', () => process.exit(0)).resume()
