/*
 * A handler commits an update with one optimistic write, after storing a chunk that the new head names.
 * The write may be sent twice, so its rejection proves nothing. Meanwhile other handlers commit, a
 * server takes and frees the lock, and an operator sweeps chunks. The head has room for one stamp.
 */
byte epoch = 1;
byte stampEpoch, stampToken;   /* the newest optimistic commit */
byte dropped;                  /* the highest epoch whose stamp the head no longer has */
bool applied;                  /* the handler's update */
bool named;                    /* whether the head names the handler's chunk */
byte chunk;                    /* the epoch on that chunk, or 0 while it is not stored */
byte answered;                 /* 1: the write held; 2: it was rejected */

inline stamp(token) {
  epoch++;
  dropped = (stampEpoch != 0 -> stampEpoch : dropped);
  stampEpoch = epoch;
  stampToken = token
}

proctype Send(byte seen) {
  byte result;
  d_step {
    if
    :: epoch == seen -> stamp(1); applied = true; named = true; result = 1
    :: else -> result = 2
    fi
  }
  answered = result
}

active proctype Handler() {
  byte seen = 0;
  seen = epoch;
  chunk = seen + 1;
  atomic { run Send(seen); run Send(seen) }
  answered == 2;
#ifdef BREAK_REJECTED_WRITER_DELETES_UNREAD
  chunk = 0;
#endif
  atomic {
    chunk = (named -> chunk : 0);
    if
#ifdef BREAK_REJECTION_MEANS_FAILURE
    :: assert(!applied)
#else
    :: stampEpoch == seen + 1 && stampToken == 1 -> assert(applied)
    :: else ->
#ifndef BREAK_ABSENCE_ALWAYS_PROVES_FAILURE
       seen + 1 > dropped;     /* Otherwise the outcome is unknown. */
#endif
       assert(!applied)        /* Only now may the function run again. */
#endif
    fi
  }
}

active [2] proctype OtherHandler() { d_step { stamp(2) } }

active proctype LockHolder() {
  d_step {
    epoch++;
#ifdef BREAK_LOCK_DROPS_THE_STAMPS
    stampEpoch = 0
#endif
  }
}

/* Lists the chunk, then reads the head, then deletes. */
active proctype Sweeper() {
  byte listed;
  d_step { chunk != 0 -> listed = chunk }
#ifdef BREAK_SWEEP_OF_THE_NEXT_EPOCH
  !named && listed != epoch;
#else
  !named && listed < epoch;
#endif
  chunk = 0
}

active proctype Monitor() { atomic { named && chunk == 0 -> assert(false) } }
