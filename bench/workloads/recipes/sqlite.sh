# shellcheck shell=bash
# SQLite: a large database engine with a flat profile, running its own speed test in memory.
needs make tcl
src=$(package sqlite3)
(cd parts && "$src/configure" --disable-tcl CC=clang-22 && make sqlite3.c) >/dev/null
# Every test is reported to take no time; the output ends with a hash of all the query results.
sed 's/speedtest1_timestamp() - g.iStart/0/' "$src/test/speedtest1.c" >parts/speedtest1.c
compile -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_TEMP_STORE=3 -- parts/{sqlite3,speedtest1}.c
size small --memdb --verify --size 4
size medium --memdb --verify --size 35
size large --memdb --verify --size 250
