# A step that formats or generates files and then fails if they changed. Their new text is part of the failure.
error heading flush: (diff) (?:--git a/\S+ b/|-u \S+ |\S+\.orig )(\S+)$
error indented: (?:modified|deleted): +\S+$
aside under=40 flush rank=never: [+-][^+-].*

== sample, written
diff --git a/go.sum b/go.sum
--- a/go.sum
+++ b/go.sum
@@ -1 +1,2 @@
+example.com/tax v1.2.0 h1:abc=
== reading
line: diff --git a/go.sum b/go.sum
error: diff: go.sum
== sample, produced
diff cart.go.orig cart.go
--- cart.go.orig
+++ cart.go
@@ -1,3 +1,3 @@
-var A   = 1
+var A = 1
== reading
line: diff cart.go.orig cart.go
error: diff: cart.go
