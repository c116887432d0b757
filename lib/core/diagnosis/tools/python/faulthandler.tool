crash heading: .*((?:Fatal Python error|Windows fatal exception): .*)
crash_site under=80 closes: File ".*?([^/\\"]+)", line \d+ in (test\w*)$

== sample, produced
$ python -m pytest -q test_crash.py
Fatal Python error: Segmentation fault
Current thread 0x00007f2367789040 (most recent call first):
  File "/usr/lib/python3.11/ctypes/__init__.py", line 519 in string_at
  File "/src/test_crash.py", line 2 in test_read
== reading
line: Fatal Python error: Segmentation fault File "/src/test_crash.py", line 2 in test_read
error: Fatal Python error: Segmentation fault: test_crash.py: test_read
