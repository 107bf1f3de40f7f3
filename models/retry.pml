/*
 * A handler's optimistic try prepares a letter in an inbox, and then meets a conflict on the sender.
 * Its second try, with locks, takes another branch of the body: it changes the sender and mails nothing.
 */
byte inboxPending;
byte winner;
bool ruledOut[3];
bool rulingLost;

active proctype Handler() {
  byte attempt = 1;
  inboxPending = attempt;
#ifndef BREAK_FAILED_TRY_NOT_RULED_OUT
  if
  :: ruledOut[attempt] = true
  :: rulingLost = true
  fi;
#endif
  if
  :: /* It gives up, and answers. Unless storage failed, it has left nothing for others to wait for. */
     assert(ruledOut[inboxPending] || rulingLost)
  :: skip;
#ifndef BREAK_RETRY_KEEPS_ITS_ATTEMPT
     attempt++;
#endif
     d_step { winner = (ruledOut[attempt] -> 0 : attempt) }
     assert(winner != inboxPending)
  fi
}
