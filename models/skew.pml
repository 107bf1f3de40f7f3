/*
 * Two transactions each read both profiles, and give the prize to one of them if neither has it. The
 * first is a stateless handler's. The second is another handler's, or a lock holder's, whose lock may
 * be taken at any moment. At most one prize may exist.
 */
byte version[2];
bool prize[2];
byte pending[2];        /* the attempt that would give this profile the prize, or 0 */
bool won[3];
bool ruledOut[3];

#define HAS(i) (prize[i] || won[pending[i]])

inline read(i) {
  d_step { version[i] = version[i] + locks; seen[i] = version[i]; found = pending[i]; has[i] = prize[i] }
  d_step { ruledOut[found] = !won[found]; has[i] = has[i] || won[found]; found = 0 }
}

inline write(i, draft) {
  d_step { version[i] == seen[i] -> version[i]++; prize[i] = has[i]; pending[i] = draft }
}

/* Once a read has shown that the version is unchanged, nothing keeps it so. */
inline checkOther() {
#ifdef BREAK_READ_ONLY_HEAD_NOT_WRITTEN
  version[other] == seen[other]
#else
  if
  :: locks -> version[other] == seen[other]
  :: else -> write(other, 0)
  fi
#endif
}

active [2] proctype Transaction() {
  byte mine = _pid, other = 1 - _pid, attempt = _pid + 1, found, seen[2];
  bool has[2], locks;
  if
  :: _pid == 1 -> locks = true
  :: skip
  fi;
  read(0);
  read(1);
  !has[0] && !has[1];
#ifdef BREAK_NO_JOURNAL_BESIDE_A_READ
  /* The two writes go out together, so a write that is its own commit may land before the other fails. */
  d_step { version[mine] == seen[mine] -> version[mine]++; prize[mine] = true; pending[mine] = 0 }
  checkOther()
#else
  if
  :: write(mine, attempt); checkOther()
  :: checkOther(); write(mine, attempt)
  fi;
  d_step { won[attempt] = !ruledOut[attempt] }
#endif
}

active proctype Monitor() { atomic { HAS(0) && HAS(1) -> assert(false) } }
