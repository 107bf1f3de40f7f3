/*
 * Servers each take the same two profiles and try the same trade id. A request may land late, twice or
 * never; a server may stall for ever; a lock may be taken at any moment, so every timeout may be wrong.
 *
 * Two servers hold locks. With OPTIMISTIC, one of them is a stateless handler that takes none.
 * Variant: OPTIMISTIC
 */
mtype = { UNKNOWN, COMMITTED, DUPLICATE, ABORTED };

byte version[2];
byte pending[2];        /* the attempt that a head points at, or 0 */
byte trades[2];         /* how often the trade is in the head's own data */
byte winner;            /* the journal record: the committed attempt, or 0 ... */
bool aborted[3];        /* ... and the attempts that recovery has ruled out */

byte  prepared[3];      /* per attempt: replies that reached its server */
mtype reply[3] = UNKNOWN;
mtype answer[3] = UNKNOWN;

#define VALUE(i) (trades[i] + (pending[i] != 0 && pending[i] == winner))
#define TRUTHFUL(a) ((answer[a] != COMMITTED || winner == a) && (answer[a] != ABORTED || winner != a) && (answer[a] != DUPLICATE || (winner != 0 && winner != a)))
#define SAFE (VALUE(0) == (winner != 0) && VALUE(1) == (winner != 0) && TRUTHFUL(1) && TRUTHFUL(2))

/* Take the lock, then rule on a pending attempt. The ruling is stored with the next write. */
inline load(i) {
  d_step { version[i]++; seen[i] = version[i]; found = pending[i]; data[i] = trades[i] }
  if
  :: found != 0 ->
     d_step {
#ifndef BREAK_READ_ONLY_RECOVERY
       aborted[found] = aborted[found] || winner == 0;
#endif
       data[i] = data[i] + (winner == found);
       found = 0
     }
  :: else
  fi
}

inline save(i) {
  d_step {
    if
    :: version[i] == seen[i] -> version[i]++; pending[i] = 0; trades[i] = data[i]
    :: else
    fi
  }
}

proctype Prepare(byte attempt; byte i; byte expected; byte before) {
  d_step { version[i] == expected -> version[i]++; trades[i] = before; pending[i] = attempt }
  prepared[attempt]++
}

proctype Commit(byte attempt) {
  mtype result;
  d_step {
#ifdef BREAK_LAST_WRITER_WINS
    winner = (!aborted[attempt] -> attempt : winner);
#else
    winner = (winner == 0 && !aborted[attempt] -> attempt : winner);
#endif
    result = (winner == attempt -> COMMITTED : (winner != 0 -> DUPLICATE : ABORTED))
  }
  reply[attempt] = result
}

#ifdef OPTIMISTIC
#define LOCK_HOLDERS 1
#else
#define LOCK_HOLDERS 2
#endif

active [LOCK_HOLDERS] proctype Server() {
  byte attempt = _pid + 1, found, seen[2], data[2];
  load(0);
  load(1);
  atomic {
    run Prepare(attempt, 0, seen[0], data[0]);
    run Prepare(attempt, 1, seen[1], data[1])
  }
  if
  :: answer[attempt] = ABORTED                         /* no commit was sent, so none can land */
#ifdef BREAK_COMMIT_EARLY
  :: prepared[attempt] >= 1 ->
#else
  :: prepared[attempt] == 2 ->
#endif
     atomic { seen[0]++; seen[1]++; run Commit(attempt); run Commit(attempt) }
     if
     :: d_step { reply[attempt] != UNKNOWN -> answer[attempt] = reply[attempt] }
#ifdef BREAK_ASSUME_ABORT
     :: answer[attempt] = ABORTED
#endif
#ifdef BREAK_SAVE_WHILE_UNKNOWN
     :: skip
#endif
     fi
  fi;
  d_step {
    data[0] = data[0] + (answer[attempt] == COMMITTED);
    data[1] = data[1] + (answer[attempt] == COMMITTED)
  }
  save(0);
  save(1)
}

#ifdef OPTIMISTIC
/* Read the head without locking it. An undecided pending is ruled out, not ignored. */
inline read(i) {
  d_step { seen[i] = version[i]; found = pending[i]; data[i] = trades[i] }
  if
  :: found != 0 ->
     d_step {
#ifndef BREAK_OPTIMISTIC_IGNORES_PENDING
       aborted[found] = aborted[found] || winner == 0;
#endif
       data[i] = data[i] + (winner == found);
       found = 0
     }
  :: else
  fi
}

active proctype Handler() {
  byte attempt = 2, found, seen[2], data[2];
  read(0);
  read(1);
  if
  :: data[0] != data[1] ->
     /* The body has seen half a trade, and declines. That stands only if neither head has changed. */
#ifndef BREAK_OPTIMISTIC_REFUSAL_UNCHECKED
     version[0] == seen[0];
     version[1] == seen[1];
#endif
     assert(false)
  :: else ->
     atomic {
#ifdef BREAK_OPTIMISTIC_ANY_VERSION
       seen[0] = version[0]; seen[1] = version[1];
#endif
       run Prepare(attempt, 0, seen[0], data[0]);
       run Prepare(attempt, 1, seen[1], data[1])
     }
     if
     :: answer[attempt] = ABORTED
     :: prepared[attempt] == 2 ->
        atomic { run Commit(attempt); run Commit(attempt) }
        d_step { reply[attempt] != UNKNOWN -> answer[attempt] = reply[attempt] }
     fi
  fi
}
#endif

active proctype Bystander() {
  byte found, seen[2], data[2];
  load(1);
  save(1)
}

active proctype Monitor() { atomic { !SAFE -> assert(false) } }
