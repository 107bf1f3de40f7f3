package dev.escrow.interop

import com.fasterxml.jackson.module.kotlin.jacksonObjectMapper
import dev.escrow.error.InvalidDataException
import dev.escrow.testing.TestCluster
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test

class KotlinTest {
  private fun <T : Any> reloaded(template: T, value: T): T =
    Reloads.afterMigration(template, { value }) { it.mapper(jacksonObjectMapper()) }

  data class Wallet(
    val coins: Long = 0,
    val isPremium: Boolean = false,
    val title: String? = null,
    val items: List<String> = emptyList(),
    val scores: Map<String, Int> = emptyMap(),
  ) {
    val isRich
      get() = coins > 100

    val summary by lazy { "$coins coins" }
  }

  @Test
  fun aDataClassIsStored() {
    val wallet = Wallet(500, true, null, listOf("a") + "b", mapOf("z" to 1, "a" to 2))
    assertThat(wallet.summary).isEqualTo("500 coins")
    assertThat(reloaded(Wallet(), wallet)).isEqualTo(wallet)
  }

  sealed interface Item

  data class Sword(val runes: List<String>) : Item

  data object Key : Item

  object Rock : Item {
    val weight = 3
  }

  sealed class Quest {
    object Open : Quest()

    data class Done(val stars: Int) : Quest()
  }

  data class Hero(val items: List<Item> = emptyList(), val quests: List<Quest> = emptyList())

  @Test
  fun sealedTypesAreStoredAndAnObjectStaysItself() {
    val sword = Sword(listOf("fire") + "ice")
    val hero = Hero(listOf(sword, sword, Key, Rock, Rock), listOf(Quest.Open, Quest.Done(3)))

    val read = reloaded(Hero(), hero)

    assertThat(read).isEqualTo(hero)
    assertThat(read.items[2]).isSameAs(Key)
  }

  @JvmInline value class Coins(val amount: Long)

  @JvmInline value class ItemId(val text: String)

  data class Purse(
    val coins: Coins = Coins(0),
    val debt: Coins? = null,
    val items: List<ItemId> = emptyList(),
    val counts: Map<ItemId, UInt> = emptyMap(),
  )

  @Test
  fun valueClassesAreStored() {
    val purse = Purse(Coins(5), Coins(2), listOf(ItemId("a")), mapOf(ItemId("b") to 3u))
    assertThat(reloaded(Purse(), purse)).isEqualTo(purse)
  }

  data class Login(val visits: Int = 0, @Transient val token: String? = null)

  @Test
  fun aTransientPropertyIsNotStored() {
    assertThat(reloaded(Login(), Login(2, "secret"))).isEqualTo(Login(2))
  }

  data class Level(val number: Int)

  @Test
  fun aClassThatNeedsTheKotlinModuleIsRefusedAtOnceWithoutIt() {
    for (template in listOf(Wallet(), Level(1), Purse())) {
      assertThatThrownBy { Reloads.store(TestCluster.withSeed(1), "a", template) {} }
        .isInstanceOf(InvalidDataException::class.java)
        .hasMessageContaining("jackson-module-kotlin")
    }
  }

  data class Counter(var count: Int = 0)

  @Test
  fun aClassOfVarsNeedsNoModule() {
    assertThat(Reloads.afterMigration(Counter(), { Counter(2) }) {}).isEqualTo(Counter(2))
  }

  object Jackpot {
    var coins = 0
  }

  data class Gambler(val jackpot: Jackpot? = null)

  @Test
  fun anObjectWithStateIsRefusedSinceAllPlayersWouldShareIt() {
    assertThatThrownBy { reloaded(Gambler(), Gambler()) }
      .hasMessageContaining("Jackpot is one object for all players")
  }
}
