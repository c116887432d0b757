context heading: In (\S+) line \d+:$
lint under: \^-*\^? (SC\d+.*)

== sample, produced
$ shellcheck run.sh
In run.sh line 2:
echo $1
     ^-- SC2086 (info): Double quote to prevent globbing and word splitting.
Did you mean:
echo "$1"
For more information:
  https://www.shellcheck.net/wiki/SC2086 -- Double quote to prevent globbing ...
== reading
line: run.sh ^-- SC2086 (info): Double quote to prevent globbing and word splitting.
error: run.sh: SC2086 (info): Double quote to prevent globbing and word splitting.
