lint: Vulnerability #\d+: (GO-\d+-\d+)
count: Your code is affected by (\d+) vulnerabilit

== sample, written
Vulnerability #1: GO-2099-0001
    Denial of service in example.com/parser
Your code is affected by 1 vulnerability from 1 module.
== reading
line: Vulnerability #1: GO-2099-0001
error: GO-2099-0001
