struct entry { const char *name; int weight; };
__attribute__((used, section("entries"))) static const struct entry one = {"three", 3};
__attribute__((section("entries"))) const struct entry four = {"four", 4};
__attribute__((used, section("entries"))) static const struct entry five = {"five", 5};
