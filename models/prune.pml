/*
 * An id was committed long ago, so its journal record is old enough to prune. A handler retries that id:
 * it prepares both heads, and its commit may land at any time. Meanwhile a server recovers each head, and
 * an operator prunes. Whatever the record then says, the retry must apply to both heads or to neither.
 */
#define EARLIER 1
#define RETRY 2

byte winner = EARLIER;  /* the journal record: the attempt that committed, or 0 ... */
bool ruledOut;          /* ... whether the retry is ruled out ... */
byte writes;            /* ... and how often it was written lately. Only a record with none is old. */

bool pending[2];
bool applied[2];
bool committed;         /* what the retry's caller is told */

#define HOLDS(i) (applied[i] || (pending[i] && winner == RETRY))

inline touch() {
#ifdef BREAK_LOSING_WRITE_LEAVES_THE_RECORD_OLD
  writes = writes + (winner != EARLIER)
#else
  writes++
#endif
}

active proctype Handler() {
  pending[0] = true;
  pending[1] = true;
  d_step {
    touch();
    winner = (winner == 0 && !ruledOut -> RETRY : winner);
    committed = winner == RETRY
  }
}

active [2] proctype Recovery() {
  byte i = _pid - 1;
  bool known, won;
  pending[i];
  d_step {
    won = winner == RETRY;
#ifdef BREAK_ANOTHERS_WIN_NEEDS_NO_RULING
    known = winner != 0 || ruledOut
#else
    known = won || ruledOut
#endif
  }
  if
  :: !known -> d_step { touch(); ruledOut = ruledOut || winner == 0; won = winner == RETRY }
  :: else
  fi;
  d_step { pending[i] = false; applied[i] = won }
}

/* It lists the record as old, and deletes it on the condition that it has not been written since. */
active proctype Pruner() {
  writes == 0;
  d_step {
#ifndef BREAK_PRUNE_ANY_VERSION
    writes == 0;
#endif
    winner = 0;
    ruledOut = false
  }
}

active proctype Monitor() { atomic { HOLDS(0) != committed || HOLDS(1) != committed -> assert(false) } }
