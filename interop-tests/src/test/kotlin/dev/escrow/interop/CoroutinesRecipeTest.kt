package dev.escrow.interop

import com.fasterxml.jackson.module.kotlin.jacksonObjectMapper
import dev.escrow.Escrow
import dev.escrow.Outcome
import dev.escrow.Profile
import dev.escrow.ProfileStore
import dev.escrow.testing.Fault
import dev.escrow.testing.Step
import dev.escrow.testing.TestCluster
import java.time.Duration
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.future.await
import kotlinx.coroutines.future.future
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

data class Wallet(val coins: Long = 100)

class Bank(private val escrow: Escrow) {
  val wallets: ProfileStore<Wallet> =
    escrow.store("wallets", Wallet::class.java).mapper(jacksonObjectMapper()).template(Wallet()).build()

  suspend fun <R> withSession(key: String, play: suspend (Profile<Wallet>) -> R): R {
    val profile = wallets.load(key).await()
    try {
      return play(profile)
    } finally {
      withContext(NonCancellable) { profile.release().await() }
    }
  }

  suspend fun pay(id: String, from: Profile<Wallet>, to: Profile<Wallet>, coins: Long): Outcome {
    val outcome =
      escrow.atomic(from, to).id(id).run { tx ->
        if (coins !in 1..tx.get(from).coins) tx.abort("You cannot pay that.")
        tx.update(from) { it.copy(coins = it.coins - coins) }
        tx.update(to) { it.copy(coins = it.coins + coins) }
      }.await()
    return if (outcome is Outcome.Pending) outcome.resolution().await() else outcome
  }
}

class CoroutinesRecipeTest {
  private val cluster = TestCluster.withSeed(1)
  private val server = cluster.start("a")
  private val bank = Bank(server.escrow())

  // Unconfined keeps the coroutines on the test's thread, which drives virtual time.
  private val scope = CoroutineScope(Dispatchers.Unconfined)

  private fun payBob() =
    scope.future {
      bank.withSession("alice") { alice ->
        bank.withSession("bob") { bob -> bank.pay("offer", alice, bob, 30) }
      }
    }

  private fun stored(key: String) = bank.wallets.view(key).join().orElseThrow()

  @Test
  fun aPaymentWaitsOutAnUnansweredCommit() {
    val outage = server.storage().every(Step.DECIDE).inject(Fault.HOLD)
    val payment = payBob()
    cluster.time().advance(Duration.ofMinutes(2))
    assertThat(payment.isDone).isFalse()
    outage.lift()

    assertThat(cluster.time().await(payment)).isInstanceOf(Outcome.Committed::class.java)
    assertThat(listOf(stored("alice").value().coins, stored("bob").value().coins)).containsExactly(70, 130)
  }

  @Test
  fun cancellingDoesNotStopAPaymentThatHasStarted() {
    val slow = server.storage().next(Step.PREPARE).inject(Fault.HOLD)
    val payment = payBob()
    cluster.time().advance(Duration.ofMillis(500))
    payment.cancel(false)
    slow.lift()
    cluster.time().advance(Duration.ofSeconds(5))

    assertThat(listOf(stored("alice").value().coins, stored("bob").value().coins)).containsExactly(70, 130)
    assertThat(cluster.time().await(payBob())).isInstanceOf(Outcome.Duplicate::class.java)
  }

  @Test
  fun aCancelledSessionIsSavedAndUnlocked() {
    val session =
      scope.future {
        bank.withSession("alice") { alice ->
          alice.update { Wallet(5) }.await()
          awaitCancellation()
        }
      }
    cluster.time().advance(Duration.ofSeconds(1))
    session.cancel(false)
    cluster.time().advance(Duration.ofSeconds(1))

    assertThat(stored("alice").value()).isEqualTo(Wallet(5))
    assertThat(stored("alice").holder()).isEmpty()
  }
}
