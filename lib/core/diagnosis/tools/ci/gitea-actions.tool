order: -1
step flush: ⭐ +Run (?:Main |Pre |Post )?(.*)
cut_short flush rank=exit_code: (?:\S+ \[runner\]: )?exitcode '(?:124|13[0137]|143)'
exit: ❌ +Failure - |(?:\S+ \[runner\]: )?exitcode '\d+'
cut_short flush rank=job_ended: (?:\S+ \[runner\]: )?context (?:deadline exceeded|canceled)$
noise: ✅ +Success - |🏁 +Job |🐳 |Job '.*' failed$

== sample, written
⭐ Run Main ./probe
OSError: no GPU
  ✅  Success - Main ./probe
⭐ Run Main make check
cart.c:1:26: error: expected ';'
  ❌  Failure - Main make check
exitcode '2': failure
🏁  Job failed
== reading
line: cart.c:1:26: error: expected ';'
error: cart.c: error: expected ';'
